// SPDX-License-Identifier: LGPL-2.1-or-later
// Contexts and what they own, and the steps that every driver call goes through.
#pragma once

#include "memory.h"
#include "stream.h"

#include <ffnvcodec/dynlink_cuda.h>

#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace mock_cuda {

// nv-codec-headers names few of the driver's errors.
enum Error : int {
    success = 0,
    invalid_value = 1,
    out_of_memory = 2,
    invalid_context = 201,
    unsupported_ptx_version = 222,
    not_found = 500,
    not_ready = 600,
    not_supported = 801,
    unknown = 999,
};

template <class T>
using Handles = std::map<const void*, std::shared_ptr<T>>;

struct Context {
    CUdevice device = 0;
    std::shared_ptr<Stream> default_stream = std::make_shared<Stream>();
    Handles<Stream> streams;
    Handles<Mark> events;
    Handles<std::string> modules; // their PTX

    std::shared_ptr<Stream> stream(CUstream handle) const;
    void finish() const;
};

Context* create_context();
void destroy_context(Context* context);
void push_context(Context* context);
Context* pop_context();
Context* top_context();

// FFmpeg's own code frees and pops even when its push has failed.
bool push_has_failed();

// Ends the process if there is none.
Context& current();

template <class T>
const std::shared_ptr<T>& look_up(const Handles<T>& handles, const void* handle)
{
    const auto found = handles.find(handle);
    require(found != handles.end(), "a stream, event or module is not one of the current context");
    return found->second;
}

template <class Handle, class T>
void add(Handles<T>& handles, Handle* handle, T object)
{
    auto shared = std::make_shared<T>(std::move(object));
    *handle = reinterpret_cast<Handle>(shared.get());
    handles[*handle] = std::move(shared);
}

template <class T>
void remove(Handles<T>& handles, const void* handle)
{
    look_up(handles, handle);
    handles.erase(handle);
}

// Holds the driver's lock, counts the call, and says whether a test wants it to fail.
class Call {
public:
    explicit Call(const char* function);
    int injected() const { return injected_; }

private:
    std::lock_guard<std::mutex> lock_;
    int injected_;
};

} // namespace mock_cuda

#ifdef _WIN32
#define EXPORTED extern "C" __declspec(dllexport)
#else
#define EXPORTED extern "C" __attribute__((visibility("default")))
#endif

#define DRIVER_API EXPORTED int

#define BEGIN_CALL()                                                                                         \
    const mock_cuda::Call call(__func__);                                                                    \
    if (call.injected())                                                                                     \
    return call.injected()

// For a call that releases something, and ends with `return call.injected()`.
#define BEGIN_RELEASE() const mock_cuda::Call call(__func__)

// SPDX-License-Identifier: LGPL-2.1-or-later
// RAII owners of device memory, pinned memory, streams and events.
#pragma once

#include "device.h"

namespace cudavf {

// It must not outlive its device.
template <class Handle>
class Resource {
public:
    explicit Resource(const Device& device) : device_(device) {}
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;

    Handle get_handle() const { return handle_; }
    explicit operator bool() const { return handle_ != Handle{}; }

protected:
    ~Resource() = default;

    const Device& device_;
    Handle handle_{};
};

class DeviceBuffer : public Resource<CUdeviceptr> {
public:
    using Resource::Resource;
    ~DeviceBuffer() { free_memory(); }

    // Growing discards the contents and at least doubles the capacity. New memory is zeroed.
    Status reserve_bytes(size_t bytes);

    template <class T>
    T* get_pointer() const
    {
        return reinterpret_cast<T*>(handle_); // NOLINT(performance-no-int-to-ptr)
    }

private:
    void free_memory();

    size_t size_ = 0;
};

class PinnedBuffer : public Resource<void*> {
public:
    using Resource::Resource;
    ~PinnedBuffer() { free_memory(); }

    // Growing discards the contents, so the device must not be using them.
    Status reserve_bytes(size_t bytes);

private:
    void free_memory();

    size_t size_ = 0;
};

// A stream that runs concurrently with the context's stream.
class CopyStream : public Resource<CUstream> {
public:
    using Resource::Resource;
    ~CopyStream();
    Status create_once();
};

class Event : public Resource<CUevent> {
public:
    using Resource::Resource;
    ~Event();
    Status record_on(CUstream stream);
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "state.h"

#include "controls.h"

#include <string_view>
#include <utility>

namespace mock_cuda {
namespace {

std::mutex driver_lock;
Handles<Context> contexts;
thread_local std::vector<Context*> context_stack;
long pushed = 0;
std::map<std::string_view, long> calls;

struct Fault {
    const char* function = nullptr;
    long skipped = -1;
    int error = success;
    const char* struck = nullptr;
} fault;

// Functions are asked for by their documented names, without the _v2.
std::string_view get_plain_name(std::string_view function)
{
    return function.substr(0, function.find('_'));
}

template <class Work>
auto locked(Work work)
{
    const std::lock_guard lock(driver_lock);
    return work();
}

struct LeakCheck {
    ~LeakCheck() { require(contexts.empty(), "a context was never destroyed"); }
} leak_check;

} // namespace

std::shared_ptr<Stream> Context::stream(CUstream handle) const
{
    return handle ? look_up(streams, handle) : default_stream;
}

void Context::finish() const
{
    default_stream->finish();
    for (const auto& [handle, stream] : streams)
        stream->finish();
}

Context* create_context()
{
    Context* context = nullptr;
    add(contexts, &context, Context{});
    return context;
}

void destroy_context(Context* context)
{
    look_up(contexts, context)->finish();
    // Without its context current, nothing can be released.
    const bool excused = push_has_failed();
    require(excused || !holds_memory(context), "memory was leaked");
    require(excused || (context->streams.empty() && context->events.empty() && context->modules.empty()),
            "a stream, event or module was leaked");
    release_all(context);
    if (top_context() == context)
        pop_context();
    contexts.erase(context);
}

void push_context(Context* context)
{
    require(contexts.contains(context), "a context that does not exist was pushed");
    context_stack.push_back(context);
    pushed++;
}

Context* pop_context()
{
    Context* context = &current();
    context_stack.pop_back();
    pushed--;
    return context;
}

Context* top_context()
{
    return context_stack.empty() ? nullptr : context_stack.back();
}

bool push_has_failed()
{
    return fault.struck && get_plain_name(fault.struck) == "cuCtxPushCurrent";
}

Context& current()
{
    require(top_context(), "no context is current");
    return *top_context();
}

Call::Call(const char* function) : lock_(driver_lock), injected_(success)
{
    calls[get_plain_name(function)]++;
    if (fault.skipped >= 0 && (!fault.function || get_plain_name(function) == fault.function) &&
        fault.skipped-- == 0) {
        fault.struck = function;
        injected_ = fault.error;
    }
}

EXPORTED const Controls mock_cuda_controls{
    [](const char* function, long skipped, int error) {
        locked([&] { fault = {function, skipped, error}; });
    },
    [] { return locked([] { return std::exchange(fault, {}).struck; }); },
    [](const char* function) { return locked([&] { return calls[function]; }); },
    [] { return locked([] { return bytes_held(Kind::page_locked); }); },
    [] { return locked([] { return static_cast<long>(contexts.size()); }); },
    [] { return locked([] { return pushed; }); },
};

} // namespace mock_cuda

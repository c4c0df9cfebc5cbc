// SPDX-License-Identifier: LGPL-2.1-or-later
#include "fiber.h"

#include <ucontext.h>

#include <utility>

namespace mock_cuda {
namespace {

// A saved execution context. The built-in jumps save no signal mask, and so make no system call.
struct JumpBuffer {
    void* saved[5];
};

[[noreturn, gnu::noinline]] void jump_to(JumpBuffer& buffer)
{
    __builtin_longjmp(buffer.saved, 1);
}

[[gnu::noinline]] void switch_context(JumpBuffer& from, JumpBuffer& to)
{
    if (__builtin_setjmp(from.saved) == 0)
        jump_to(to);
}

// setcontext, unlike the jumps, can start on a new stack.
[[gnu::noinline]] void start(JumpBuffer& from, const ucontext_t& context)
{
    if (__builtin_setjmp(from.saved) == 0)
        setcontext(&context);
}

} // namespace

struct Fiber::State {
    bool has_started = false;
    JumpBuffer own, caller;
    ucontext_t beginning;
    alignas(64) char stack[fiber_stack_bytes];
};

Fiber::Fiber(void (*work)()) : state_(std::make_unique_for_overwrite<State>())
{
    getcontext(&state_->beginning);
    state_->beginning.uc_stack = {state_->stack, 0, sizeof state_->stack};
    makecontext(&state_->beginning, work, 0);
}

Fiber::~Fiber() = default;

void Fiber::resume()
{
    if (std::exchange(state_->has_started, true))
        switch_context(state_->caller, state_->own);
    else
        start(state_->caller, state_->beginning);
}

void Fiber::yield()
{
    switch_context(state_->own, state_->caller);
}

} // namespace mock_cuda

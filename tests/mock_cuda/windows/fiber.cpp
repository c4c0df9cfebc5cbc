// SPDX-License-Identifier: LGPL-2.1-or-later
#include "../fiber.h"

#pragma GCC diagnostic ignored "-Warray-bounds" // GCC 12 misreads the segment access of GetCurrentFiber()
#include <windows.h>

namespace mock_cuda {

struct Fiber::State {
    void (*work)();
    void *own, *caller;

    static void CALLBACK begin(void* state) { static_cast<State*>(state)->work(); }
};

Fiber::Fiber(void (*work)()) : state_(std::make_unique<State>())
{
    state_->work = work;
    state_->own = CreateFiberEx(0, fiber_stack_bytes, 0, State::begin, state_.get());
}

Fiber::~Fiber()
{
    DeleteFiber(state_->own);
}

void Fiber::resume()
{
    state_->caller = IsThreadAFiber() ? GetCurrentFiber() : ConvertThreadToFiber(nullptr);
    SwitchToFiber(state_->own);
}

void Fiber::yield()
{
    SwitchToFiber(state_->caller);
}

} // namespace mock_cuda

// SPDX-License-Identifier: LGPL-2.1-or-later
// A line of execution with a stack of its own, which runs until it gives way.
#pragma once

#include <memory>

namespace mock_cuda {

class Fiber {
public:
    // `work` starts when the fiber is first resumed, and must never return.
    explicit Fiber(void (*work)());
    ~Fiber();

    // Returns when the fiber gives way.
    void resume();
    void yield();

private:
    struct State;
    std::unique_ptr<State> state_;
};

constexpr size_t fiber_stack_bytes = 128 << 10;

} // namespace mock_cuda

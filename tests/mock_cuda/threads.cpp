// SPDX-License-Identifier: LGPL-2.1-or-later
#include "threads.h"

#include "fiber.h"
#include "memory.h"

#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <vector>

namespace mock_cuda {
namespace {

constexpr unsigned warp_size = 32;

struct Worker : Fiber {
    using Fiber::Fiber;
    unsigned thread = 0;
};

struct Warp {
    std::vector<Worker*> waiting;
    std::array<uint32_t, warp_size> brought, results;
};

class Scheduler {
public:
    void run(const std::function<void()>& thread)
    {
        const Dim3& block = position.block;
        thread_ = &thread;
        unstarted_ = running_ = block.x * block.y * block.z;
        warps_.resize(std::max<size_t>(warps_.size(), (running_ + warp_size - 1) / warp_size));
        while (running_ > 0) {
            if (ready_.empty() && unstarted_ == 0) {
                require(at_barrier_.size() == running_, "some threads of a warp never reached its exchange");
                release(at_barrier_);
            }
            if (ready_.empty()) {
                current_ = idle_worker();
            } else {
                current_ = ready_.front();
                ready_.pop_front();
                enter(current_->thread);
            }
            current_->resume();
        }
    }

    void wait_for_block() { wait_in(at_barrier_); }

    const uint32_t* exchange_in_warp(uint32_t value)
    {
        Warp& warp = warps_[current_->thread / warp_size];
        warp.brought[current_->thread % warp_size] = value;
        if (warp.waiting.size() + 1 < warp_size) {
            wait_in(warp.waiting);
        } else {
            warp.results = warp.brought;
            release(warp.waiting);
        }
        return warp.results.data();
    }

private:
    static void enter(unsigned thread)
    {
        const Dim3& block = position.block;
        position.thread_index =
            thread < block.x ? Dim3{thread, 0, 0} // without the slow divisions
                             : Dim3{thread % block.x, thread / block.x % block.y, thread / block.x / block.y};
    }

    void wait_in(std::vector<Worker*>& queue)
    {
        queue.push_back(current_);
        current_->yield();
    }

    void release(std::vector<Worker*>& queue)
    {
        ready_.insert(ready_.end(), queue.begin(), queue.end());
        queue.clear();
    }

    Worker* idle_worker();

    // A fiber goes from one thread to the next, so a kernel that never waits needs only one.
    [[noreturn]] void work()
    {
        for (;;) {
            while (unstarted_ > 0 && ready_.empty()) {
                enter(current_->thread = --unstarted_);
                (*thread_)();
                running_--;
            }
            idle_.push_back(current_);
            current_->yield();
        }
    }

    const std::function<void()>* thread_ = nullptr;
    unsigned unstarted_ = 0, running_ = 0;
    Worker* current_ = nullptr;
    std::vector<std::unique_ptr<Worker>> workers_;
    std::vector<Worker*> idle_, at_barrier_;
    std::deque<Worker*> ready_;
    std::vector<Warp> warps_;
} scheduler;

Worker* Scheduler::idle_worker()
{
    if (idle_.empty())
        return workers_.emplace_back(std::make_unique<Worker>([] { scheduler.work(); })).get();
    Worker* worker = idle_.back();
    idle_.pop_back();
    return worker;
}

} // namespace

void run_block(const std::function<void()>& thread)
{
    scheduler.run(thread);
}

void wait_for_block()
{
    scheduler.wait_for_block();
}

const uint32_t* exchange_in_warp(uint32_t value)
{
    return scheduler.exchange_in_warp(value);
}

} // namespace mock_cuda

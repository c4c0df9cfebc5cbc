// SPDX-License-Identifier: LGPL-2.1-or-later
// Results that kernels accumulate in device memory, and that then go to the host through a ReadbackQueue.
#pragma once

#include "kernel_cache.h"
#include "kernels/readback/collect_params.h"
#include "readback_queue.h"

#include <ranges>

namespace cudavf {

// A ReadbackQueue::Collector. A kernel copies and zeroes the results, because a memcpy would end the
// process's time slice on a shared GPU.
inline Status launch_collect_kernel(KernelCache& kernels, std::span<ReadbackQueue::Slot> slots)
{
    static_assert(ReadbackQueue::max_depth <= CollectParams::max_job_count);
    const auto needs_copy = [](const ReadbackQueue::Slot& slot) {
        return slot.state == ReadbackQueue::State::uncollected && slot.dirty_bytes > 0;
    };
    CollectParams params{};
    unsigned job_count = 0;
    for (const ReadbackQueue::Slot& slot : slots | std::views::filter(needs_copy)) {
        const auto word_count = static_cast<uint32_t>(slot.dirty_bytes / sizeof(uint32_t));
        params.jobs[job_count++] = {slot.device_results.get_pointer<uint32_t>(),
                                    static_cast<uint32_t*>(slot.results.get_handle()), word_count};
        params.blocks_per_job = std::max<uint32_t>(
            params.blocks_per_job, divide_ceil(static_cast<int>(word_count), tuning::block_threads));
    }
    if (job_count > 0)
        TRY(kernels.launch_kernel(PTX(collect), job_count * params.blocks_per_job, params));
    for (ReadbackQueue::Slot& slot : slots | std::views::filter(needs_copy))
        slot.dirty_bytes = 0;
    return {};
}

template <class T>
class Readback {
    static_assert(sizeof(T) % sizeof(uint32_t) == 0);

public:
    Readback(KernelCache& kernels, ReadbackQueue& queue) : kernels_(kernels), queue_(queue) {}

    // Returns the device address of `count` zeroed results, for the frame that is being submitted.
    Result<T*> reset_results(size_t count = 1)
    {
        const Device& device = kernels_.get_device();
        ReadbackQueue::Slot& slot = queue_.get_back();
        if (slot.dirty_bytes) // after an error
            TRY(CUDA_CALL(device, cuMemsetD8Async, slot.device_results.get_handle(), 0, slot.dirty_bytes,
                          device.get_stream()));
        slot.dirty_bytes = 0;
        TRY(slot.results.reserve_bytes(count * sizeof(T)));
        TRY(slot.device_results.reserve_bytes(count * sizeof(T)));
        slot.dirty_bytes = slot.result_bytes = count * sizeof(T);
        return slot.device_results.get_pointer<T>();
    }

    // Called once the kernels that write them are enqueued.
    void submit_results() { queue_.defer_collection(launch_collect_kernel, kernels_); }

    // Those of the queue's front frame, once it has been waited for.
    std::span<const T> get_results() const
    {
        const ReadbackQueue::Slot& slot = queue_.get_front();
        return {static_cast<const T*>(slot.results.get_handle()), slot.result_bytes / sizeof(T)};
    }

private:
    KernelCache& kernels_;
    ReadbackQueue& queue_;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs a kernel as a series of launches, and suspends each one after a time quantum.
#pragma once

#include "cuda/kernel_cache.h"
#include "cuda/resources.h"
#include "kernels/preemption/preemption_params.h"

#include <algorithm>

namespace cudavf {

class PreemptiveLauncher {
public:
    explicit PreemptiveLauncher(KernelCache& kernels) : kernels_(kernels), device_(kernels.get_device()) {}

    // Blocks until the kernel has completed, and returns the number of suspensions. `params.preemption` is
    // set here.
    template <class Params>
    Result<int> run_kernel(const Kernel& kernel, unsigned block_count, Params params,
                           int quantum_microseconds)
    {
        const unsigned wave_blocks =
            std::clamp(block_count / tuning::min_wave_count, 1U, tuning::max_wave_blocks);
        TRY(prepare_launches(kernel, wave_blocks));
        for (int suspension_count = 0;; suspension_count++) {
            params.preemption = start_next_launch(suspension_count > 0);
            TRY(kernels_.launch_kernel(kernel, wave_blocks, params));
            if (TRY_VALUE(wait_for_launch(quantum_microseconds)) == Outcome::completed)
                return suspension_count;
        }
    }

private:
    enum class Outcome { completed, suspended };

    Status prepare_launches(const Kernel& kernel, unsigned wave_blocks);
    PreemptionParams start_next_launch(bool resumes);
    Result<Outcome> wait_for_launch(int quantum_microseconds);

    KernelCache& kernels_;
    const Device& device_;
    DeviceBuffer positions_{device_}, device_state_{device_};
    PinnedBuffer host_state_{device_};
    CopyStream stop_stream_{device_};
    uint32_t launch_id_ = 0;
};

} // namespace cudavf

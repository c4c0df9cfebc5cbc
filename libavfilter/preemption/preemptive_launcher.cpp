// SPDX-License-Identifier: LGPL-2.1-or-later
#include "preemptive_launcher.h"

namespace cudavf {

Status PreemptiveLauncher::prepare_launches(const Kernel& kernel, unsigned wave_blocks)
{
    TRY(positions_.reserve_bytes(sizeof(uint32_t) * wave_blocks * tuning::block_threads));
    TRY(device_state_.reserve_bytes(sizeof(PreemptionState)));
    TRY(host_state_.reserve_bytes(sizeof(PreemptionState)));
    TRY(stop_stream_.create_once());
    // Neither compiling the kernel nor earlier work on the stream counts toward the quantum.
    TRY(kernels_.load_kernel(kernel).get_status());
    return device_.synchronize_work();
}

PreemptionParams PreemptiveLauncher::start_next_launch(bool resumes)
{
    launch_id_ = launch_id_ % UINT32_MAX + 1; // never 0, which is the initial state
    return {device_state_.get_pointer<PreemptionState>(), positions_.get_pointer<uint32_t>(), launch_id_,
            resumes};
}

Result<PreemptiveLauncher::Outcome> PreemptiveLauncher::wait_for_launch(int quantum_microseconds)
{
    auto& state = *static_cast<PreemptionState*>(host_state_.get_handle());
    const CUdeviceptr device_state = device_state_.get_handle();
    if (!TRY_VALUE(device_.poll_until_idle(quantum_microseconds))) {
        state.stop_requested = launch_id_;
        TRY(CUDA_CALL(device_, cuMemcpyHtoDAsync, device_state + offsetof(PreemptionState, stop_requested),
                      &state.stop_requested, sizeof(uint32_t), stop_stream_.get_handle()));
    }
    TRY(CUDA_CALL(device_, cuMemcpyDtoHAsync, &state.suspended,
                  device_state + offsetof(PreemptionState, suspended), sizeof(uint32_t),
                  device_.get_stream()));
    TRY(device_.synchronize_work());
    return state.suspended == launch_id_ ? Outcome::suspended : Outcome::completed;
}

} // namespace cudavf

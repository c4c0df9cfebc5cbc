// SPDX-License-Identifier: LGPL-2.1-or-later
#include "device.h"

namespace cudavf {
namespace {

// FFmpeg's contexts sleep while they synchronize, and waking takes as long as half a 4K transfer. So a wait
// polls for this long first, unless the last one was too long for that to help.
constexpr int64_t busy_wait_microseconds = 300;

template <class Function>
Status load_symbol(void* log, const CudaFunctions& api, const char* name, Function& function)
{
    // GCC warns about a cast from the FARPROC of Windows, unless it goes through this type.
    function = reinterpret_cast<Function>(reinterpret_cast<void (*)()>(FFNV_SYM_FUNC(api.lib, name)));
    return function ? Status{} : log_invalid_argument(log, "The NVIDIA driver has no %s; update it.\n", name);
}

} // namespace

Status Device::open_device(void* log, const AVBufferRef& device)
{
    log_ = log;
    reference_.reset(av_buffer_ref(&device));
    TRY(check_allocation(reference_));
    context_ = static_cast<AVCUDADeviceContext*>(reinterpret_cast<AVHWDeviceContext*>(device.data)->hwctx);
    static_cast<CudaFunctions&>(api_) = *context_->internal->cuda_dl;
    TRY(load_symbol(log, api_, "cuMemHostAlloc", api_.cuMemHostAlloc));
    TRY(load_symbol(log, api_, "cuMemFreeHost", api_.cuMemFreeHost));
    TRY(load_symbol(log, api_, "cuStreamWaitEvent", api_.cuStreamWaitEvent));
    return load_symbol(log, api_, "cuPointerGetAttributes", api_.cuPointerGetAttributes);
}

Status Device::check_result(CUresult result, const char* function_name) const
{
    if (result == CUDA_SUCCESS)
        return 0;
    return ff_cuda_check(log_, reinterpret_cast<void*>(api_.cuGetErrorName),
                         reinterpret_cast<void*>(api_.cuGetErrorString), result, function_name);
}

Result<bool> Device::poll_until_idle(int64_t timeout_microseconds, CUevent event) const
{
    CUresult state = CUDA_SUCCESS;
    TRY(with_context([&] {
        const int64_t deadline = av_gettime_relative() + timeout_microseconds;
        do
            state = event ? api_.cuEventQuery(event) : api_.cuStreamQuery(get_stream());
        while (state == CUDA_ERROR_NOT_READY && av_gettime_relative() < deadline);
        return state == CUDA_ERROR_NOT_READY ? Status{}
                                             : check_result(state, event ? "cuEventQuery" : "cuStreamQuery");
    }));
    return state == CUDA_SUCCESS;
}

Status Device::synchronize_work(CUevent event) const
{
    const int64_t start = av_gettime_relative();
    const Result<bool> is_idle =
        poll_until_idle(std::exchange(was_wait_long_, false) ? 0 : busy_wait_microseconds, event);
    if (is_idle.value_or(false))
        return {};
    // Even after an error, because the caller is about to release memory that the stream may still use.
    const Status status = event ? CUDA_CALL(*this, cuEventSynchronize, event)
                                : CUDA_CALL(*this, cuStreamSynchronize, get_stream());
    was_wait_long_ = av_gettime_relative() - start > 2 * busy_wait_microseconds;
    return is_idle ? status : is_idle.get_status();
}

Result<int> get_gpu_index(void* log, const AVBufferRef& device)
{
    Device opened;
    CUdevice gpu = 0;
    TRY(opened.open_device(log, device));
    TRY(CUDA_CALL(opened, cuCtxGetDevice, &gpu));
    return gpu;
}

} // namespace cudavf

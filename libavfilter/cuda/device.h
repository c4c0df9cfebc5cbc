// SPDX-License-Identifier: LGPL-2.1-or-later
// A CUDA device context, and driver calls in it.
#pragma once

#include "base/unique_ptr.h"

// Calls a driver function with the device's context current, and logs a failure by name.
#define CUDA_CALL(device, function, ...)                                                                     \
    (device).call_driver(#function, (device).get_api().function, __VA_ARGS__)

namespace cudavf {

// Adds the functions that some releases of nv-codec-headers do not load.
struct DriverApi : CudaFunctions {
    CUresult(CUDAAPI* cuMemHostAlloc)(void** memory, size_t bytes, unsigned flags);
    CUresult(CUDAAPI* cuMemFreeHost)(void* memory);
    CUresult(CUDAAPI* cuStreamWaitEvent)(CUstream stream, CUevent event, unsigned flags);
    CUresult(CUDAAPI* cuPointerGetAttributes)(unsigned count, const int* attributes, void** values,
                                              CUdeviceptr pointer);
};

class Device {
public:
    // `log` must outlive this object.
    Status open_device(void* log, const AVBufferRef& device);

    const DriverApi& get_api() const { return api_; }
    AVCUDADeviceContext& get_context() const { return *context_; }
    AVBufferRef* get_reference() const { return reference_.get(); }
    CUstream get_stream() const { return context_->stream; }
    void* get_log_context() const { return log_; }

    Status check_result(CUresult result, const char* function_name) const;

    // `function` returns a Status.
    template <class Function>
    Status with_context(Function function) const
    {
        TRY(check_result(api_.cuCtxPushCurrent(context_->cuda_ctx), "cuCtxPushCurrent"));
        const Status status = function();
        CUcontext popped = nullptr;
        const Status pop_status = check_result(api_.cuCtxPopCurrent(&popped), "cuCtxPopCurrent");
        return status.is_error() ? status : pop_status;
    }

    template <class Function, class... Arguments>
    Status call_driver(const char* name, Function function, Arguments... arguments) const
    {
        return with_context([&] { return check_result(function(arguments...), name); });
    }

    // Polls the event, or the stream if there is none. Returns false after the timeout.
    Result<bool> poll_until_idle(int64_t timeout_microseconds, CUevent event = nullptr) const;

    // Blocks until the event, or the stream if there is none, has completed.
    Status synchronize_work(CUevent event = nullptr) const;

private:
    void* log_ = nullptr;
    UniquePtr<AVBufferRef> reference_;
    AVCUDADeviceContext* context_ = nullptr;
    DriverApi api_{};
    mutable bool was_wait_long_ = false;
};

// The ordinal of the GPU of a CUDA device, as hwupload_cuda's `device` counts.
Result<int> get_gpu_index(void* log, const AVBufferRef& device);

} // namespace cudavf

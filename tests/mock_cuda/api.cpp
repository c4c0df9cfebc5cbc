// SPDX-License-Identifier: LGPL-2.1-or-later
// A mock libcuda.so.1 for machines with no GPU: devices, contexts, streams, events and kernels.
#include "kernels.h"
#include "state.h"

using namespace mock_cuda;

DRIVER_API cuInit(unsigned)
{
    BEGIN_CALL();
    return success;
}

DRIVER_API cuDeviceGet(CUdevice* device, int ordinal)
{
    BEGIN_CALL();
    *device = ordinal;
    return ordinal == 0 || ordinal == 1 ? success : invalid_value;
}

DRIVER_API cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice)
{
    BEGIN_CALL();
    *value = 512;
    return attribute == CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT ? success : not_supported;
}

DRIVER_API cuGetErrorName(int error, const char** name)
{
    switch (error) {
    case invalid_value:
        *name = "CUDA_ERROR_INVALID_VALUE";
        break;
    case out_of_memory:
        *name = "CUDA_ERROR_OUT_OF_MEMORY";
        break;
    case unsupported_ptx_version:
        *name = "CUDA_ERROR_UNSUPPORTED_PTX_VERSION";
        break;
    case not_found:
        *name = "CUDA_ERROR_NOT_FOUND";
        break;
    case not_supported:
        *name = "CUDA_ERROR_NOT_SUPPORTED";
        break;
    default:
        *name = "CUDA_ERROR_UNKNOWN";
    }
    return success;
}

DRIVER_API cuGetErrorString(int error, const char** text)
{
    *text = error == not_found || error == not_supported ? "this needs a GPU; the mock driver cannot do it"
                                                         : "reported by the mock driver";
    return success;
}

DRIVER_API cuCtxCreate_v2(Context** context, unsigned, CUdevice device)
{
    BEGIN_CALL();
    push_context(*context = create_context());
    (*context)->device = device;
    return success;
}

DRIVER_API cuCtxDestroy_v2(Context* context)
{
    BEGIN_RELEASE();
    destroy_context(context);
    return call.injected();
}

DRIVER_API cuCtxGetCurrent(Context** context)
{
    BEGIN_CALL();
    *context = top_context();
    return success;
}

DRIVER_API cuCtxGetDevice(CUdevice* device)
{
    BEGIN_CALL();
    *device = current().device;
    return success;
}

DRIVER_API cuCtxPushCurrent_v2(Context* context)
{
    BEGIN_CALL();
    push_context(context);
    return success;
}

DRIVER_API cuCtxPopCurrent_v2(Context** context)
{
    BEGIN_RELEASE();
    if (push_has_failed() && !top_context())
        return invalid_context;
    *context = pop_context();
    return call.injected();
}

DRIVER_API cuStreamCreate(CUstream* stream, unsigned flags)
{
    BEGIN_CALL();
    require(flags == CU_STREAM_NON_BLOCKING, "only non-blocking streams are modelled");
    add(current().streams, stream, Stream{});
    return success;
}

DRIVER_API cuStreamDestroy_v2(CUstream stream)
{
    BEGIN_RELEASE();
    current().stream(stream)->finish();
    remove(current().streams, stream);
    return call.injected();
}

DRIVER_API cuStreamSynchronize(CUstream stream)
{
    BEGIN_RELEASE(); // a stream that has failed is not running either
    current().stream(stream)->finish();
    return call.injected();
}

DRIVER_API cuStreamQuery(CUstream handle)
{
    BEGIN_CALL();
    const auto stream = current().stream(handle);
    return stream->poll(stream->end()) ? success : not_ready;
}

DRIVER_API cuStreamWaitEvent(CUstream stream, CUevent event, unsigned)
{
    BEGIN_CALL();
    current().stream(stream)->push([mark = *look_up(current().events, event)] { mark.reach(); });
    return success;
}

DRIVER_API cuEventCreate(CUevent* event, unsigned)
{
    BEGIN_CALL();
    add(current().events, event, Mark{});
    return success;
}

DRIVER_API cuEventDestroy_v2(CUevent event)
{
    BEGIN_RELEASE();
    remove(current().events, event);
    return call.injected();
}

DRIVER_API cuEventRecord(CUevent event, CUstream handle)
{
    BEGIN_CALL();
    const auto stream = current().stream(handle);
    *look_up(current().events, event) = {stream, stream->end()};
    return success;
}

DRIVER_API cuEventSynchronize(CUevent event)
{
    BEGIN_CALL();
    look_up(current().events, event)->reach();
    return success;
}

DRIVER_API cuEventQuery(CUevent event)
{
    BEGIN_CALL();
    const Mark& mark = *look_up(current().events, event);
    return !mark.stream || mark.stream->poll(mark.point) ? success : not_ready;
}

DRIVER_API cuModuleLoadData(CUmodule* module, const char* ptx)
{
    BEGIN_CALL();
    add(current().modules, module, std::string(ptx));
    return success;
}

DRIVER_API cuModuleUnload(CUmodule module)
{
    BEGIN_RELEASE();
    remove(current().modules, module);
    return call.injected();
}

DRIVER_API cuModuleGetFunction(const Kernel** function, CUmodule module, const char* name)
{
    BEGIN_CALL();
    const bool in_ptx = look_up(current().modules, module)->contains(std::string(".entry ") + name + "(");
    // A filter of FFmpeg's can be configured, and can forward frames, though its kernel cannot run here.
    static const Kernel unavailable{};
    *function = find_kernel(name) ? find_kernel(name) : &unavailable;
    return in_ptx ? success : not_found;
}

DRIVER_API cuLaunchKernel(const Kernel* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                          CUstream stream, void** arguments, void**)
{
    BEGIN_CALL();
    if (!function->bind)
        return not_supported;
    const unsigned threads = block_x * block_y * block_z;
    if (grid_x - 1 >= INT32_MAX || grid_y - 1 >= 65535 || grid_z - 1 >= 65535 ||
        threads - 1 >= function->most_threads || shared_bytes > 48 << 10)
        return invalid_value;
    current().stream(stream)->push(
        make_launch(*function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, arguments));
    return success;
}

// FFmpeg will not load a driver that lacks any of these.
#define UNSUPPORTED(function)                                                                                \
    DRIVER_API function()                                                                                    \
    {                                                                                                        \
        return not_supported;                                                                                \
    }

UNSUPPORTED(cuDriverGetVersion)
UNSUPPORTED(cuDeviceGetCount)
UNSUPPORTED(cuDeviceGetName)
UNSUPPORTED(cuDeviceComputeCapability)
UNSUPPORTED(cuCtxSetLimit)
UNSUPPORTED(cuMemAllocPitch_v2)
UNSUPPORTED(cuMemAllocManaged)
UNSUPPORTED(cuMemcpy)
UNSUPPORTED(cuMemcpyAsync)
UNSUPPORTED(cuMemcpy2D_v2)
UNSUPPORTED(cuMemcpyHtoD_v2)
UNSUPPORTED(cuMemcpyDtoH_v2)
UNSUPPORTED(cuMemcpyDtoD_v2)
UNSUPPORTED(cuDevicePrimaryCtxRetain)
UNSUPPORTED(cuDevicePrimaryCtxRelease)
UNSUPPORTED(cuDevicePrimaryCtxSetFlags)
UNSUPPORTED(cuDevicePrimaryCtxGetState)
UNSUPPORTED(cuDevicePrimaryCtxReset)
UNSUPPORTED(cuStreamAddCallback)
UNSUPPORTED(cuLinkCreate)
UNSUPPORTED(cuLinkAddData)
UNSUPPORTED(cuLinkComplete)
UNSUPPORTED(cuLinkDestroy)
UNSUPPORTED(cuModuleGetGlobal)
UNSUPPORTED(cuTexObjectCreate)
UNSUPPORTED(cuTexObjectDestroy)
UNSUPPORTED(cuGLGetDevices_v2)
UNSUPPORTED(cuGraphicsGLRegisterImage)
UNSUPPORTED(cuGraphicsUnregisterResource)
UNSUPPORTED(cuGraphicsMapResources)
UNSUPPORTED(cuGraphicsUnmapResources)
UNSUPPORTED(cuGraphicsSubResourceGetMappedArray)
UNSUPPORTED(cuGraphicsResourceGetMappedPointer_v2)
UNSUPPORTED(cuArrayCreate_v2)
UNSUPPORTED(cuArray3DCreate_v2)
UNSUPPORTED(cuArrayDestroy)

#ifdef _WIN32
UNSUPPORTED(cuD3D11GetDevice)
UNSUPPORTED(cuD3D11GetDevices)
UNSUPPORTED(cuGraphicsD3D11RegisterResource)
#endif

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gpu.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <stdexcept>

namespace support {

Buffer adopt_pointer(AVBufferRef* buffer)
{
    return {buffer, [](AVBufferRef* owned) { av_buffer_unref(&owned); }};
}

namespace {

void throw_on_error(CUresult result, const CudaFunctions& driver)
{
    const char* name = "an unknown CUDA error";
    if (result == CUDA_SUCCESS)
        return;
    driver.cuGetErrorName(result, &name);
    throw std::runtime_error(name);
}

} // namespace

void require_success(CUresult result)
{
    throw_on_error(result, Gpu::api());
}

const CudaFunctions& Gpu::api()
{
    static const CudaFunctions* const functions = [] {
        CudaFunctions* loaded = nullptr;
        require_success(cuda_load_functions(&loaded, nullptr));
        throw_on_error(loaded->cuInit(0), *loaded);
        return loaded;
    }();
    return *functions;
}

Gpu::Gpu(Context kind)
{
    if (kind == Context::ffmpegs) {
        AVBufferRef* device = nullptr;
        require_success(av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, nullptr, nullptr, 0));
        device_ = adopt_pointer(device);
        return;
    }
    device_ = adopt_pointer(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA));
    CUcontext popped = nullptr;
    require_success(api().cuCtxCreate(&context().cuda_ctx, 0, 0));
    require_success(api().cuStreamCreate(&context().stream, CU_STREAM_NON_BLOCKING));
    require_success(api().cuCtxPopCurrent(&popped));
    reinterpret_cast<AVHWDeviceContext*>(device_->data)->free = [](AVHWDeviceContext* device) {
        const auto& cuda = *static_cast<AVCUDADeviceContext*>(device->hwctx);
        api().cuCtxPushCurrent(cuda.cuda_ctx);
        api().cuStreamDestroy(cuda.stream);
        api().cuCtxDestroy(cuda.cuda_ctx);
    };
    require_success(av_hwdevice_ctx_init(device()));
}

AVCUDADeviceContext& Gpu::context() const
{
    return *static_cast<AVCUDADeviceContext*>(reinterpret_cast<AVHWDeviceContext*>(device_->data)->hwctx);
}

std::vector<AVPixelFormat> Gpu::formats() const
{
    // Those of FFmpeg 9.0, to which later versions are limited here.
    const std::string names = " nv12 nv16 p010le p012le p016le p210le p212le p216le yuv420p yuva420p yuv422p "
                              "yuv444p yuv420p10le yuv422p10le yuv444p10le yuv444p10msble yuv444p12msble "
                              "yuv444p16le bgr0 rgb0 bgra rgba ";
    std::vector<AVPixelFormat> formats;
    AVHWFramesConstraints* constraints = av_hwdevice_get_hwframe_constraints(device(), nullptr);
    for (const AVPixelFormat* format = constraints->valid_sw_formats; *format != AV_PIX_FMT_NONE; format++)
        formats.push_back(*format);
    av_hwframe_constraints_free(&constraints);
    if (lists_every_format())
        std::erase_if(formats, [&](AVPixelFormat format) {
            return !names.contains(std::string(" ") + av_get_pix_fmt_name(format) + " ");
        });
    return formats;
}

std::shared_ptr<void> Gpu::enter() const
{
    require_success(api().cuCtxPushCurrent(context().cuda_ctx));
    return {nullptr, [](void*) {
                CUcontext popped = nullptr;
                api().cuCtxPopCurrent(&popped);
            }};
}

Buffer Gpu::allocate(size_t bytes) const
{
    const auto current = enter();
    uint8_t* memory = nullptr;
    require_success(api().cuMemAlloc(reinterpret_cast<CUdeviceptr*>(&memory), bytes));
    const auto release = [](void* opaque, uint8_t* data) {
        const std::unique_ptr<Gpu> gpu(static_cast<Gpu*>(opaque));
        const auto current = gpu->enter();
        api().cuMemFree(reinterpret_cast<CUdeviceptr>(data));
    };
    return adopt_pointer(av_buffer_create(memory, bytes, release, new Gpu(*this), 0));
}

Buffer Gpu::pool(AVPixelFormat format, Size size) const
{
    Buffer pool = adopt_pointer(av_hwframe_ctx_alloc(device()));
    auto& frames = *reinterpret_cast<AVHWFramesContext*>(pool->data);
    frames.format = AV_PIX_FMT_CUDA;
    frames.sw_format = format;
    frames.width = size.width;
    frames.height = size.height;
    require_success(av_hwframe_ctx_init(pool.get()));
    return pool;
}

namespace {

Frame filled(Frame frame, const Image& image)
{
    frame->width = image.size().width;
    frame->height = image.size().height;
    require_success(av_hwframe_transfer_data(frame.get(), image.frame().get(), 0));
    require_success(av_frame_copy_props(frame.get(), image.frame().get()));
    return frame;
}

} // namespace

Frame upload_into(const Buffer& pool, const Image& image)
{
    Frame frame = adopt_pointer(av_frame_alloc());
    require_success(av_hwframe_get_buffer(pool.get(), frame.get(), 0));
    return filled(frame, image);
}

Frame Gpu::upload(const Image& image, const Buffer& pool, Packing packing) const
{
    Frame frame = adopt_pointer(av_frame_alloc());
    frame->format = AV_PIX_FMT_CUDA;
    frame->hw_frames_ctx = av_buffer_ref(pool.get());
    for (int i = 0; i < av_pix_fmt_count_planes(image.format()); i++) {
        const int row = av_image_get_linesize(image.format(), image.size().width, i);
        frame->linesize[i] = row + packing.row_slack;
        frame->buf[i] = av_buffer_ref(
            allocate(packing.offset + size_t(frame->linesize[i]) * (image.size(i).height - 1) + row).get());
        frame->data[i] = frame->buf[i]->data + packing.offset;
    }
    return filled(frame, image);
}

std::vector<uint8_t> Gpu::read(const void* memory, size_t bytes) const
{
    const auto current = enter();
    std::vector<uint8_t> result(bytes);
    require_success(
        api().cuMemcpyDtoHAsync(result.data(), reinterpret_cast<CUdeviceptr>(memory), bytes, stream()));
    require_success(api().cuStreamSynchronize(stream()));
    return result;
}

void Gpu::fill(void* memory, uint8_t value, size_t bytes) const
{
    const auto current = enter();
    require_success(api().cuMemsetD8Async(reinterpret_cast<CUdeviceptr>(memory), value, bytes, stream()));
}

Image download(const Frame& frame)
{
    if (!frame->hw_frames_ctx)
        return Image(frame);
    Frame host = adopt_pointer(av_frame_alloc());
    require_success(av_hwframe_transfer_data(host.get(), frame.get(), 0));
    require_success(av_frame_copy_props(host.get(), frame.get()));
    return Image(host);
}

} // namespace support

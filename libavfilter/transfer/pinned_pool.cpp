// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pinned_pool.h"

#include <cstring>

namespace cudavf {
namespace {

constexpr size_t max_pinned_bytes = size_t{256} << 20; // for each filter

// Filters expect what libavfilter's own pool gives them: aligned rows, and padding after the last.
constexpr int row_alignment = 64;
constexpr int height_alignment = 32;
constexpr int spare_bytes = 4 * row_alignment;

int get_buffer_size(AVPixelFormat format, Size size)
{
    const int bytes = av_image_get_buffer_size(format, FFALIGN(size.width, row_alignment),
                                               FFALIGN(size.height, height_alignment), row_alignment);
    return bytes < 0 ? bytes : bytes + spare_bytes;
}

// Lives as long as the pool or any of its buffers, and so logs through the device, not the filter.
struct Allocator {
    Device device;
    size_t remaining_bytes = max_pinned_bytes;

    static AVBufferRef* allocate_buffer(void* opaque, size_t bytes)
    {
        const Device& device = static_cast<Allocator*>(opaque)->device;
        size_t& remaining_bytes = static_cast<Allocator*>(opaque)->remaining_bytes;
        if (bytes > remaining_bytes)
            return nullptr;
        void* memory = nullptr;
        std::ignore = device.with_context([&] {
            if (device.get_api().cuMemHostAlloc(&memory, bytes, 0) != CUDA_SUCCESS)
                av_log(device.get_log_context(), AV_LOG_VERBOSE,
                       "cuMemHostAlloc failed for %zu bytes; using pageable memory.\n", bytes);
            return Status{};
        });
        remaining_bytes = memory ? remaining_bytes - bytes : 0;
        if (!memory)
            return nullptr;

        std::memset(memory, 0, bytes);
        AVBufferRef* buffer = av_buffer_create(static_cast<uint8_t*>(memory), bytes, free_buffer, opaque, 0);
        if (!buffer)
            free_buffer(opaque, static_cast<uint8_t*>(memory));
        return buffer;
    }

    static void free_buffer(void* opaque, uint8_t* memory)
    {
        std::ignore = CUDA_CALL(static_cast<Allocator*>(opaque)->device, cuMemFreeHost, memory);
    }

    static void destroy_allocator(void* opaque) { AvDeleter{}(static_cast<Allocator*>(opaque)); }
};

} // namespace

Status PinnedPool::open_pool(void* log, const AVHWFramesContext& frames)
{
    TRY(device_.open_device(log, *frames.device_ref));
    pixel_format_ = PixelFormatInfo(frames.sw_format);
    size_ = get_size(frames);
    buffer_bytes_ =
        get_buffer_size(pixel_format_.format, {frames.width, frames.height + 1}); // pad asks for a row more
    if (!pixel_format_.is_supported() || buffer_bytes_ < 0)
        return {};

    auto allocator = make_unique_ptr<Allocator>();
    TRY(check_allocation(allocator));
    TRY(allocator->device.open_device(frames.device_ctx, *frames.device_ref));
    pool_.reset(av_buffer_pool_init2(buffer_bytes_, allocator.get(), Allocator::allocate_buffer,
                                     Allocator::destroy_allocator));
    TRY(check_allocation(pool_));
    std::ignore = allocator.release();
    return {};
}

FramePtr PinnedPool::get_frame(Size size) const
{
    const int bytes = get_buffer_size(pixel_format_.format, size);
    FramePtr frame(should_use_pinned_memory() && bytes >= 0 && bytes <= buffer_bytes_ ? av_frame_alloc()
                                                                                      : nullptr);
    if (!frame)
        return nullptr;
    frame->buf[0] = av_buffer_pool_get(pool_.get());
    if (!frame->buf[0])
        return nullptr;
    frame->format = pixel_format_.format;
    frame->width = size.width;
    frame->height = size.height;
    av_image_fill_arrays(frame->data, frame->linesize, frame->buf[0]->data, pixel_format_.format,
                         FFALIGN(size.width, row_alignment), FFALIGN(size.height, height_alignment),
                         row_alignment);
    return frame;
}

Status PinnedPool::copy_rows(const AVFrame& dst, const AVFrame& src, int plane, int first, int count,
                             CUstream stream) const
{
    uint8_t* src_row = src.data[plane] + ptrdiff_t{first} * src.linesize[plane];
    uint8_t* dst_row = dst.data[plane] + ptrdiff_t{first} * dst.linesize[plane];
    CUDA_MEMCPY2D copy{};
    copy.srcMemoryType = src.hw_frames_ctx ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
    copy.srcHost = src_row;
    copy.srcDevice = reinterpret_cast<CUdeviceptr>(src_row);
    copy.srcPitch = src.linesize[plane];
    copy.dstMemoryType = dst.hw_frames_ctx ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
    copy.dstHost = dst_row;
    copy.dstDevice = reinterpret_cast<CUdeviceptr>(dst_row);
    copy.dstPitch = dst.linesize[plane];
    copy.WidthInBytes = ImageView::from_frame(pixel_format_, src).planes[plane].width;
    copy.Height = count;
    return CUDA_CALL(device_, cuMemcpy2DAsync, &copy, stream);
}

Status PinnedPool::copy_frame(const AVFrame& dst, const AVFrame& src, CUstream stream) const
{
    for (int i = 0; i < pixel_format_.plane_count; i++)
        TRY(copy_rows(dst, src, i, 0, ImageView::from_frame(pixel_format_, src).planes[i].height, stream));
    return {};
}

} // namespace cudavf

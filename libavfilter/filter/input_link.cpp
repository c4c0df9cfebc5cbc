// SPDX-License-Identifier: LGPL-2.1-or-later
#include "input_link.h"

#include "readable_formats.h"

#include <cstdlib>

namespace cudavf {
namespace {

bool contains_range(const AVBufferRef& buffer, uintptr_t start, size_t bytes)
{
    const auto base = reinterpret_cast<uintptr_t>(buffer.data);
    return start >= base && start + bytes <= base + buffer.size;
}

const AVBufferRef* find_buffer(const AVFrame& frame, uintptr_t start, size_t bytes)
{
    for (const AVBufferRef* buffer : frame.buf)
        if (buffer && contains_range(*buffer, start, bytes))
            return buffer;
    return nullptr;
}

} // namespace

ImageDesc InputLink::describe_link() const
{
    return {{pixel_format_, ColorRepr::from_link(*link_), {}}, {link_->w, link_->h}};
}

ImageDesc InputLink::describe_frame(const AVFrame& frame) const
{
    return {ImageFormat::from_frame(pixel_format_, frame), get_size(get_visible_rect(frame))};
}

ImageView InputLink::get_view(const AVFrame& frame, const Rect& rect) const
{
    return ImageView::from_frame(pixel_format_, frame).get_subview(rect);
}

Status InputLink::accept_frames_context(const AVBufferRef* frames_context)
{
    if (!frames_context || get_frames_context(*frames_context).format != AV_PIX_FMT_CUDA)
        return log_invalid_argument(link_->dst, "The input is not a CUDA frame with a frames context.\n");
    const AVHWFramesContext& frames = get_frames_context(*frames_context);
    is_foreign_ = static_cast<const AVCUDADeviceContext*>(frames.device_ctx->hwctx)->cuda_ctx !=
                  device_->get_context().cuda_ctx;
    if (is_foreign_)
        TRY(validate_foreign_device(*frames.device_ref));
    if (frames.sw_format == pixel_format_.format)
        return {};
    const PixelFormatInfo pixel_format(frames.sw_format);
    if (!can_read_format(*link_->dst, pixel_format))
        return log_invalid_argument(link_->dst, "This filter cannot read %s frames.%s\n",
                                    pixel_format.get_name(),
                                    pixel_format.is_supported() ? " Put convert_cuda before it." : "");
    pixel_format_ = pixel_format;
    return {};
}

Status InputLink::validate_foreign_device(const AVBufferRef& device) const
{
    const int actual = TRY_VALUE(get_gpu_index(link_->dst, device));
    const int expected = TRY_VALUE(get_gpu_index(link_->dst, *device_->get_reference()));
    if (actual != expected)
        return log_invalid_argument(link_->dst, "A frame is on GPU %d, but this filter runs on GPU %d.\n",
                                    actual, expected);
    if (link_ == link_->dst->inputs[0])
        return log_invalid_argument(
            link_->dst, "A frame belongs to another CUDA context than the graph was configured with.\n");
    Device foreign;
    TRY(foreign.open_device(link_->dst, device));
    return foreign.synchronize_work();
}

Status InputLink::validate_frame(const AVFrame& frame)
{
    TRY(accept_frames_context(frame.format == AV_PIX_FMT_CUDA ? frame.hw_frames_ctx : nullptr));
    const AVHWFramesContext& frames = get_frames_context(*frame.hw_frames_ctx);
    if (frame.width < 1 || frame.height < 1 || frame.width > frames.width || frame.height > frames.height)
        return log_invalid_argument(link_->dst, "A %dx%d frame cannot come from a %dx%d pool.\n", frame.width,
                                    frame.height, frames.width, frames.height);
    TRY(validate_planes(frame));

    const auto leaves_pixels = [](size_t size, size_t before, size_t after) {
        return before < size && after < size - before;
    };
    if (!leaves_pixels(frame.width, frame.crop_left, frame.crop_right) ||
        !leaves_pixels(frame.height, frame.crop_top, frame.crop_bottom))
        return log_invalid_argument(
            link_->dst,
            "The crop fields (left %zu, right %zu, top %zu, bottom %zu) leave nothing of %dx%d.\n",
            frame.crop_left, frame.crop_right, frame.crop_top, frame.crop_bottom, frame.width, frame.height);
    return {};
}

Status InputLink::validate_planes(const AVFrame& frame) const
{
    int planes_in_buffers = 0;
    int invalid_plane = -1;
    for (int i = 0; i < pixel_format_.plane_count; i++) {
        const Rect pixels = pixel_format_.planes[i].get_plane_rect(make_rect(get_size(frame)));
        const int row = pixels.width * pixel_format_.planes[i].pixel_bytes;
        if (!frame.data[i] || std::abs(frame.linesize[i]) < row)
            return log_invalid_argument(
                link_->dst, "Plane %d of a frame is missing, or its pitch of %d is less than a row.\n", i,
                frame.linesize[i]);
        const auto first_row = reinterpret_cast<uintptr_t>(frame.data[i]);
        const AVBufferRef* buffer = find_buffer(frame, first_row, row);
        planes_in_buffers += buffer != nullptr;
        if (!buffer ||
            !contains_range(*buffer, first_row + ptrdiff_t{pixels.height - 1} * frame.linesize[i], row))
            invalid_plane = i;
    }
    // A decoder's or an application's buffers may be opaque handles, which say nothing about the memory.
    if (planes_in_buffers == 0 || invalid_plane < 0)
        return {};
    return log_invalid_argument(link_->dst,
                                "Plane %d of a %dx%d frame, at a pitch of %d, exceeds the frame's buffer.\n",
                                invalid_plane, frame.width, frame.height, frame.linesize[invalid_plane]);
}

} // namespace cudavf

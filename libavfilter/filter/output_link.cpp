// SPDX-License-Identifier: LGPL-2.1-or-later
#include "output_link.h"

namespace cudavf {

bool OutputLink::matches_pool(const AVBufferRef& pool, Size size) const
{
    const AVHWFramesContext& frames = get_frames_context(pool);
    return get_size(frames) == size && frames.sw_format == pixel_format_.format;
}

Status OutputLink::set_hw_frames_ctx(const AVBufferRef& pool) const
{
    return av_buffer_replace(&ff_filter_link(&link_)->hw_frames_ctx, &pool);
}

Status OutputLink::configure_pool(const PixelFormatInfo& pixel_format, Size size)
{
    pixel_format_ = pixel_format;
    link_.w = size.width;
    link_.h = size.height;
    if (pool_ && !matches_pool(*pool_, size) && contains_size(max_size_, size))
        size = max_size_;
    if (pool_ && matches_pool(*pool_, size))
        return {};

    UniquePtr<AVBufferRef> pool(av_hwframe_ctx_alloc(device_.get_reference()));
    TRY(check_allocation(pool));
    AVHWFramesContext& frames = get_frames_context(*pool);
    frames.format = AV_PIX_FMT_CUDA;
    frames.sw_format = pixel_format_.format;
    frames.width = size.width;
    frames.height = size.height;
    if (const int error = av_hwframe_ctx_init(pool.get()); error < 0) {
        av_log(link_.src, AV_LOG_ERROR, "Cannot create a pool of %dx%d %s frames.\n", size.width, size.height,
               pixel_format_.get_name());
        return error;
    }
    TRY(set_hw_frames_ctx(*pool));
    pool_ = std::move(pool);
    return {};
}

Status OutputLink::share_input_pool()
{
    const AVBufferRef& pool = *ff_filter_link(link_.src->inputs[0])->hw_frames_ctx;
    return matches_pool(pool, get_link_size()) ? set_hw_frames_ctx(pool) : Status{};
}

Result<FramePtr> OutputLink::create_frame(const AVFrame& src, const ImageDesc& desc,
                                          const GeometryTransform& transform)
{
    TRY(configure_pool(desc.format.pixel_format, desc.size));
    FramePtr frame(av_frame_alloc());
    TRY(check_allocation(frame));
    TRY(av_hwframe_get_buffer(pool_.get(), frame.get(), 0));
    frame->width = desc.size.width;
    frame->height = desc.size.height;
    TRY(av_frame_copy_props(frame.get(), &src));
    frame->crop_left = frame->crop_right = frame->crop_top = frame->crop_bottom = 0;
    desc.format.set_color_props(*frame);
    transform_side_data(*frame, get_size(src), transform);
    return frame;
}

Result<FramePtr> OutputLink::create_frame(const AVFrame& src, const ImageDesc& desc)
{
    return create_frame(src, desc, {get_visible_rect(src), make_rect(desc.size)});
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Applies a codec's cropping to CUDA frames, or keeps CUDA filters from applying it.
#include "base/filter_registry.h"
#include "ffmpeg_hooks.h"

extern "C" {
#include "libavutil/frame.h"
#include "libavutil/hwcontext.h"
}

// FFmpeg cuts only the right and bottom margins of CUDA frames.
int cuda_apply_cropping(AVFrame* frame)
{
    if (frame->format != AV_PIX_FMT_CUDA || (!frame->crop_left && !frame->crop_top))
        return 0;

    // The frame is briefly given its software format, so that FFmpeg offsets its pointers.
    frame->format = reinterpret_cast<const AVHWFramesContext*>(frame->hw_frames_ctx->data)->sw_format;
    int result = av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED);
    frame->format = AV_PIX_FMT_CUDA;
    if (result < 0)
        return result;

    // NVENC cannot take such a view, so it is copied.
    AVFrame* copy = av_frame_alloc();
    result = copy ? av_hwframe_get_buffer(frame->hw_frames_ctx, copy, 0) : AVERROR(ENOMEM);
    if (result >= 0) {
        copy->width = frame->width;
        copy->height = frame->height;
        result = av_hwframe_transfer_data(copy, frame, 0);
    }
    if (result >= 0)
        result = av_frame_copy_props(copy, frame);
    if (result >= 0) {
        av_frame_unref(frame);
        av_frame_move_ref(frame, copy);
    }
    av_frame_free(&copy);
    return result;
}

void cuda_clear_crop_fields(const AVFilterGraph* graph, AVFrame* frame)
{
    using namespace cudavf;
    if (!frame->crop_left && !frame->crop_top && !frame->crop_right && !frame->crop_bottom)
        return;
    if (frame->format == AV_PIX_FMT_CUDA || std::ranges::any_of(get_filters(*graph), is_cuda_filter))
        frame->crop_left = frame->crop_top = frame->crop_right = frame->crop_bottom = 0;
}

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "filter_context.h"

#include "base/graph_walk.h"

namespace cudavf {
namespace {

void log_link(void* log, const char* role, AVFilterLink& link)
{
    const AVPixelFormat format = get_frames_context(*ff_filter_link(&link)->hw_frames_ctx).sw_format;
    av_log(log, AV_LOG_VERBOSE, "%s w:%d h:%d fmt:%s csp:%s range:%s sar:%d/%d\n", role, link.w, link.h,
           av_get_pix_fmt_name(format), av_color_space_name(link.colorspace),
           av_color_range_name(link.color_range), link.sample_aspect_ratio.num, link.sample_aspect_ratio.den);
}

} // namespace

Status FilterContext::open_inputs()
{
    for (AVFilterLink* link : get_inputs(filter_)) {
        const AVBufferRef* frames = ff_filter_link(link)->hw_frames_ctx;
        if (!frames)
            return log_invalid_argument(
                &filter_, "The input has no CUDA frames context; put hwupload_cuda before this filter.\n");
        if (inputs_.size() == 0)
            TRY(device_.open_device(&filter_, *get_frames_context(*frames).device_ref));
        InputLink input(*link, device_);
        TRY(input.accept_frames_context(frames));
        TRY(inputs_.push_back(input));
    }
    return {};
}

Status FilterContext::finish_output()
{
    // A filter with no pool of its own forwards the frames of its first input.
    AVBufferRef*& pool = ff_filter_link(filter_.outputs[0])->hw_frames_ctx;
    if (!pool)
        TRY(av_buffer_replace(&pool, ff_filter_link(filter_.inputs[0])->hw_frames_ctx));
    for (AVFilterLink* link : get_inputs(filter_))
        log_link(&filter_, "input", *link);
    log_link(&filter_, "output", *filter_.outputs[0]);
    return {};
}

} // namespace cudavf

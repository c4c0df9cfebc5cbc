// SPDX-License-Identifier: LGPL-2.1-or-later
// Lets a change of sample aspect ratio reach this project's filters on FFmpeg 7.1.
#include "avfilter_hooks.h"
#include "base/compat.h"
#include "base/filter_registry.h"

int ff_cuda_keeps_own_aspect(const AVFilterLink* link, const AVFrame* frame)
{
    // With keep_aspect, crop sets the new ratio on its link alone.
    return frame->sample_aspect_ratio.num &&
           av_cmp_q(frame->sample_aspect_ratio, link->sample_aspect_ratio) != 0 &&
           cudavf::get_filter_name(*link->src) != "crop" &&
           cudavf::graph_has_cudavf_filter(*link->src->graph);
}

// SPDX-License-Identifier: LGPL-2.1-or-later
// Lets a frame's chroma location survive the scale filter that repacks it for an upload.
#include "avfilter_hooks.h"
#include "base/compat.h"
#include "base/filter_registry.h"

using namespace cudavf;

int ff_cuda_only_repacks_for_upload(const AVFilterContext* scale)
{
    const AVFilterLink& in = *scale->inputs[0];
    const AVFilterLink* link = scale->outputs[0];
    const AVPixFmtDescriptor& from = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(in.format));
    const AVPixFmtDescriptor& to = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(link->format));
    if (in.w != link->w || in.h != link->h || from.log2_chroma_w != to.log2_chroma_w ||
        from.log2_chroma_h != to.log2_chroma_h)
        return 0;
    while (link->format != AV_PIX_FMT_CUDA && link->dst->nb_outputs == 1)
        link = link->dst->outputs[0];
    return link->format == AV_PIX_FMT_CUDA && graph_has_cudavf_filter(*scale->graph);
}

// SPDX-License-Identifier: LGPL-2.1-or-later
// Adds a filter to a chain that the ffmpeg CLI is building.
#pragma once

#include "base/graph_walk.h"

namespace cudavf {

inline int append_filter(AVFilterContext** last, int* pad, const char* filter_name, const char* name,
                         const char* options)
{
    const AVFilter* definition = avfilter_get_by_name(filter_name);
    if (!definition) {
        av_log(*last, AV_LOG_ERROR, "These CUDA frames need %s=%s, which this build lacks.\n", filter_name,
               options);
        return AVERROR_FILTER_NOT_FOUND;
    }
    AVFilterContext* filter = nullptr;
    int result = avfilter_graph_create_filter(&filter, definition, name, options, nullptr, (*last)->graph);
    if (result >= 0)
        result = avfilter_link(*last, *pad, filter, 0);
    *last = filter;
    *pad = 0;
    return result;
}

} // namespace cudavf

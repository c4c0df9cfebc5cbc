// SPDX-License-Identifier: LGPL-2.1-or-later
// Distinguishes this project's filters from others. The ffmpeg CLI uses this too, so it keeps to the public
// API.
#pragma once

#include "generated/filters.h"
#include "graph_walk.h"

namespace cudavf {

inline bool is_cudavf_filter(const AVFilterContext* filter)
{
#define FILTER_NAME(filter) #filter,
    static constexpr std::string_view names[] = {FOR_EACH_CUDAVF_FILTER(FILTER_NAME)};
    return std::ranges::count(names, get_filter_name(*filter)) > 0;
}

inline bool graph_has_cudavf_filter(const AVFilterGraph& graph)
{
    return std::ranges::any_of(get_filters(graph), is_cudavf_filter);
}

// Whether the link ends at one of this project's filters that converts it to the format of its first input.
inline bool is_layer_input(const AVFilterLink& link)
{
    return link.dst->inputs[0] != &link && is_cudavf_filter(link.dst);
}

// This project's filters and FFmpeg's own.
inline bool is_cuda_filter(const AVFilterContext* filter)
{
    return get_filter_name(*filter).ends_with("_cuda") || get_filter_name(*filter).ends_with("_npp");
}

} // namespace cudavf

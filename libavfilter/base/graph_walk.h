// SPDX-License-Identifier: LGPL-2.1-or-later
// Inspects filter graphs. The ffmpeg CLI uses this too, so it keeps to the public API.
#pragma once

extern "C" {
#include "libavfilter/avfilter.h"
#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "libavutil/opt.h"
}

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>

namespace cudavf {

// Unoptimized, GCC 12's starts_with() needs libstdc++.
inline bool has_prefix(std::string_view text, std::string_view prefix)
{
    return text.rfind(prefix, 0) == 0;
}

inline std::string_view get_filter_name(const AVFilterContext& filter)
{
    return filter.filter->name;
}

inline std::span<AVFilterContext* const> get_filters(const AVFilterGraph& graph)
{
    return {graph.filters, graph.nb_filters};
}

inline std::span<AVFilterLink* const> get_inputs(const AVFilterContext& filter)
{
    return {filter.inputs, filter.nb_inputs};
}

inline std::span<AVFilterLink* const> get_outputs(const AVFilterContext& filter)
{
    return {filter.outputs, filter.nb_outputs};
}

inline bool is_cuda_device(const AVBufferRef* device)
{
    return device && reinterpret_cast<const AVHWDeviceContext*>(device->data)->type == AV_HWDEVICE_TYPE_CUDA;
}

inline bool is_cuda_upload(const AVFilterContext& filter)
{
    return get_filter_name(filter) == "hwupload_cuda" ||
           (get_filter_name(filter) == "hwupload" && is_cuda_device(filter.hw_device_ctx));
}

// False if the filter has no such option.
inline bool is_option_set(const AVFilterContext& filter, const char* option)
{
    return filter.filter->priv_class && av_opt_is_set_to_default_by_name(filter.priv, option, 0) == 0;
}

// 0 if the filter has no such option.
inline int get_integer_option(const AVFilterContext& filter, const char* option)
{
    int64_t value = 0;
    if (filter.filter->priv_class)
        av_opt_get_int(filter.priv, option, 0, &value);
    return static_cast<int>(value);
}

// Calls `visit` once for `first`, and for each filter that is fed by one for which it returned true, but
// not over a link that `is_skipped`.
template <class Visitor>
[[nodiscard]] int visit_downstream(const AVFilterContext& first, Visitor visit,
                                   bool (*is_skipped)(const AVFilterLink&) = nullptr)
{
    const std::unique_ptr<void, decltype(&av_free)> memory(av_calloc(first.graph->nb_filters, sizeof(void*)),
                                                           av_free);
    if (!memory)
        return AVERROR(ENOMEM);
    auto* const queue = static_cast<const AVFilterContext**>(memory.get());
    size_t count = 0;
    queue[count++] = &first;
    for (size_t i = 0; i < count; i++) {
        if (!visit(*queue[i]))
            continue;
        for (const AVFilterLink* link : get_outputs(*queue[i]))
            if (link && link->type == AVMEDIA_TYPE_VIDEO && !(is_skipped && is_skipped(*link)) &&
                std::count(queue, queue + count, link->dst) == 0)
                queue[count++] = link->dst;
    }
    return 0;
}

} // namespace cudavf

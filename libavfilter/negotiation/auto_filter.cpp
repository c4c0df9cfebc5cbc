// SPDX-License-Identifier: LGPL-2.1-or-later
#include "auto_filter.h"

#include "base/graph_walk.h"

#include <cstdio>

namespace cudavf {
namespace {

// In the ffmpeg CLI, an encoder's formats reach the graph as a format filter before the sink.
const AVFilterContext& find_consumer(const AVFilterLink& link)
{
    constexpr std::string_view transparent_filters[] = {"format", "noformat", "null", "trim"};
    const AVFilterContext* filter = link.dst;
    while (std::ranges::count(transparent_filters, get_filter_name(*filter)) > 0)
        filter = filter->outputs[0]->dst;
    return filter->nb_outputs == 0 ? *filter : *link.dst;
}

void log_insertion(const AVFilterContext& consumer, const AutoFilter& auto_filter, AVFilterContext& inserted)
{
    char cuda_name[64], advice[128] = "";
    std::snprintf(cuda_name, sizeof cuda_name, "%s_cuda", consumer.filter->name);
    if (get_filter_name(inserted) == "hwdownload" && avfilter_get_by_name(cuda_name))
        std::snprintf(advice, sizeof advice, " %s would keep them on the GPU.", cuda_name);
    av_log(&inserted, AV_LOG_INFO, "Inserted %s%s%s, because %s %s.%s\n", auto_filter.name,
           *auto_filter.options ? "=" : "", auto_filter.options, consumer.name, auto_filter.reason, advice);
}

} // namespace

Result<AVFilterContext*> insert_auto_filter(AVFilterLink& link, const AutoFilter& auto_filter,
                                            bool is_allowed)
{
    const AVFilterContext& consumer = find_consumer(link);
    const AVFilter* definition = avfilter_get_by_name(auto_filter.name);
    if (!is_allowed || !definition)
        return log_invalid_argument(link.dst, "%s %s, so it needs %s%s%s before it, and %s.\n", consumer.name,
                                    auto_filter.reason ? auto_filter.reason : "takes other frames",
                                    auto_filter.name, *auto_filter.options ? "=" : "", auto_filter.options,
                                    definition ? "automatic conversion is disabled"
                                               : "this build lacks that filter");

    AVFilterGraph* graph = link.dst->graph;
    char name[64];
    std::snprintf(name, sizeof name, "auto_%s_%u", auto_filter.name, graph->nb_filters);
    AVFilterContext* filter = avfilter_graph_alloc_filter(graph, definition, name);
    TRY(check_allocation(filter));
    TRY(av_buffer_replace(&filter->hw_device_ctx, auto_filter.device));
    TRY(avfilter_init_str(filter, auto_filter.options));
    TRY(avfilter_insert_filter(&link, filter, 0, 0));
    if (auto_filter.reason)
        log_insertion(consumer, auto_filter, *filter);
    return filter;
}

} // namespace cudavf

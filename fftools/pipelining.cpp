// SPDX-License-Identifier: LGPL-2.1-or-later
// Lets filters hold frames whose results are pending, for as long as more input is about to come.
#include "base/filter_registry.h"
#include "ffmpeg_hooks.h"
#include "filter/pipeline_commands.h"

#include <utility>

using namespace cudavf;

namespace {

// Returns AVERROR(ENOSYS) unless the filter has a pipeline.
int send_command(AVFilterContext* filter, const char* name)
{
    const bool has_option =
        filter->filter->priv_class && av_opt_find(filter->priv, "async_depth", nullptr, 0, 0);
    if (!has_option || !(is_cudavf_filter(filter) || get_filter_name(*filter) == "hwdownload"))
        return AVERROR(ENOSYS);
    return avfilter_process_command(filter, name, "", nullptr, 0, 0);
}

} // namespace

int64_t cuda_start_pipelining(AVFilterGraph* graph)
{
    bool has_pipeline = false;
    for (AVFilterContext* filter : get_filters(*graph))
        has_pipeline |= send_command(filter, pipeline_command) > 0;
    return has_pipeline ? max_pipelined_interval_microseconds : 0;
}

int cuda_drain_graph(AVFilterGraph* graph)
{
    // The frames of one filter may then be pending in another.
    for (bool has_drained = true; std::exchange(has_drained, false);) {
        for (AVFilterContext* filter : get_filters(*graph)) {
            const int result = send_command(filter, drain_command);
            if (result < 0 && result != AVERROR(ENOSYS))
                return result;
            has_drained |= result > 0;
        }
    }
    return 0;
}

int cuda_flush_graph(AVFilterGraph* graph)
{
    int result = 1;
    while (result > 0 && (result = cuda_drain_graph(graph)) >= 0)
        result = avfilter_cuda_flush_overlays(graph);
    return result;
}

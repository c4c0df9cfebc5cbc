// SPDX-License-Identifier: LGPL-2.1-or-later
#include "graph.h"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace support {
namespace {

int describe(AVFilterContext* source, const AVFrame& like)
{
    const std::unique_ptr<AVBufferSrcParameters, decltype(&av_free)> parameters(
        av_buffersrc_parameters_alloc(), av_free);
    if (!parameters)
        return AVERROR(ENOMEM);
    parameters->format = like.format;
    parameters->width = like.width;
    parameters->height = like.height;
    parameters->time_base = {1, 25};
    parameters->sample_aspect_ratio = like.sample_aspect_ratio;
    parameters->color_space = like.colorspace;
    parameters->color_range = like.color_range;
    parameters->hw_frames_ctx = like.hw_frames_ctx;
    const int result = av_buffersrc_parameters_set(source, parameters.get());
    return result < 0 ? result : avfilter_init_dict(source, nullptr);
}

} // namespace

int Graph::parse(const std::string& description, const AVFrame& like, int threads)
{
    graph_.reset(avfilter_graph_alloc(), [](AVFilterGraph* graph) { avfilter_graph_free(&graph); });
    if (!graph_)
        return AVERROR(ENOMEM);
    graph_->nb_threads = threads;
    source_ = avfilter_graph_alloc_filter(graph_.get(), avfilter_get_by_name("buffer"), "in");
    if (!source_)
        return AVERROR(ENOMEM);

    AVFilterInOut* first = nullptr;
    AVFilterInOut* last = nullptr;
    int result = describe(source_, like);
    if (result >= 0)
        result = avfilter_graph_parse2(graph_.get(), description.c_str(), &first, &last);
    if (result >= 0)
        result = avfilter_graph_create_filter(&sink_, avfilter_get_by_name("buffersink"), "out", nullptr,
                                              nullptr, graph_.get());
    if (result >= 0)
        result = avfilter_link(source_, 0, first->filter_ctx, first->pad_idx);
    if (result >= 0)
        result = avfilter_link(last->filter_ctx, last->pad_idx, sink_, 0);
    avfilter_inout_free(&first);
    avfilter_inout_free(&last);
    return result;
}

int Graph::try_filter(const Frame& in, Frame& out)
{
    out = adopt_pointer(av_frame_alloc());
    const int result = out ? av_buffersrc_write_frame(source_, in.get()) : AVERROR(ENOMEM);
    return result < 0 ? result : av_buffersink_get_frame(sink_, out.get());
}

Graph::Graph(const std::string& description, const std::vector<Frame>& like)
{
    require_success(parse(description, *like[0]));
    for (unsigned i = 1; i < like.size(); i++) {
        AVFilterContext* source =
            avfilter_graph_alloc_filter(graph_.get(), avfilter_get_by_name("buffer"), "in");
        require_success(describe(source, *like[i]));
        require_success(avfilter_link(source, 0, source_->outputs[0]->dst, i));
        later_sources_.push_back(source);
    }
    require_success(configure());
}

Frame Graph::filter_inputs(const std::vector<Frame>& frames)
{
    for (size_t i = 0; i < frames.size(); i++) {
        frames[i]->pts = 0;
        if (i > 0)
            require_success(av_buffersrc_write_frame(later_sources_[i - 1], frames[i].get()));
    }
    return filter(frames[0]);
}

Frame Graph::filter(const Frame& in)
{
    Frame out;
    require_success(try_filter(in, out));
    return out;
}

int Graph::command(const std::string& name, const std::string& value)
{
    return avfilter_graph_send_command(graph_.get(), "all", name.c_str(), value.c_str(), nullptr, 0,
                                       AVFILTER_CMD_FLAG_ONE);
}

AVHWFramesContext& Graph::output_pool() const
{
    return *reinterpret_cast<AVHWFramesContext*>(av_buffersink_get_hw_frames_ctx(sink_)->data);
}

} // namespace support

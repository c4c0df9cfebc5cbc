// SPDX-License-Identifier: LGPL-2.1-or-later
// A filter graph with one output, driven through the public API.
#pragma once

#include "gpu.h"

extern "C" {
#include <libavfilter/avfilter.h>
}

namespace support {

class Graph {
public:
    // These two do not throw, so that a test can make any of their steps fail.
    int parse(const std::string& description, const AVFrame& like, int threads = 0);
    int configure() { return avfilter_graph_config(graph_.get(), nullptr); }

    Graph() = default;
    Graph(const std::string& description, const Frame& like, int threads = 0)
    {
        require_success(parse(description, *like, threads));
        require_success(configure());
    }

    // For a description whose first filter has several inputs.
    Graph(const std::string& description, const std::vector<Frame>& like);
    Frame filter_inputs(const std::vector<Frame>& frames);

    // The frame that comes out for this one.
    int try_filter(const Frame& in, Frame& out);
    Frame filter(const Frame& in);

    int command(const std::string& name, const std::string& value);

    AVFilterContext* sink() const { return sink_; }
    AVHWFramesContext& output_pool() const;

private:
    std::shared_ptr<AVFilterGraph> graph_;
    AVFilterContext* source_ = nullptr;
    std::vector<AVFilterContext*> later_sources_;
    AVFilterContext* sink_ = nullptr;
};

// Through a graph of its own.
inline Image apply_filters(const std::string& description, const Frame& in)
{
    return download(Graph(description, in).filter(in));
}

} // namespace support

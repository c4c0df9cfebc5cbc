// SPDX-License-Identifier: LGPL-2.1-or-later
// The filter behind convert_cuda and tonemap_cuda, which differ only in their options.
#pragma once

#include "compose/compositor.h"
#include "format_selector.h"

namespace cudavf {

struct ConvertOptions {
    const AVClass* av_class;
    ConversionOptions conversion;
    ToneMapOptions tone_map;
    int applies_dolby_vision;
};

class ConvertFilter {
public:
    using Options = ConvertOptions;

    ConvertFilter(FilterContext& context, const Options& options, bool applies_dolby_vision = true)
        : options_(options), context_(context), formats_(context, options.conversion),
          compositor_(context.get_kernels()), applies_dolby_vision_(applies_dolby_vision)
    {
    }

    static Status query_color_formats(const Options& options, AVFilterFormatsConfig& output)
    {
        return FormatSelector::query_color_formats(options.conversion, output);
    }

    Status config_output();
    Result<FramePtr> filter_frame(FramePtr in);

private:
    const Options& options_;
    FilterContext& context_;
    FormatSelector formats_;
    Compositor compositor_;
    bool applies_dolby_vision_;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "format_prediction.h"

#include "base/filter_registry.h"
#include "base/pixel_format.h"
#include "filter/readable_formats.h"
#include "format_list.h"

namespace cudavf {
namespace {

// Null unless the filter is a buffer source of hardware frames. It has no getter, so it configures a
// temporary link.
Result<UniquePtr<AVBufferRef>> get_source_frames_context(AVFilterContext& filter)
{
    if (get_filter_name(filter) != "buffer")
        return nullptr;
    FilterLink link{};
    link.pub.src = &filter;
    link.pub.type = AVMEDIA_TYPE_VIDEO;
    const Status status = filter.output_pads[0].config_props(&link.pub);
    UniquePtr<AVBufferRef> frames(link.hw_frames_ctx);
    free_side_data(link.pub);
    TRY(status);
    return frames;
}

AVPixelFormat get_format_option(const AVFilterContext& filter)
{
    AVPixelFormat format = AV_PIX_FMT_NONE;
    const AVOption* option =
        filter.filter->priv_class ? av_opt_find(filter.priv, "format", nullptr, 0, 0) : nullptr;
    if (is_cuda_filter(&filter) && option && option->type == AV_OPT_TYPE_PIXEL_FMT)
        av_opt_get_pixel_fmt(filter.priv, "format", 0, &format);
    return remove_range_alias(format);
}

// The input whose frames an output carries.
const AVFilterLink* find_source_link(const AVFilterLink& output)
{
    const AVFilterContext& filter = *output.src;
    const size_t index = get_filter_name(filter) == "concat" ? output.srcpad - filter.output_pads : 0;
    return index < filter.nb_inputs && filter.inputs[index]->type == AVMEDIA_TYPE_VIDEO ? filter.inputs[index]
                                                                                        : nullptr;
}

// `max_depth` ends the recursion in a graph that has a cycle.
// NOLINTNEXTLINE(misc-no-recursion)
Result<AVPixelFormat> predict_format(const AVFilterLink& link, unsigned max_depth)
{
    const AVFilterFormats* candidates = link.incfg.formats; // null once the format has been picked
    const int format = candidates ? candidates->formats[0] : link.format;
    if (format < 0 || max_depth == 0)
        return AV_PIX_FMT_NONE;
    const bool is_software = is_software_format(format);
    if (is_software && (!candidates || candidates->nb_formats == 1))
        return static_cast<AVPixelFormat>(format);
    if (const UniquePtr<AVBufferRef> frames = TRY_VALUE(get_source_frames_context(*link.src)))
        return get_frames_context(*frames).sw_format;
    if (const AVPixelFormat requested = get_format_option(*link.src); requested != AV_PIX_FMT_NONE)
        return requested;

    const AVFilterLink* input = find_source_link(link);
    if (!input)
        return is_software ? static_cast<AVPixelFormat>(format) : AV_PIX_FMT_NONE;
    const AVPixelFormat upstream = TRY_VALUE(predict_format(*input, max_depth - 1));
    if (upstream == AV_PIX_FMT_NONE)
        return upstream;
    return is_software ? find_best_format(*candidates, upstream) : get_readable_format(*link.src, upstream);
}

} // namespace

Result<AVPixelFormat> predict_sample_format(const AVFilterLink& link)
{
    return predict_format(link, link.src->graph->nb_filters);
}

Status pick_download_format(const AVFilterContext& download, const AVFilterFormats& accepted)
{
    const AVPixelFormat format = TRY_VALUE(predict_sample_format(*download.inputs[0]));
    if (format != AV_PIX_FMT_NONE)
        keep_only_value(*download.outputs[0]->incfg.formats, find_best_format(accepted, format));
    return {};
}

Result<UniquePtr<AVBufferRef>> find_cuda_device(const AVFilterGraph& graph)
{
    UniquePtr<AVBufferRef> source_frames;
    const AVBufferRef* device = nullptr;
    for (AVFilterContext* filter : get_filters(graph)) {
        source_frames = TRY_VALUE(get_source_frames_context(*filter));
        if (source_frames && is_cuda_device(get_frames_context(*source_frames).device_ref)) {
            device = get_frames_context(*source_frames).device_ref;
            break;
        }
        if (!device && is_cuda_device(filter->hw_device_ctx))
            device = filter->hw_device_ctx;
    }
    AVBufferRef* reference = nullptr;
    TRY(av_buffer_replace(&reference, device));
    return UniquePtr<AVBufferRef>(reference);
}

} // namespace cudavf

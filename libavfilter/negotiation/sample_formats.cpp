// SPDX-License-Identifier: LGPL-2.1-or-later
// Once format lists are merged: picks the formats of downloads, and converts CUDA frames whose sw_format is
// not the one that their consumer needs.
#include "auto_filter.h"
#include "filter/readable_formats.h"
#include "format_list.h"
#include "format_prediction.h"
#include "hooks/avfilter_hooks.h"

#include <cstdio>

using namespace cudavf;

namespace {

bool can_convert_on_gpu(AVPixelFormat src, AVPixelFormat dst)
{
    return avfilter_get_by_name("convert_cuda") && PixelFormatInfo(src).is_supported() &&
           PixelFormatInfo(dst).is_supported();
}

// For a `dst` that only swscale can make. It would not tone map, so the GPU reduces the depth or makes RGB.
AVPixelFormat get_nearest_gpu_format(AVPixelFormat src, AVPixelFormat dst)
{
    const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(dst);
    const bool is_deep = descriptor.comp[0].depth > 8;
    if (remove_range_alias(dst) != dst)
        return remove_range_alias(dst);
    if (PixelFormatInfo(src).encoding.depth == 8)
        return src;
    if (descriptor.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL))
        return is_deep ? AV_PIX_FMT_GBRAP16 : AV_PIX_FMT_RGBA;
    return is_deep ? src : AV_PIX_FMT_YUVA444P;
}

// Formats have been picked, so the new link is set here and not negotiated. It keeps the properties of
// `link`.
Status insert_after_negotiation(AVFilterLink& link, const AutoFilter& auto_filter, bool is_allowed)
{
    AVFilterLink& output = *TRY_VALUE(insert_auto_filter(link, auto_filter, is_allowed))->outputs[0];
    output.format = link.format;
    output.colorspace = link.colorspace;
    output.color_range = link.color_range;
    copy_alpha_mode(link, output);
    return {};
}

Status insert_gpu_conversion(AVFilterLink& link, AVPixelFormat format, bool is_allowed)
{
    // A conversion that was inserted for the matrix or range does both, with one rounding.
    if (link.src->name && has_prefix(link.src->name, "auto_convert_cuda") &&
        !is_option_set(*link.src, "format"))
        return av_opt_set_pixel_fmt(link.src->priv, "format", format, 0);
    char options[64];
    std::snprintf(options, sizeof options, "format=%s", av_get_pix_fmt_name(format));
    return insert_after_negotiation(link, {"convert_cuda", "takes another pixel format", options},
                                    is_allowed);
}

Status convert_for_download(AVFilterContext& download, bool is_allowed)
{
    AVFilterLink &input = *download.inputs[0], &output = *download.outputs[0];
    AVPixelFormat src = TRY_VALUE(predict_sample_format(input));
    const auto dst = static_cast<AVPixelFormat>(output.format);
    if (src == AV_PIX_FMT_NONE || src == dst)
        return {};
    if (can_convert_on_gpu(src, dst))
        return insert_gpu_conversion(input, dst, is_allowed);
    if (const AVPixelFormat nearest = get_nearest_gpu_format(src, dst);
        nearest != src && can_convert_on_gpu(src, nearest)) {
        TRY(insert_gpu_conversion(input, nearest, is_allowed));
        src = nearest;
    }

    TRY(insert_after_negotiation(output, {"scale", "takes a pixel format that CUDA frames cannot have"},
                                 is_allowed));
    output.format = src;
    output.colorspace = input.colorspace;
    output.color_range = input.color_range;
    return {};
}

Status convert_for_cuda_filter(AVFilterContext& filter, bool is_allowed)
{
    for (AVFilterLink* link : get_inputs(filter)) {
        const AVPixelFormat src =
            link->format == AV_PIX_FMT_CUDA ? TRY_VALUE(predict_sample_format(*link)) : AV_PIX_FMT_NONE;
        if (src != AV_PIX_FMT_NONE && get_readable_format(filter, src) != src)
            TRY(insert_gpu_conversion(*link, get_readable_format(filter, src), is_allowed));
    }
    return {};
}

// Each later segment is converted to the format of the first.
Status convert_for_concat(AVFilterContext& concat, bool is_allowed)
{
    for (unsigned i = concat.nb_outputs; i < concat.nb_inputs; i++) {
        AVFilterLink& link = *concat.inputs[i];
        if (link.type != AVMEDIA_TYPE_VIDEO || link.format != AV_PIX_FMT_CUDA)
            continue;
        const AVPixelFormat src = TRY_VALUE(predict_sample_format(link));
        const AVPixelFormat dst = TRY_VALUE(predict_sample_format(*concat.inputs[i % concat.nb_outputs]));
        if (src != dst && src != AV_PIX_FMT_NONE && dst != AV_PIX_FMT_NONE)
            TRY(insert_gpu_conversion(link, dst, is_allowed));
    }
    // Links do not say whether frames are HDR. In any other matrix, the conversions above have made SDR of
    // them.
    for (AVFilterLink* link : get_outputs(concat))
        if (link->type == AVMEDIA_TYPE_VIDEO && link->format == AV_PIX_FMT_CUDA &&
            link->colorspace == AVCOL_SPC_BT2020_NCL && is_allowed && avfilter_get_by_name("convert_cuda"))
            TRY(insert_after_negotiation(
                *link, {"convert_cuda", "takes one transfer function", "out_transfer=first"}, true));
    return {};
}

// The nearest link for which `matches`, from this one upstream along first inputs. Null if there is none.
template <class Predicate>
const AVFilterLink* find_upstream(const AVFilterLink* link, Predicate matches)
{
    for (unsigned count = link->src->graph->nb_filters; count > 0 && link->type == AVMEDIA_TYPE_VIDEO;
         count--) {
        if (matches(*link))
            return link;
        if (link->src->nb_inputs == 0)
            break;
        link = link->src->inputs[0];
    }
    return nullptr;
}

// libavfilter narrows an output to the value of any input that has only one. The output of a compositing
// filter shares its list with the first input, so a layer's colors would be imposed on that.
void keep_upstream_value(const AVFilterLink& main, AVFilterFormats* AVFilterFormatsConfig::* member)
{
    const AVFilterLink* source = find_upstream(&main, [&](const AVFilterLink& link) {
        return (link.incfg.*member)->nb_formats == 1 || link.src->nb_inputs == 0;
    });
    AVFilterFormats& list = *(main.incfg.*member);
    const int value = source ? (source->incfg.*member)->formats[0] : -1;
    keep_only_value(list, has_value(list, value) ? value : list.formats[0]);
}

// Left to itself, a scale filter would make an untagged BT.601 layer of RGB, which is ambiguous at HD sizes.
void prefer_main_matrix(const AVFilterLink& layer)
{
    const auto is_rgb = [](const AVFilterLink& link) {
        const int format = link.incfg.formats->formats[0];
        return link.incfg.formats->nb_formats == 1 && is_software_format(format) &&
               !is_yuv(static_cast<AVPixelFormat>(format));
    };
    const int matrix = layer.dst->inputs[0]->incfg.color_spaces->formats[0];
    if (matrix != AVCOL_SPC_RGB && has_value(*layer.incfg.color_spaces, matrix) &&
        find_upstream(&layer, is_rgb))
        keep_only_value(*layer.incfg.color_spaces, matrix);
}

} // namespace

int ff_cuda_narrow_format_lists(AVFilterGraph* graph)
{
    for (const AVFilterContext* filter : get_filters(*graph)) {
        if (filter->nb_inputs > 1 && is_cudavf_filter(filter)) {
            keep_upstream_value(*filter->inputs[0], &AVFilterFormatsConfig::color_spaces);
            keep_upstream_value(*filter->inputs[0], &AVFilterFormatsConfig::color_ranges);
            for (const AVFilterLink* layer : get_inputs(*filter).subspan(1))
                prefer_main_matrix(*layer);
        }
        if (get_filter_name(*filter) == "hwdownload" && is_cuda_only(*filter->inputs[0]->incfg.formats))
            TRY(pick_download_format(*filter, *filter->outputs[0]->incfg.formats));
    }
    return 0;
}

int ff_cuda_insert_conversions(AVFilterGraph* graph, int is_allowed)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) { // an insertion reallocates the array
        AVFilterContext& filter = *graph->filters[i];
        if (get_filter_name(filter) == "hwdownload" && filter.inputs[0]->format == AV_PIX_FMT_CUDA)
            TRY(convert_for_download(filter, is_allowed));
        if (is_cuda_filter(&filter))
            TRY(convert_for_cuda_filter(filter, is_allowed));
        if (get_filter_name(filter) == "concat")
            TRY(convert_for_concat(filter, is_allowed));
    }
    return 0;
}

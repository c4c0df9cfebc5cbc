// SPDX-License-Identifier: LGPL-2.1-or-later
#include "link_colors.h"

#include "base/filter_registry.h"

namespace cudavf {
namespace {

bool chooses_output_matrix(const AVFilterContext& filter)
{
    const auto is_set = [&](const char* option) { return is_option_set(filter, option); };
    return std::ranges::any_of(std::array{"out_color_matrix", "colorspace", "space", "matrix"}, is_set) ||
           (is_cudavf_filter(&filter) && (is_set("format") || is_set("in_color_matrix")));
}

bool constrains_input_matrix(const AVFilterContext& filter)
{
    return (std::ranges::count(get_inputs(filter), AVMEDIA_TYPE_VIDEO, &AVFilterLink::type) > 1 &&
            !is_cudavf_filter(&filter)) ||
           is_option_set(filter, "color_spaces") || is_option_set(filter, "colorspaces");
}

} // namespace

Result<bool> is_matrix_constrained(const AVFilterLink& link)
{
    bool is_constrained = false;
    if (is_layer_input(link))
        return false;
    TRY(visit_downstream(
        *link.dst,
        [&](const AVFilterContext& filter) {
            is_constrained |= constrains_input_matrix(filter);
            return !chooses_output_matrix(filter);
        },
        is_layer_input));
    return is_constrained;
}

Status propagate_colors(AVFilterLink& link, const ColorRepr& colors, AVColorSpace yuv_matrix)
{
    const ColorRepr negotiated = ColorRepr::from_link(link);
    link.colorspace = colors.matrix;
    link.color_range = colors.range;
    if (is_layer_input(link) || TRY_VALUE(is_matrix_constrained(link)))
        return {};

    const auto update_link = [&](AVFilterLink& next) {
        const bool is_cuda = next.format == AV_PIX_FMT_CUDA;
        if (next.type != AVMEDIA_TYPE_VIDEO || (!is_cuda && !is_yuv(static_cast<AVPixelFormat>(next.format))))
            return;
        // An upload takes its properties from the software link before it.
        const AVFilterLink& previous = *next.src->inputs[0];
        if (next.colorspace == negotiated.matrix)
            next.colorspace = is_cuda ? previous.colorspace : yuv_matrix;
        if (next.color_range == negotiated.range && (is_cuda || colors.range == AVCOL_RANGE_MPEG))
            next.color_range = is_cuda ? previous.color_range : colors.range;
    };
    return visit_downstream(
        *link.dst,
        [&](const AVFilterContext& filter) {
            if (chooses_output_matrix(filter))
                return false;
            for (AVFilterLink* output : get_outputs(filter))
                update_link(*output);
            return true;
        },
        is_layer_input);
}

} // namespace cudavf

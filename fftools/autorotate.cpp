// SPDX-License-Identifier: LGPL-2.1-or-later
// Decides what becomes of the display matrix of CUDA frames, so that a clip is autorotated exactly once.
#include "append_filter.h"
#include "base/filter_registry.h"
#include "base/orientation.h"
#include "ffmpeg_hooks.h"

#include <cstdio>

using namespace cudavf;

namespace {

enum class MatrixAction { keep, remove, apply };

// What one of FFmpeg's own filters does to the orientation; nothing for the other filters.
std::optional<Orientation> get_filter_orientation(const AVFilterContext& filter)
{
    const std::string_view name = get_filter_name(filter);
    if (has_prefix(name, "transpose")) {
        const size_t count = name == "transpose" ? 4 : std::size(transpose_dirs);
        return transpose_dirs[get_integer_option(filter, "dir") % count].orientation;
    }
    const TransposeDir* flip = std::ranges::find(transpose_dirs, name, &TransposeDir::name);
    return flip == std::end(transpose_dirs) ? std::nullopt : std::optional(flip->orientation);
}

// Of the consecutive filters from this one on. A rotation by 180 degrees takes two.
Orientation get_chain_orientation(const AVFilterContext* filter)
{
    Orientation result{};
    for (unsigned count = filter->graph->nb_filters; count > 0; count--) {
        const std::optional<Orientation> step = get_filter_orientation(*filter);
        result = result.compose_with(step.value_or(Orientation{}));
        if (!step || !filter->outputs[0])
            break;
        filter = filter->outputs[0]->dst;
    }
    return result;
}

// What the filters downstream of an input do.
struct ChainSummary {
    bool has_cudavf_filter = false;
    bool applies_matrix = false;
    bool rotates = false;
    bool scales_on_gpu = false;
    bool downloads = false;
    bool depends_on_orientation = false;

    void add_filter(const AVFilterContext& filter, const std::optional<Orientation>& orientation)
    {
        const std::string_view name = get_filter_name(filter);
        has_cudavf_filter |= is_cudavf_filter(&filter);
        applies_matrix |= orientation != Orientation{} && orientation == get_chain_orientation(&filter);
        rotates |= name == "rotate" || get_filter_orientation(filter).value_or(Orientation{}).transposes;
        scales_on_gpu |= is_cuda_filter(&filter) && has_prefix(name, "scale");
        downloads |= name == "hwdownload";
        depends_on_orientation |= !(filter.filter->flags & AVFILTER_FLAG_METADATA_ONLY) &&
                                  !has_prefix(name, "hw") &&
                                  (!is_cuda_filter(&filter) || filter.nb_inputs > 1);
    }
};

MatrixAction choose_matrix_action(const AVFilterContext& first, const int32_t* matrix, bool has_output_size)
{
    const std::optional<Orientation> orientation = Orientation::from_display_matrix(matrix);
    ChainSummary chain;
    const int result = visit_downstream(first, [&](const AVFilterContext& filter) {
        chain.add_filter(filter, orientation);
        return true;
    });
    if (chain.applies_matrix || (chain.rotates && !chain.has_cudavf_filter))
        return MatrixAction::remove;
    if (chain.has_cudavf_filter || result < 0)
        return MatrixAction::apply;
    // Commands for FFmpeg's own CUDA scalers name sizes of the stored image.
    const bool needs_rotation =
        has_output_size || chain.depends_on_orientation || (chain.downloads && !chain.scales_on_gpu);
    return needs_rotation && orientation ? MatrixAction::apply : MatrixAction::keep;
}

} // namespace

int cuda_consumes_display_matrix(const AVFilterContext* first, const int32_t* matrix, int has_output_size)
{
    return choose_matrix_action(*first, matrix, has_output_size) != MatrixAction::keep;
}

int cuda_autorotate(AVFilterContext** last, int* pad, const AVFilterContext* first, const int32_t* matrix,
                    int has_output_size)
{
    const MatrixAction action = choose_matrix_action(*first, matrix, has_output_size);
    if (action != MatrixAction::apply)
        return action == MatrixAction::remove;
    const std::optional<Orientation> orientation = Orientation::from_display_matrix(matrix);
    if (!orientation) {
        av_log(*last, AV_LOG_ERROR,
               "CUDA frames can be rotated only by multiples of 90 degrees, not by %.0f degrees. Add "
               "-noautorotate, or decode without -hwaccel_output_format cuda.\n",
               av_display_rotation_get(matrix));
        return AVERROR(ENOSYS);
    }
    const TransposeDir* direction =
        std::ranges::find(transpose_dirs, *orientation, &TransposeDir::orientation);
    if (direction == std::end(transpose_dirs))
        return 1;
    char options[64];
    std::snprintf(options, sizeof options, "transpose=%s:eval=frame", direction->name);
    const int result = append_filter(last, pad, "pad_cuda", "autorotate_cuda", options);
    return result < 0 ? result : 1;
}

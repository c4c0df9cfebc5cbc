// SPDX-License-Identifier: LGPL-2.1-or-later
#include "row_column_stats.h"

#include "kernels/cropdetect/sample_colors_params.h"

namespace cudavf {
namespace {

using KernelKey = std::pair<ReductionInput, int>; // and the bytes of a pixel

#define LIST_VARIANT(name, family, input, pixel_bytes) {{ReductionInput::input, pixel_bytes}, PTX(name)},
constexpr Variant<KernelKey> variants[] = {FOR_EACH_VARIANT_OF_lines(LIST_VARIANT)};

constexpr bool has_columns(Side side)
{
    return side == left_side || side == right_side;
}

} // namespace

Status RowColumnStats::launch_reduction(const ImageView& image, const Rect& rect, ReductionInput input,
                                        uint32_t threshold, LineSums* columns, LineSums* rows)
{
    constexpr int tile_bytes = 32 * vector_bytes, tile_rows = tuning::line_warps * tuning::line_strip_rows;
    const int pixel_bytes = image.pixel_format.planes[0].pixel_bytes;
    const Plane src = get_subplane(image.planes[0], pixel_bytes, rect);
    LineStatsParams params{
        src, image.pixel_format.encoding, threshold, divide_ceil(src.width, tile_bytes), rows, columns};
    const unsigned blocks = params.tile_count_x * divide_ceil(rect.height, tile_rows);

    return kernels_.launch_kernel(find_variant<KernelKey>(variants, {input, pixel_bytes}), blocks, params,
                                  tuning::line_threads);
}

Status RowColumnStats::submit_image(const ImageView& image, bool holds_rgb)
{
    submissions_.get_back() = {image, holds_rgb};
    LineSums* sums = TRY_VALUE(sums_.reset_results(image.size.width + image.size.height));
    TRY(launch_reduction(image, make_rect(image.size), ReductionInput::level, 0, sums,
                         sums + image.size.width));
    sums_.submit_results();
    return {};
}

LineProfile RowColumnStats::get_profile(Side side) const
{
    const auto [width, height] = get_image().size;
    if (has_columns(side))
        return {sums_.get_results().first(width), side, height, get_image().pixel_format};
    return {sums_.get_results().last(height), side, width, get_image().pixel_format};
}

Status RowColumnStats::sample_colors(const std::array<SideQuery, 4>& queries, LineSums* sums)
{
    const auto [width, height] = get_image().size;
    const PixelFormatInfo& pixel_format = get_image().pixel_format;
    SampleColorsParams params{{}, pixel_format.encoding, sums};
    for (const Side side : all_sides) {
        const int count = queries[side].color_line_count;
        const Rect areas[] = {{0, 0, count, height},
                              {0, 0, width, count},
                              {width - count, 0, count, height},
                              {0, height - count, width, count}};
        const ImageView border = get_image().get_subview(areas[side]);
        for (int c = 0; c < 3 && count > 0; c++) {
            const AVComponentDescriptor& component = pixel_format.descriptor->comp[c];
            const Plane& plane = border.planes[component.plane];
            params.areas[3 * side + c] = {plane.data + component.offset, plane.pitch, component.step,
                                          plane.width / component.step, plane.height};
        }
    }
    return kernels_.launch_kernel(PTX(sample_colors), color_area_count, params);
}

double RowColumnStats::get_saturation(std::span<const LineSums> component_sums) const
{
    double means[3];
    for (int c = 0; c < 3; c++)
        means[c] = std::ldexp(static_cast<double>(component_sums[c].sum) / color_sample_count,
                              8 - get_image().pixel_format.encoding.depth);
    if (submissions_.get_front().holds_rgb)
        return (std::ranges::max(means) - std::ranges::min(means)) / 2;
    return std::max(std::abs(means[1] - 128), std::abs(means[2] - 128));
}

Result<std::array<SideResult, 4>> RowColumnStats::query_sides(const std::array<SideQuery, 4>& queries)
{
    std::array<SideResult, 4> results{};
    if (std::ranges::none_of(queries, [](const SideQuery& query) { return query.threshold.has_value(); }))
        return results;
    const auto [width, height] = get_image().size;
    LineSums* sums =
        TRY_VALUE(counts_.reset_results(queries.size() + color_area_count + std::max(width, height)));
    TRY(sample_colors(queries, sums + queries.size()));
    LineSums* const crossing = sums + queries.size() + color_area_count;
    for (const Side side : all_sides) {
        const std::optional<ThresholdQuery>& query = queries[side].threshold;
        if (!query)
            continue;
        const LineProfile profile = get_profile(side);
        const int index = side >= right_side ? profile.get_line_count() - 1 - query->line : query->line;
        const uint32_t threshold = profile.to_stored_threshold(query->level);
        TRY(has_columns(side) ? launch_reduction(get_image(), {index, 0, 1, height}, ReductionInput::brighter,
                                                 threshold, sums + side, crossing)
                              : launch_reduction(get_image(), {0, index, width, 1}, ReductionInput::brighter,
                                                 threshold, crossing, sums + side));
    }
    counts_.submit_results();
    TRY(query_queue_.wait_for_front());
    for (const Side side : all_sides)
        results[side] = {static_cast<int>(counts_.get_results()[side].sum),
                         get_saturation(counts_.get_results().subspan(queries.size() + 3 * side, 3))};
    return results;
}

} // namespace cudavf

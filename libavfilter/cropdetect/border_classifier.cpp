// SPDX-License-Identifier: LGPL-2.1-or-later
#include "border_classifier.h"

#include <algorithm>

namespace cudavf {
namespace {

// Of the line beyond a step, this fraction must be brighter than the border. Text has too many gaps. Less
// will do where two steps mirror each other and the image reaches both other sides, as a night scene does.
constexpr double min_coverage = 0.75, min_symmetric_coverage = 0.25;

// An image with borders on all sides is at least this fraction of the frame each way. A block of text
// can be as large, so one edge each way must be nearly whole.
constexpr double min_window_fraction = 0.4, min_window_coverage = 0.9;

// The outermost line of a night scene can be flat, but it is this much brighter than the borders beside it.
constexpr double min_brightness_excess = 0.3;

// A border is gray within this many chroma code values. Tape tints it, and chroma bleeds into a thin one.
constexpr double clean_saturation = 3, noisy_saturation = 8, bleeding_saturation_lines = 64;

// A thicker border than this fraction of the frame needs a second one across from it.
constexpr double max_thin_fraction = 0.05;

// The ratio of the two thicknesses. Only black borders, on the 8-bit scale, may be off center.
constexpr double max_imbalance = 1.5, max_black_imbalance = 3.5, max_black_level = 20;

// Of the image between thick borders, either way.
constexpr double max_aspect_ratio = 3;

// How far a step runs.
struct EdgeCoverage {
    double of_frame = 0;
    double of_window = 0; // between the candidates at its ends, if they leave room for an image
    bool has_content_at_both_ends = false;
};

// The step covers `covered` pixels of a line of `length`.
EdgeCoverage compute_coverage(const BorderCandidates& candidates, Side side, int covered, double length)
{
    const BorderCandidate &candidate = candidates[side], &before = candidates[(side + 3) % 4],
                          &after = candidates[(side + 1) % 4];
    const auto is_content = [&](const BorderCandidate& end) {
        return end.thickness <= edge_tolerance ||
               (!end.step && end.stats.level >= candidate.stats.level + min_brightness_excess);
    };
    const double window = length - before.thickness - after.thickness;
    if (!candidate.step)
        return {};
    return {covered / length, covered / (window >= min_window_fraction * length ? window : length),
            is_content(before) && is_content(after)};
}

// Borders come in pairs, so a candidate needs no edge of its own if it looks like the border across from it.
// It is as thick, or a caption cuts it short.
bool matches_border(const BorderCandidate& candidate, const BorderCandidate& border)
{
    if (candidate.thickness > border.thickness + edge_tolerance ||
        std::abs(candidate.stats.level - border.stats.level) > border.stats.drift)
        return false;
    return candidate.thickness + edge_tolerance >= border.thickness || candidate.ends_at_caption;
}

bool is_black(const BorderCandidate& candidate)
{
    return candidate.stats.level <= max_black_level;
}

bool is_gray(const BorderCandidate& candidate, double saturation)
{
    return saturation <= (candidate.is_clean() ? clean_saturation : noisy_saturation) +
                             bleeding_saturation_lines / std::max(candidate.thickness, 1);
}

// Keeps the flat areas of slides, cartoons and screen recordings, which are not shaped like borders.
void reject_implausible_borders(Size size, const BorderCandidates& candidates,
                                const std::array<bool, 4>& has_edge, Margins& borders)
{
    const auto is_thick = [&](Side side) {
        return borders[side] >
               std::max<double>(max_thin_fraction * (side % 2 ? size.height : size.width), edge_tolerance);
    };
    const auto reject_thick = [&](Side side) { borders[side] = is_thick(side) ? 0 : borders[side]; };

    Margins original = borders; // before any captions were drawn into a border
    for (const Side side : all_sides) {
        const Side other = get_opposite(side);
        const bool are_black = is_black(candidates[side]) && is_black(candidates[other]);
        if (are_black && borders[other] && !has_edge[other])
            original[other] = std::max(original[other], borders[side]);
        else if (borders[side] >
                 (are_black ? max_black_imbalance : max_imbalance) * borders[other] + edge_tolerance)
            original[side] = 0;
    }
    for (const Side side : {left_side, top_side})
        if ((!original[side] || !original[get_opposite(side)]) &&
            (is_thick(side) || is_thick(get_opposite(side))))
            borders[side] = borders[get_opposite(side)] = 0;

    const auto get_length = [&](Side side, int length) {
        return borders[side] && borders[get_opposite(side)]
                   ? length - original[side] - original[get_opposite(side)]
                   : length;
    };
    const auto [shorter, longer] =
        std::minmax({get_length(left_side, size.width), get_length(top_side, size.height)});
    // A clean gray margin on all sides is the background of a slide.
    const bool is_background = std::ranges::all_of(all_sides, [&](Side side) {
        return is_thick(side) && !is_black(candidates[side]) && candidates[side].is_clean();
    });
    if (is_background || longer > max_aspect_ratio * shorter)
        std::ranges::for_each(all_sides, reject_thick);
}

} // namespace

Result<Margins> classify_borders(RowColumnStats& line_stats, const BorderCandidates& candidates)
{
    std::array<SideQuery, 4> queries;
    for (const Side side : all_sides) // the inner half has the image's chroma bleeding into it
        queries[side] = {candidates[side].step, (candidates[side].thickness + 1) / 2};
    const std::array<SideResult, 4> results = TRY_VALUE(line_stats.query_sides(queries));
    std::array<EdgeCoverage, 4> coverage;
    for (const Side side : all_sides)
        coverage[side] = compute_coverage(candidates, side, results[side].brighter_count,
                                          line_stats.get_profile(side).get_line_length());

    const auto bounds_window = [&](Side side) {
        return std::max(coverage[side].of_window, coverage[get_opposite(side)].of_window) >=
               min_window_coverage;
    };
    const bool is_window = bounds_window(left_side) && bounds_window(top_side);
    const auto is_symmetric = [&](Side side, Side other) {
        return coverage[side].has_content_at_both_ends &&
               std::abs(candidates[side].thickness - candidates[other].thickness) <= edge_tolerance &&
               std::min(coverage[side].of_frame, coverage[other].of_frame) >= min_symmetric_coverage;
    };
    const auto has_edge = [&](Side side) {
        const Side other = get_opposite(side);
        const bool has_partner = coverage[other].of_window >= min_symmetric_coverage ||
                                 matches_border(candidates[other], candidates[side]);
        if (!has_partner && !candidates[side].is_clean())
            return false;
        return coverage[side].of_frame >= min_coverage ||
               (is_window && coverage[side].of_window >= min_coverage) || is_symmetric(side, other);
    };

    Margins borders{};
    std::array<bool, 4> edges;
    std::ranges::transform(all_sides, edges.begin(), has_edge);
    for (const Side side : all_sides) {
        const BorderCandidate &own = candidates[side], &opposite = candidates[get_opposite(side)];
        const bool has_matching_border = edges[get_opposite(side)] && matches_border(own, opposite);
        const int thickness = edges[side]           ? own.thickness
                              : has_matching_border ? std::min(own.thickness, opposite.thickness)
                                                    : 0;
        borders[side] = is_gray(own, results[side].saturation) ? thickness : 0;
    }
    reject_implausible_borders(line_stats.get_image_size(), candidates, edges, borders);
    return borders;
}

} // namespace cudavf

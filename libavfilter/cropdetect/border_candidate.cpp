// SPDX-License-Identifier: LGPL-2.1-or-later
#include "border_candidate.h"

#include <algorithm>
#include <cmath>

namespace cudavf {
namespace {

constexpr double max_border_level = 48;
constexpr double clean_drift = 1.25, noisy_drift = 6;

// A border's noise is judged from its outermost lines.
constexpr int noise_lines = 8;
constexpr double min_noise = 10, max_clean_noise = 15, max_noise = 64;

// A step is at least this high. It reaches a fraction of the content's level within a few lines,
// unlike a vignette, and stays there, unlike a ruled line.
constexpr double clean_step = 2, noisy_step = 24;
constexpr int settled_lines = 12;
constexpr double min_sharpness = 0.55;
constexpr double min_caption_contrast = 24;

// Compression and scaling make a border ring before its edge: up to `thickness` lines, by these fractions of
// the step.
constexpr int block_lines = 8;
struct Ringing {
    int thickness;
    double of_mean, of_pixels;
};
constexpr Ringing ringing[] = {
    {1, 0.4, 0.6}, {3, 0.15, 0.35}, {block_lines, 0.05, 0.35}, {16, 0.02, 0.15}, {32, 0.01, 0.1}};

// Upscaling softens the edge.
int get_line_past_edge(int edge, const LineProfile& profile)
{
    return std::min(edge + 2 + profile.get_line_count() / 480, profile.get_line_count() - 1);
}

double estimate_noise(const LineProfile& profile)
{
    double spike = 0;
    for (int line = 0; line < std::min(noise_lines, profile.get_line_count()); line++) {
        if (std::abs(profile.get_mean(line) - profile.get_mean(0)) > clean_drift)
            break;
        spike = std::max(spike, profile.get_maximum(line) - profile.get_mean(line));
    }
    return std::min(min_noise + 2 * spike, max_noise);
}

// The first line from `first` on that is not flat, or `end`. `get_tolerance` returns the levels by which a
// line's mean and pixels may ring.
template <class GetTolerance>
int find_nonflat_line(int first, int end, const LineProfile& profile, const BorderStats& border,
                      GetTolerance get_tolerance)
{
    for (int line = first; line < end; line++) {
        const auto [of_mean, of_pixels] = get_tolerance(line);
        if (std::abs(profile.get_mean(line) - border.level) > border.drift + of_mean ||
            profile.get_maximum(line) - border.level > border.noise + of_pixels)
            return line;
    }
    return end;
}

int count_flat_lines(const LineProfile& profile, const BorderStats& border)
{
    return find_nonflat_line(0, profile.get_line_count(), profile, border,
                             [](int) { return std::pair{0, 0}; });
}

// The same, with the ringing that this edge would cause.
int find_nonflat_line_before(int first, int edge, const LineProfile& profile, const BorderStats& border)
{
    const int beyond = get_line_past_edge(edge, profile);
    const double step = std::max(profile.get_mean(beyond) - border.level, 0.0);
    const double brightest = std::max(profile.get_maximum(beyond) - border.level, 0.0);
    return find_nonflat_line(first, edge, profile, border, [&](int line) {
        for (const Ringing& ring : ringing)
            if (edge - line <= ring.thickness)
                return std::pair{ring.of_mean * step, ring.of_pixels * brightest};
        return std::pair{0.0, 0.0};
    });
}

std::optional<BorderCandidate> find_step(const LineProfile& profile, const BorderStats& border,
                                         double min_step)
{
    const auto get_rise = [&](int line) {
        return profile.get_mean(std::min(line, profile.get_line_count() - 1)) - border.level;
    };
    const int flat = count_flat_lines(profile, border);
    if (flat == 0)
        return std::nullopt;
    const int farthest =
        std::min(flat + std::end(ringing)[-1].thickness, profile.get_line_count() - settled_lines);
    for (int edge = farthest; edge >= flat; edge--) {
        const int beyond = get_line_past_edge(edge, profile);
        const double settled = get_rise(edge + settled_lines);
        if (get_rise(beyond) >= std::max(min_step, min_sharpness * settled) && settled >= min_step / 2 &&
            find_nonflat_line_before(flat, edge, profile, border) == edge) {
            const double noise = profile.get_maximum(flat / 2) - profile.get_mean(flat / 2);
            return BorderCandidate{edge, border,
                                   ThresholdQuery{beyond, border.level + std::max(border.drift, noise / 2)}};
        }
    }
    return std::nullopt;
}

} // namespace

int count_flat_lines_before(int edge, const LineProfile& profile, const BorderStats& border)
{
    return find_nonflat_line_before(0, edge, profile, border);
}

int skip_ringing(int flat, const LineProfile& profile, const BorderStats& border)
{
    int edge = flat ? std::min(flat + block_lines, profile.get_line_count()) : 0;
    while (edge > flat && count_flat_lines_before(edge, profile, border) < edge)
        edge--;
    return edge;
}

BorderCandidate BorderCandidate::from_profile(const LineProfile& profile)
{
    const BorderStats clean{profile.get_mean(0), clean_drift, estimate_noise(profile)};
    if (clean.level > max_border_level)
        return {};
    std::optional<BorderCandidate> candidate = find_step(profile, clean, clean_step);
    if (!candidate)
        candidate = find_step(profile, {clean.level, noisy_drift, clean.noise}, noisy_step);
    if (!candidate)
        candidate = BorderCandidate{skip_ringing(count_flat_lines(profile, clean), profile, clean), clean,
                                    std::nullopt};
    const double jump = profile.get_maximum(get_line_past_edge(candidate->thickness, profile)) -
                        profile.get_maximum(candidate->thickness / 2);
    candidate->ends_at_caption = candidate->thickness > 0 && jump >= min_caption_contrast;
    return *candidate;
}

bool BorderCandidate::is_clean() const
{
    return stats.drift <= clean_drift && stats.noise <= max_clean_noise;
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// A gradient kernel is compiled for one operator, one storage and one set of features, so that the driver
// translates only what a graph uses. libavfilter/filters.ini lists the combinations that are built.
#pragma once

namespace cudavf {

enum class Storage : int { yuv8, yuv16, rgb };

// Each set holds the sets that it builds on.
enum class Features : int {
    fast_path = 0,          // scale 1 and delta 0, at 8 bits or at 10 in the high end of 16
    scaled = 1,             // all that the CPU filters do
    extended = 2 | scaled,  // norms, borders, threshold, invert and gray
    overlay = 4 | extended, // edges drawn over the source
    stats = 8 | extended,   // stats and preemption, whose registers would slow the others by a tenth
    all = overlay | stats,  // and premultiplied alpha
};

constexpr bool includes_features(Features set, Features requested)
{
    return (static_cast<int>(set) & static_cast<int>(requested)) == static_cast<int>(requested);
}

template <Features features>
constexpr bool is_extended = includes_features(features, Features::extended);

template <Features features>
constexpr bool has_overlay = includes_features(features, Features::overlay);

template <Features features>
constexpr bool has_stats = includes_features(features, Features::stats);

} // namespace cudavf

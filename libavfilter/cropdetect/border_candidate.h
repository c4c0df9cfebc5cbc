// SPDX-License-Identifier: LGPL-2.1-or-later
// The flat, dark lines along one side of a frame, and whether they end in a step.
// Levels are on the 8-bit scale.
#pragma once

#include "row_column_stats.h"

namespace cudavf {

// The number of lines by which an edge may jitter from frame to frame.
constexpr int edge_tolerance = 2;

struct BorderStats {
    double level;
    double drift; // by which the mean of a line may differ from the level
    double noise; // by which a pixel may exceed it
};

struct BorderCandidate {
    int thickness = 0; // the number of lines without content
    BorderStats stats{};
    // A sharp step to the line just beyond the candidate. It is a border's edge if it runs along the whole
    // frame, and most of that line is then brighter.
    std::optional<ThresholdQuery> step;
    bool ends_at_caption = false; // something bright starts at once, as a caption or a logo does

    // Too flat for a night sky.
    bool is_clean() const;

    static BorderCandidate from_profile(const LineProfile& profile);
};

// How many of the lines before an edge match `border`.
int count_flat_lines_before(int edge, const LineProfile& profile, const BorderStats& border);

// The first line of content, if the lines from `flat` on are ringing.
int skip_ringing(int flat, const LineProfile& profile, const BorderStats& border);

} // namespace cudavf

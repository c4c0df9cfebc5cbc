// SPDX-License-Identifier: LGPL-2.1-or-later
// cropdetect's mode=black: the largest area so far whose outermost lines are brighter than a limit on
// average.
#pragma once

#include "row_column_stats.h"

#include <cmath>

namespace cudavf {

class BlackDetector {
public:
    // Up to `outliers` brighter lines on each side are passed over.
    const Margins& update_state(const RowColumnStats& line_stats, double limit, int outliers)
    {
        for (const Side side : all_sides) {
            const LineProfile profile = line_stats.get_profile(side);
            int& margin = margins_[side] = std::min(margins_[side], profile.get_line_count() - 1);
            const int end =
                side >= right_side
                    ? std::min(margin, profile.get_line_count() - 1 - margins_[get_opposite(side)])
                    : margin;
            for (int line = 0, after_dark = 0, bright = 0; line < end; line++) {
                if (std::floor(profile.get_stored_mean(line)) <= limit) {
                    after_dark = line + 1;
                } else if (++bright > outliers) {
                    margin = after_dark;
                    break;
                }
            }
        }
        return margins_;
    }

private:
    Margins margins_{INT_MAX, INT_MAX, INT_MAX, INT_MAX};
};

} // namespace cudavf

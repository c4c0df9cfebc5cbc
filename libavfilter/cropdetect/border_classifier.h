// SPDX-License-Identifier: LGPL-2.1-or-later
// Decides which of one frame's candidates are borders.
#pragma once

#include "border_candidate.h"

namespace cudavf {

using BorderCandidates = std::array<BorderCandidate, 4>; // by Side

// Returns the thickness of each border, and 0 for the other sides.
Result<Margins> classify_borders(RowColumnStats& line_stats, const BorderCandidates& candidates);

} // namespace cudavf

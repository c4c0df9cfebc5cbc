// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch shapes of the scale kernel and of the 90-degree rotation.
#pragma once

#include "kernels/common/tuning.h"

namespace cudavf::tuning {

// A block of the scale kernel makes a tile of this many rows from at most `tile_span` samples a row.
constexpr int tile_rows = 8;
constexpr int tile_span = 512;

// Wider tiles have less overhead, which pays once there are enough to fill a large GPU several times.
constexpr int many_tiles = 5000;

// A block of the 90-degree rotation moves a square of pixels that is this many bytes wide.
constexpr int transpose_tile_bytes = 128;

} // namespace cudavf::tuning

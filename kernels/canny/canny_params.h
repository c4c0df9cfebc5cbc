// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of Canny's three kernels, which mark, link and draw the edges.
#pragma once

#include "kernels/gradient/variants.h"
#include "kernels/stencil/edge_output_params.h"

namespace cudavf {

// One bit for each of 32 pixels in a row, from the left. Only pixels where the gradient peaks are marked.
struct EdgeMask {
    static constexpr int pixels = 32;

    uint32_t weak;   // above the low threshold only
    uint32_t strong; // above the high one
};

// Weak pixels that lie side by side in one EdgeMask are a run. Runs that touch are joined into trees, and a
// tree with the root `strong_root` is an edge. No run has a parent with a higher number.
struct EdgeMap {
    static constexpr uint32_t strong_root = 0;
    static constexpr int max_run_count = EdgeMask::pixels / 2;

    EdgeMask* masks;
    uint32_t* parents; // one for the root, and `max_run_count` for each EdgeMask
    int column_count, height;
};

// The first two mark, with the norm of their name. The others draw.
enum class CannyStep : int { l1, l2, edges, overlay };

struct CannyParams {
    EdgeMap map;

    Plane src; // to be marked: luma, or RGB
    BitEncoding encoding;
    float low, high;  // whole numbers, in the norm's units; those of l2 are squared
    int rows;         // of a strip
    int warp_count_x; // the image

    EdgeOutputParams dst;
    uint32_t edge_code, background_code;
};

namespace tuning {

// The first and last lanes of a warp only compute gradients for their neighbors.
constexpr int suppression_lanes = 30;

// Long strips do less work twice. These are as long as leaves about three blocks for each multiprocessor
// of a large GPU.
constexpr int get_suppression_rows(int warp_count_x, int height)
{
    const int rows = warp_count_x * height / 1600 + 1;
    return rows < 16 ? rows : 16;
}

constexpr int merge_list_capacity = 1536; // in a block; noise has about as many
constexpr int find_list_capacity = 1024;
constexpr int adjacent_masks = 16;

// A block waits for the roots of all its runs before it draws, so its strips are short.
constexpr int drawing_rows = 2;

// Searches in the union-find wait for memory, so they need all the blocks that a multiprocessor can hold.
// That is more than a T4 accepts a request for, but the compiler aims at it when there is none.
constexpr int resident_search_blocks = 0;

constexpr int get_resident_canny_blocks(CannyStep step)
{
    return step == CannyStep::edges ? resident_search_blocks : step == CannyStep::overlay ? 5 : 4;
}

} // namespace tuning
} // namespace cudavf

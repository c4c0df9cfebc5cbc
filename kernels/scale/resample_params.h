// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the scale kernel, which scales and blurs by filter banks.
#pragma once

#include "kernels/common/block_map.h"
#include "tuning.h"

namespace cudavf {

// The weights of an output come in groups, one vector each.
constexpr int tap_group = vector_bytes / sizeof(float);

// Output i is the sum, over `tap_count` taps, of a coefficient times input offsets[i] + tap. Those inputs all
// exist, and `offsets` is nondecreasing.
struct FilterBank {
    float* coeffs; // [tap / tap_group][i][tap % tap_group]
    int* offsets;
    int tap_count;
    int outputs;

    HOST_AND_DEVICE int get_coeff_count() const
    {
        return (tap_count + tap_group - 1) / tap_group * tap_group * outputs;
    }
};

enum class JobKind : int {
    filter,
    fill, // it has no taps
    copy, // it has none either, and its columns are bytes
};

// One plane into another, which need only be aligned to a sample.
struct ResampleJob {
    JobKind kind;
    Plane src;
    Plane dst;
    FilterBank columns; // their weights add up to the gain from one depth to the other
    FilterBank rows;    // and theirs to 1
    Rect exclude_rect;  // pixels of dst to leave alone
    int channel_shift;  // log2 of the samples in a pixel
    BitEncoding src_encoding;
    BitEncoding dst_encoding;
    uint32_t color; // to fill
    bool dithers;

    int tile_width; // in pixels; their inputs fit in tuning::tile_span
    uint32_t tile_count_x;
};

// The width of a tile that is only copied.
constexpr int copy_tile_bytes = vector_bytes * vector_bytes;

// An image and its background.
constexpr int max_resample_jobs = 2 * max_planes;

struct ResampleParams {
    BlockMap<max_resample_jobs> blocks;
    ResampleJob jobs[max_resample_jobs];
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch shapes of the gradient kernels.
#pragma once

#include "kernels/common/tuning.h"
#include "variants.h"

namespace cudavf::tuning {

// A strip reads two rows more than it writes, so long strips do less work, but only a large frame has enough
// of them to fill the GPU.
struct StripHeight {
    long long min_frame_bytes;
    int rows;
};
constexpr StripHeight strip_heights[] = {{40'000'000, 6}, {4'000'000, 4}, {0, 2}};

static_assert(
    [] {
        bool usable = true;
        for (const StripHeight& height : strip_heights)
            usable = usable && height.rows % 2 == 0 && height.rows <= 6;
        return usable;
    }(),
    "A 4:2:0 overlay takes rows in pairs, and prefetch_rows() covers only 8.");

constexpr int get_gradient_rows(long long frame_bytes)
{
    const StripHeight* height = strip_heights;
    while (frame_bytes < height->min_frame_bytes)
        height++;
    return height->rows;
}

constexpr int get_resident_gradient_blocks(Storage storage, Features features)
{
    const auto by_storage = [storage](int yuv8, int yuv16, int rgb) {
        return storage == Storage::yuv8 ? yuv8 : storage == Storage::yuv16 ? yuv16 : rgb;
    };
    switch (features) {
    case Features::fast_path:
        return by_storage(6, 8, 6);
    case Features::scaled:
        return by_storage(7, 7, 6);
    case Features::extended:
        return by_storage(6, 7, 6);
    case Features::overlay:
        return by_storage(5, 6, 6);
    case Features::stats:
        return by_storage(5, 5, 5);
    case Features::all:
        break;
    }
    return by_storage(4, 5, 5);
}

// Whether a strip fetches its next row before it filters this one, or spends the registers on more blocks.
constexpr bool fetches_early(Storage storage, Features features)
{
    return storage != Storage::yuv16 && !includes_features(features, Features::extended);
}

} // namespace cudavf::tuning

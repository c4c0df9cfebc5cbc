// SPDX-License-Identifier: LGPL-2.1-or-later
// The eight combinations of 90-degree rotations and flips. The ffmpeg CLI uses this too, so it keeps to the
// public API.
#pragma once

#include "geometry.h"

extern "C" {
#include "libavutil/display.h"
#include "libavutil/rational.h"
}

#include <cmath>
#include <optional>

namespace cudavf {

// The image is transposed first, and then flipped.
struct Orientation {
    bool transposes, flips_x, flips_y;

    bool operator==(const Orientation&) const = default;

    Size rotate_size(Size size) const { return transposes ? Size{size.height, size.width} : size; }

    AVRational rotate_sar(AVRational sar) const { return transposes && sar.num ? av_inv_q(sar) : sar; }

    // `rect` lies in an image of `image_size`.
    Rect rotate_rect(Rect rect, Size image_size) const
    {
        if (transposes)
            rect = {rect.y, rect.x, rect.height, rect.width};
        const auto [width, height] = rotate_size(image_size);
        return {flips_x ? width - rect.x - rect.width : rect.x,
                flips_y ? height - rect.y - rect.height : rect.y, rect.width, rect.height};
    }

    // This orientation, followed by `next`.
    Orientation compose_with(const Orientation& next) const
    {
        return {transposes != next.transposes, (next.transposes ? flips_y : flips_x) != next.flips_x,
                (next.transposes ? flips_x : flips_y) != next.flips_y};
    }

    // Empty if the angle is not a multiple of 90 degrees.
    static std::optional<Orientation> from_display_matrix(const int32_t* matrix)
    {
        const double degrees = std::round(av_display_rotation_get(matrix));
        if (std::isnan(degrees))
            return Orientation{};
        if (std::fmod(degrees, 90) != 0)
            return std::nullopt;
        if (std::fmod(degrees, 180) != 0)
            return Orientation{true, matrix[3] < 0, matrix[1] < 0};
        return Orientation{false, matrix[0] < 0, matrix[4] < 0};
    }
};

struct TransposeDir {
    const char* name;
    const char* help;
    Orientation orientation;
};

// The names and the order are those of transpose_cuda.
constexpr TransposeDir transpose_dirs[] = {
    {"cclock_flip", "rotate 90 degrees counterclockwise, then flip vertically", {true, false, false}},
    {"clock", "rotate 90 degrees clockwise", {true, true, false}},
    {"cclock", "rotate 90 degrees counterclockwise", {true, false, true}},
    {"clock_flip", "rotate 90 degrees clockwise, then flip vertically", {true, true, true}},
    {"reversal", "rotate 180 degrees", {false, true, true}},
    {"hflip", "flip horizontally", {false, true, false}},
    {"vflip", "flip vertically", {false, false, true}},
};

} // namespace cudavf

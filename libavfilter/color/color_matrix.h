// SPDX-License-Identifier: LGPL-2.1-or-later
// The matrices of ITU-T H.273 between two image formats.
#pragma once

#include "base/errors.h"
#include "base/image_desc.h"
#include "matrix.h"

#include <optional>

namespace cudavf {

// Whether the formats have the same components, at any depth and range.
bool have_same_matrix(const ImageFormat& a, const ImageFormat& b);

// From src code values to dst code values divided by their maximum, both in the order of their planes or
// bytes. Between two YUV matrices, colors pass through RGB, and are clipped there as swscale clips them.
struct ConversionMatrices {
    std::optional<Matrix3x4> to_rgb;
    Matrix3x4 to_dst;
};

Result<ConversionMatrices> compute_matrices(void* log, const ImageFormat& src, const ImageFormat& dst);

// The steps around a change of transfer function or primaries.
struct LutMatrices {
    Matrix3x4 to_coordinates; // from src code values to luma, B - G and R - G, each from 0 to 1
    Matrix3x4 to_signal;      // from those to nonlinear RGB, or to Dolby Vision's base layer
    Matrix3x4 to_dst;         // from nonlinear RGB to dst code values divided by their maximum
};

Result<LutMatrices> compute_lut_matrices(void* log, const ImageFormat& src, const ImageFormat& dst);

} // namespace cudavf

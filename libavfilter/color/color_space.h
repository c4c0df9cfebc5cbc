// SPDX-License-Identifier: LGPL-2.1-or-later
// The transfer functions and primaries of ITU-T H.273, with what players assume where they are unspecified.
#pragma once

#include "base/errors.h"
#include "base/image_desc.h"
#include "kernels/color/lut_params.h"
#include "matrix.h"

#include <optional>

namespace cudavf {

// Empty if it is not supported.
std::optional<Transfer> get_transfer(const ColorSpace& space);

AVColorPrimaries get_primaries(const ImageFormat& format);

// Whether the same nonlinear RGB is the same light in both. The matrix IPT-C2 marks a Dolby Vision base
// layer.
bool have_same_color_space(const ImageFormat& a, const ImageFormat& b);

// From linear RGB to CIE XYZ, with white adapted to D65.
Matrix3x4 make_xyz_matrix(AVColorPrimaries primaries);

} // namespace cudavf

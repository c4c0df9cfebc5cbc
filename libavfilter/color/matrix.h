// SPDX-License-Identifier: LGPL-2.1-or-later
// Affine maps of three color components.
#pragma once

#include <array>

namespace cudavf {

// The last column is the offset.
using Matrix3x4 = std::array<std::array<double, 4>, 3>;

constexpr Matrix3x4 make_diagonal_matrix(double first, double second, double third)
{
    return {{{first, 0, 0, 0}, {0, second, 0, 0}, {0, 0, third, 0}}};
}

Matrix3x4 operator*(const Matrix3x4& second, const Matrix3x4& first);
Matrix3x4 invert_matrix(const Matrix3x4& matrix);

// For a kernel, whose inputs are the matrix's divided by `input_gain`.
void copy_matrix(const Matrix3x4& src, float (&dst)[3][4], double input_gain = 1);

} // namespace cudavf

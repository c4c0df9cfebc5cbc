// SPDX-License-Identifier: LGPL-2.1-or-later
#include "matrix.h"

extern "C" {
#include "libavfilter/colorspace.h"
}

#include <algorithm>

namespace cudavf {

Matrix3x4 operator*(const Matrix3x4& second, const Matrix3x4& first)
{
    Matrix3x4 product{};
    for (int row = 0; row < 3; row++) {
        product[row][3] = second[row][3];
        for (int column = 0; column < 4; column++)
            for (int i = 0; i < 3; i++)
                product[row][column] += second[row][i] * first[i][column];
    }
    return product;
}

Matrix3x4 invert_matrix(const Matrix3x4& matrix)
{
    double linear[3][3], inverse[3][3];
    for (int row = 0; row < 3; row++)
        std::copy_n(matrix[row].begin(), 3, linear[row]);
    ff_matrix_invert_3x3(linear, inverse);
    Matrix3x4 result{};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            result[row][column] = inverse[row][column];
            result[row][3] -= inverse[row][column] * matrix[column][3];
        }
    }
    return result;
}

void copy_matrix(const Matrix3x4& src, float (&dst)[3][4], double input_gain)
{
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            dst[row][column] = static_cast<float>(src[row][column] * (column < 3 ? input_gain : 1));
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color_matrix.h"

extern "C" {
#include "libavfilter/colorspace.h"
}

#include <utility>

namespace cudavf {
namespace {

// Null for a matrix that these coefficients do not define. Like swscale, takes untagged video as BT.601.
const AVLumaCoefficients* get_luma_coefficients(AVColorSpace matrix)
{
    if (matrix == AVCOL_SPC_UNSPECIFIED || matrix == AVCOL_SPC_RESERVED || matrix == AVCOL_SPC_RGB)
        matrix = AVCOL_SPC_BT470BG;
    return matrix == AVCOL_SPC_YCGCO || matrix == AVCOL_SPC_BT2020_CL ? nullptr
                                                                      : av_csp_luma_coeffs_from_avcsp(matrix);
}

// The plane or byte that holds R, G or B, or Y, U or V.
int get_storage_index(const ImageFormat& format, int component)
{
    if (format.pixel_format.is_rgb())
        return format.pixel_format.get_storage_index(component);
    return format.holds_rgb() ? (component + 2) % 3 : component;
}

Matrix3x4 make_decode_matrix(const ImageFormat& format)
{
    Matrix3x4 matrix{};
    for (int c = 0; c < (format.pixel_format.is_gray() ? 1 : 3); c++) {
        const auto [offset, scale] = format.get_range_mapping(c);
        matrix[c][get_storage_index(format, c)] = 1.0 / scale;
        matrix[c][3] = -static_cast<double>(offset) / scale;
    }
    return matrix;
}

Matrix3x4 make_encode_matrix(const ImageFormat& format)
{
    const double max_value = format.pixel_format.encoding.max_value;
    Matrix3x4 matrix{};
    for (int c = 0; c < 3; c++) {
        const auto [offset, scale] = format.get_range_mapping(c);
        matrix[get_storage_index(format, c)][c] = scale / max_value;
        matrix[get_storage_index(format, c)][3] = offset / max_value;
    }
    return matrix;
}

enum class Direction { from_yuv, to_yuv };

Result<Matrix3x4> make_yuv_matrix(void* log, AVColorSpace matrix, Direction direction)
{
    const bool is_from_yuv = direction == Direction::from_yuv;
    const AVLumaCoefficients* coefficients = get_luma_coefficients(matrix);
    const char* name = av_color_space_name(matrix);
    if (!coefficients)
        return log_invalid_argument(log,
                                    "Cannot convert %s the %s matrix. If that tag is wrong, name the right "
                                    "one with %s_color_matrix.\n",
                                    is_from_yuv ? "from" : "to", name ? name : "unknown",
                                    is_from_yuv ? "in" : "out");
    double table[3][3];
    ff_fill_rgb2yuv_table(coefficients, table);
    Matrix3x4 to_yuv{};
    for (int row = 0; row < 3; row++)
        std::ranges::copy(table[row], to_yuv[row].begin());
    return is_from_yuv ? invert_matrix(to_yuv) : to_yuv;
}

} // namespace

bool have_same_matrix(const ImageFormat& a, const ImageFormat& b)
{
    if (a.holds_rgb() || b.holds_rgb())
        return a.holds_rgb() == b.holds_rgb();
    const AVLumaCoefficients *first = get_luma_coefficients(a.repr.matrix),
                             *second = get_luma_coefficients(b.repr.matrix);
    return a.repr.matrix == b.repr.matrix ||
           (first && second && av_cmp_q(first->cr, second->cr) == 0 && av_cmp_q(first->cb, second->cb) == 0);
}

Result<ConversionMatrices> compute_matrices(void* log, const ImageFormat& src, const ImageFormat& dst)
{
    std::optional<Matrix3x4> to_rgb;
    Matrix3x4 matrix = make_decode_matrix(src);
    if (!have_same_matrix(src, dst) && !src.holds_rgb())
        matrix = TRY_VALUE(make_yuv_matrix(log, src.repr.matrix, Direction::from_yuv)) * matrix;
    if (!have_same_matrix(src, dst) && !dst.holds_rgb()) {
        const Matrix3x4 to_yuv = TRY_VALUE(make_yuv_matrix(log, dst.repr.matrix, Direction::to_yuv));
        if (src.pixel_format.is_packed_rgb()) // needs no clipping
            matrix = to_yuv * matrix;
        else
            to_rgb = std::exchange(matrix, to_yuv);
    }
    return ConversionMatrices{to_rgb, make_encode_matrix(dst) * matrix};
}

Result<LutMatrices> compute_lut_matrices(void* log, const ImageFormat& src, const ImageFormat& dst)
{
    constexpr Matrix3x4 center_chroma{{{1, 0, 0, 0}, {0, 1, 0, 0.5}, {0, 0, 1, 0.5}}};
    LutMatrices matrices{center_chroma * make_decode_matrix(src), {}, make_encode_matrix(dst)};
    if (src.repr.matrix == AVCOL_SPC_IPT_C2) {
        matrices.to_signal = make_encode_matrix(src) * invert_matrix(center_chroma);
    } else {
        const Matrix3x4 to_yuv = TRY_VALUE(make_yuv_matrix(
            log, src.holds_rgb() ? AVCOL_SPC_BT2020_NCL : src.repr.matrix, Direction::to_yuv));
        const Matrix3x4 from_signal{{to_yuv[0], {0, -0.5, 0.5, 0.5}, {0.5, -0.5, 0, 0.5}}};
        matrices.to_signal = invert_matrix(from_signal);
        matrices.to_coordinates =
            (src.holds_rgb() ? from_signal : from_signal * invert_matrix(to_yuv)) * make_decode_matrix(src);
    }
    if (!dst.holds_rgb())
        matrices.to_dst =
            matrices.to_dst * TRY_VALUE(make_yuv_matrix(log, dst.repr.matrix, Direction::to_yuv));
    return matrices;
}

} // namespace cudavf

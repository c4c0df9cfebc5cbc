// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dolby_vision.h"

extern "C" {
#include "libavutil/dovi_meta.h"
}

#include <algorithm>
#include <cmath>

namespace cudavf {
namespace {

Matrix3x4 read_matrix(const AVRational (&entries)[9])
{
    Matrix3x4 matrix{};
    for (int i = 0; i < 9; i++)
        matrix[i / 3][i % 3] = av_q2d(entries[i]);
    return matrix;
}

ReshapingCurve read_curve(const AVDOVIReshapingCurve& src, const AVDOVIRpuDataHeader& header)
{
    const float unit = std::ldexp(1.0F, -header.coef_log2_denom);
    const auto to_float = [&](int64_t coefficient) { return static_cast<float>(coefficient) * unit; };
    ReshapingCurve curve{};
    curve.piece_count = src.num_pivots - 1;
    for (int i = 0; i < src.num_pivots; i++)
        curve.pivots[i] = static_cast<float>(src.pivots[i]) / (std::ldexp(1.0F, header.bl_bit_depth) - 1);
    for (int i = 0; i < curve.piece_count; i++) {
        ReshapingCurve::Piece& piece = curve.pieces[i];
        if (src.mapping_idc[i] == AV_DOVI_MAPPING_POLYNOMIAL) {
            std::transform(src.poly_coef[i], src.poly_coef[i] + std::min(src.poly_order[i] + 1, 3),
                           piece.polynomial, to_float);
            continue;
        }
        piece.polynomial[0] = to_float(src.mmr_constant[i]);
        piece.mmr_order = std::min<int>(src.mmr_order[i], ReshapingCurve::max_mmr_order);
        for (int order = 0; order < piece.mmr_order; order++)
            std::ranges::transform(src.mmr_coef[i][order], piece.mmr[order], to_float);
    }
    return curve;
}

} // namespace

Result<Matrix3x4> set_reshaping_params(void* log, const AVDOVIMetadata& metadata, LutParams& params)
{
    const AVDOVIColorMetadata& color = *av_dovi_get_color(&metadata);
    Matrix3x4 remove_offset = make_diagonal_matrix(1, 1, 1);
    for (int c = 0; c < 3; c++) {
        const AVDOVIReshapingCurve& curve = av_dovi_get_mapping(&metadata)->curves[c];
        if (curve.num_pivots < 2 || curve.num_pivots > ReshapingCurve::max_piece_count + 1)
            return log_invalid_argument(
                log, "The Dolby Vision metadata has %d pivots for component %d, not 2 to 9.\n",
                curve.num_pivots, c);
        params.reshaping[c] = read_curve(curve, *av_dovi_get_header(&metadata));
        remove_offset[c][3] = -av_q2d(color.ycc_to_rgb_offset[c]);
    }
    params.reshapes = true;
    copy_matrix(read_matrix(color.ycc_to_rgb_matrix) * remove_offset, params.from_reshaped);
    return read_matrix(color.rgb_to_lms_matrix);
}

} // namespace cudavf

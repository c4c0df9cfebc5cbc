// SPDX-License-Identifier: LGPL-2.1-or-later
#include "graphics_color.h"

#include "color_matrix.h"
#include "color_space.h"

#include <cmath>

namespace cudavf {
namespace {

using Rgb = std::array<double, 3>;

Rgb apply_matrix(const Matrix3x4& matrix, const Rgb& color)
{
    Rgb result{};
    for (int row = 0; row < 3; row++)
        result[row] = matrix[row][0] * color[0] + matrix[row][1] * color[1] + matrix[row][2] * color[2] +
                      matrix[row][3];
    return result;
}

Rgb compute_hdr_signal(const Rgba& rgba, const ImageFormat& format)
{
    Rgb light{};
    for (int c = 0; c < 3; c++)
        light[c] = sdr_white * std::pow(rgba[c] / 255.0, 2.4);
    const Rgb xyz = apply_matrix(make_xyz_matrix(AVCOL_PRI_BT709), light);
    Rgb signal = apply_matrix(invert_matrix(make_xyz_matrix(get_primaries(format))), xyz);
    for (double& value : signal) {
        const auto luminance = static_cast<float>(value);
        value = format.space.transfer == AVCOL_TRC_SMPTE2084
                    ? pq::encode_luminance(luminance)
                    : hlg::encode_scene(luminance / hlg_peak *
                                        hlg::get_inverse_ootf_gain(static_cast<float>(xyz[1]) / hlg_peak));
    }
    return signal;
}

} // namespace

Result<ComponentValues> convert_graphics_color(void* log, const Rgba& rgba, const ImageFormat& format)
{
    ComponentValues values = TRY_VALUE(convert_rgba(log, rgba, format));
    if (!format.space.is_hdr() || rgba[0] + rgba[1] + rgba[2] == 0)
        return values;
    const PixelFormatInfo& pixel_format = format.pixel_format;
    const Rgb codes = apply_matrix(TRY_VALUE(compute_lut_matrices(log, format, format)).to_dst,
                                   compute_hdr_signal(rgba, format));
    for (int c = 0; c < 3; c++)
        values[c] = std::lround(
            std::clamp(codes[pixel_format.is_rgb() ? pixel_format.get_storage_index(c) : c], 0.0, 1.0) *
            pixel_format.encoding.max_value);
    return values;
}

} // namespace cudavf

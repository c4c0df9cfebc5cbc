// SPDX-License-Identifier: LGPL-2.1-or-later
#include "fill_color.h"

extern "C" {
#include "libavutil/csp.h"
}

#include <algorithm>
#include <cmath>

namespace cudavf {
namespace {

// The CPU filters' own conversion, with its rounding.
ComponentValues convert_with_drawutils(FFDrawContext& draw, const Rgba& rgba)
{
    FFDrawColor color;
    ff_draw_color(&draw, &color, rgba.data());
    ComponentValues values{};
    for (int i = 0; i < draw.desc->nb_components; i++)
        values[i] = color.comp[draw.desc->comp[i].plane].u8[draw.desc->comp[i].offset];
    return values;
}

// By the formulas of ITU-T H.273. drawutils scales 8-bit code values to the maximum instead, which puts
// 10-bit black at chroma 514, and gives the planes of a GBR image the offset of chroma.
ComponentValues convert_with_h273(const FFDrawContext& draw, const Rgba& rgba, const ImageFormat& format)
{
    const uint32_t max_value = format.pixel_format.encoding.max_value;
    const double alpha = rgba[3] / 255.0;
    ComponentValues values{0, 0, 0, static_cast<uint32_t>(std::lround(alpha * max_value))};
    for (int i = 0; i < 3; i++) {
        const double* row = draw.rgb2yuv[i];
        const double value = (row[0] * rgba[0] + row[1] * rgba[1] + row[2] * rgba[2]) / 255 *
                             (format.repr.is_premultiplied ? alpha : 1);
        const auto [offset, scale] = format.get_range_mapping(draw.csp == AVCOL_SPC_RGB ? 0 : i);
        values[i] = std::clamp<long>(std::lround(offset + scale * value), 0, max_value);
    }
    return values;
}

ComponentValues convert_to_deep_rgb(const Rgba& rgba, const ImageFormat& format)
{
    ComponentValues values{};
    for (int i = 0; i < 4; i++)
        values[i] = av_rescale(rgba[i] * (format.repr.is_premultiplied && i < 3 ? rgba[3] : 255),
                               format.pixel_format.encoding.max_value, 255L * 255);
    return values;
}

} // namespace

Result<ComponentValues> convert_rgba(void* log, const Rgba& rgba, const ImageFormat& format)
{
    const PixelFormatInfo& pixel_format = format.pixel_format;
    if (pixel_format.is_rgb() && pixel_format.encoding.depth > 8)
        return convert_to_deep_rgb(rgba, format);
    AVColorSpace matrix = pixel_format.is_rgb() ? AVCOL_SPC_RGB : format.repr.matrix;
    if (matrix != AVCOL_SPC_UNSPECIFIED &&
        (!av_csp_luma_coeffs_from_avcsp(matrix) || matrix == AVCOL_SPC_BT2020_CL)) {
        const char* name = av_color_space_name(matrix);
        if (rgba[0] != rgba[1] || rgba[1] != rgba[2])
            return log_invalid_argument(
                log,
                "color=0x%02x%02x%02x has no defined value in the %s matrix; black, white and grays do.\n",
                rgba[0], rgba[1], rgba[2], name ? name : "unknown");
        matrix = AVCOL_SPC_BT709; // gray is the same in every matrix
    }

    FFDrawContext draw;
    if (init_drawing(draw, pixel_format.format, matrix,
                     format.is_full_range() ? AVCOL_RANGE_JPEG : format.repr.range,
                     format.repr.is_premultiplied) < 0)
        return log_invalid_argument(log, "Cannot draw on %s frames of color range %d.\n",
                                    pixel_format.get_name(), format.repr.range);
    const bool is_drawutils_correct =
        pixel_format.is_rgb() || (pixel_format.encoding.depth == 8 && matrix != AVCOL_SPC_RGB);
    return is_drawutils_correct ? convert_with_drawutils(draw, rgba) : convert_with_h273(draw, rgba, format);
}

Result<ComponentValues> FillColorCache::convert_color(void* log, const Rgba& rgba, const ImageFormat& format)
{
    return memo_.get_or_compute({rgba, format}, [&] { return convert_rgba(log, rgba, format); });
}

} // namespace cudavf

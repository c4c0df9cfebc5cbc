// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert_pass.h"

#include "compose/pass_context.h"
#include "kernels/common/dither.h"

#include <cmath>

namespace cudavf {
namespace {

#define LIST_VARIANT(name, method, path, kind)                                                               \
    {{ColorMethod::method, ConversionPath::path, SrcLayout::kind}, PTX(name)},
constexpr Variant<ConvertKey> variants[] = {FOR_EACH_VARIANT_OF_convert(LIST_VARIANT)
                                                FOR_EACH_VARIANT_OF_lut(LIST_VARIANT)};

SrcLayout get_src_layout(const PixelFormatInfo& pixel_format)
{
    const bool is_16_bit = pixel_format.get_sample_bytes() == 2;
    const bool is_subsampled = pixel_format.get_chroma_alignment().width == 2;
    if (pixel_format.is_packed_rgb())
        return SrcLayout::packed;
    if (pixel_format.is_semiplanar())
        return !is_subsampled ? SrcLayout::semiplanar444
               : is_16_bit    ? SrcLayout::semiplanar16
                              : SrcLayout::semiplanar8;
    if (is_subsampled)
        return is_16_bit ? SrcLayout::subsampled16 : SrcLayout::subsampled8;
    return is_16_bit ? SrcLayout::planar16 : SrcLayout::planar8;
}

DstLayout get_dst_layout(const PixelFormatInfo& pixel_format)
{
    const int pixel_bytes = pixel_format.planes[0].pixel_bytes;
    if (pixel_format.is_packed_rgb())
        return pixel_bytes == 3   ? DstLayout::packed3
               : pixel_bytes == 4 ? DstLayout::packed4
                                  : DstLayout::packed6;
    if (pixel_format.is_float())
        return DstLayout::planar_float;
    if (pixel_format.is_gray())
        return DstLayout::gray;
    return pixel_format.is_semiplanar() ? DstLayout::semiplanar : DstLayout::planar;
}

ConversionPath choose_path(const Conversion& conversion)
{
    const PixelFormatInfo& dst = conversion.dst.pixel_format;
    if (dst.is_packed_rgb() || dst.is_float())
        return ConversionPath::packed;
    if (!dst.is_gray() && dst.get_chroma_alignment().width == 1)
        return ConversionPath::full;
    return conversion.mixes_components() ? ConversionPath::mixed : ConversionPath::direct;
}

void set_chroma_params(const ImageShape& src, const ImageShape& dst, ConvertParams& params)
{
    const int src_shift = params.src_shift_y = src.pixel_format.planes[1].shift_y;
    const int dst_shift = params.dst_shift_y = dst.pixel_format.planes[1].shift_y;
    const auto to_pixels = [](int location) { return static_cast<float>(location) / 256; };
    params.src_chroma_x = to_pixels(src.chroma_location.x);
    params.dst_chroma_x = to_pixels(dst.chroma_location.x);
    params.weight_above = src_shift ? to_pixels(src.chroma_location.y) / 2 : 0;
    params.weight_below = src_shift ? 0.5F - params.weight_above : 1;
    params.second_row_weight = dst_shift ? to_pixels(dst.chroma_location.y) : 0;

    constexpr int one_row = 1 << RowMap::fraction_bits;
    const int offset = dst_shift * dst.chroma_location.y - src_shift * src.chroma_location.y;
    params.chroma_rows = {offset * (one_row / 256) / (1 << src_shift), (one_row << dst_shift) >> src_shift};

    const auto clamp_row = [&](int y) { return std::clamp(y >> src_shift, 0, src.chroma_height - 1); };
    params.first_chroma_row = clamp_row(params.image_rect.y);
    params.last_chroma_row = clamp_row(params.image_rect.y + params.image_rect.height - 1);
}

Status set_matrices(void* log, const Conversion& conversion, double input_gain, ConvertParams& params)
{
    if (conversion.needs_lut()) {
        const double gain = 1.0 / lut::get_max_code(conversion.dst.pixel_format.encoding);
        copy_matrix(TRY_VALUE(compute_lut_matrices(log, conversion.src, conversion.dst)).to_coordinates,
                    params.to_rgb, input_gain);
        copy_matrix(make_diagonal_matrix(gain, gain, gain), params.matrix);
        return {};
    }
    const auto [to_rgb, to_dst] = TRY_VALUE(compute_matrices(log, conversion.src, conversion.dst));
    params.passes_through_rgb = to_rgb.has_value();
    if (to_rgb)
        copy_matrix(*to_rgb, params.to_rgb, input_gain);
    copy_matrix(to_dst, params.matrix, to_rgb ? 1 : input_gain);
    return {};
}

Status set_color_params(void* log, const Conversion& conversion, ConvertParams& params)
{
    const PixelFormatInfo &src = conversion.src.pixel_format, &dst = conversion.dst.pixel_format;
    const double input_gain =
        std::ldexp(1, src.encoding.depth - params.src_encoding.depth); // of an intermediate format
    TRY(set_matrices(log, conversion, input_gain, params));
    const bool keeps_alpha = src.has_alpha() && dst.has_alpha();
    params.alpha_gain = keeps_alpha ? static_cast<float>(input_gain / src.encoding.max_value) : 0;
    params.alpha_offset = keeps_alpha ? 0 : 1;

    params.max_value = dst.is_float() ? 1 : static_cast<float>(dst.encoding.max_value);
    if (dst.is_float()) // it is not rounded
        return {};
    const float bias = std::ldexp(1.0F, 23 - get_fraction_bits(dst.get_sample_bytes()));
    const bool dithers =
        dst.encoding.depth < src.encoding.depth || (conversion.needs_lut() && dst.encoding.depth == 8);
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++)
            params.rounding_bias[y][x] = bias + (dithers ? get_dither_offset(x, y) : 0.5F);
    return {};
}

void set_border_color(const PixelFormatInfo& dst, const ComponentValues& color, ConvertParams& params)
{
    for (int c = 0; c < 4; c++) {
        const int index = dst.is_rgb() && c < 3 ? dst.get_storage_index(c) : c;
        params.border_color[index] =
            c < dst.descriptor->nb_components
                ? static_cast<float>(color[c]) / static_cast<float>(dst.encoding.max_value)
                : 1;
    }
}

} // namespace

Result<ConvertPass> plan_conversion(void* log, const Conversion& conversion, const ImageShape& src,
                                    const ImageShape& dst, const Rect& rect,
                                    const ComponentValues& border_color)
{
    ConvertParams params{};
    params.src_encoding = src.pixel_format.encoding;
    params.dst_encoding = dst.pixel_format.encoding;
    params.dst_layout = get_dst_layout(dst.pixel_format);
    params.width = dst.size.width;
    params.image_rect = rect;
    params.tile_count_x = Divisor::from_value(divide_ceil(dst.size.width, tuning::convert_tile_width));
    TRY(set_color_params(log, conversion, params));
    set_chroma_params(src, dst, params);
    set_border_color(dst.pixel_format, border_color, params);
    return ConvertPass{{conversion.needs_lut() ? ColorMethod::lut : ColorMethod::convert,
                        choose_path(conversion), get_src_layout(src.pixel_format)},
                       params};
}

Status ConvertPass::launch_kernels(const PassContext& context) const
{
    ConvertParams located = params;
    std::ranges::copy(context.src.planes, located.src);
    if (context.src.pixel_format.is_gray()) // it is read as 4:4:4, and the matrix ignores the chroma
        located.src[1] = located.src[2] = located.src[0];
    std::ranges::copy(context.dst.planes, located.dst);
    if (key.method == ColorMethod::lut) {
        const LutParams& lut = context.luts[lut_index];
        located.lut = lut.table;
        located.chroma_warp = lut.chroma_warp;
        for (float& entry : located.to_rgb[0])
            entry *= lut.luma_gain;
    }
    const uint32_t tile_count_y = divide_ceil(context.dst.size.height, tuning::convert_tile_height);
    return context.kernels.launch_kernel(find_variant<ConvertKey>(variants, key),
                                         params.tile_count_x.value * tile_count_y, located);
}

} // namespace cudavf

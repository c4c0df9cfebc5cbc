// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gradient_plan.h"

namespace cudavf {
namespace {

// BT.601, as swscale takes gray from RGB, in units of 2^-16.
constexpr uint32_t luma_of_rgb[3] = {19595, 38470, 7471};

Features choose_features(const GradientOptions& options, const BitEncoding& encoding, bool is_premultiplied)
{
    const bool overlay = options.output == OutputMode::overlay;
    if (options.stats || options.quantum || (overlay && is_premultiplied))
        return overlay ? Features::all : Features::stats;
    if (overlay)
        return Features::overlay;
    if (options.norm != Norm::l2 || options.get_border_mode() != BorderMode::reflect ||
        options.threshold >= 0 || options.invert || options.gray)
        return Features::extended;
    const bool fits_fast_path = encoding.depth == 8 || (encoding.depth == 10 && encoding.bit_shift == 6);
    return options.scale == 1 && options.delta == 0 && fits_fast_path ? Features::fast_path
                                                                      : Features::scaled;
}

} // namespace

GradientKey choose_variant(const GradientOptions& options, const ImageFormat& format)
{
    return {get_storage(format.pixel_format),
            choose_features(options, format.pixel_format.encoding, format.repr.is_premultiplied)};
}

GradientParams plan_gradient(const GradientOptions& options, const ImageDesc& src,
                             const EdgeOutputParams& output)
{
    const PixelFormatInfo& pixel_format = src.format.pixel_format;
    GradientParams params{};
    params.output = output;
    params.output.set_strip_height(
        tuning::get_gradient_rows(options.quantum ? 0 : pixel_format.get_byte_count(src.size)));
    params.scale = options.scale;
    params.delta = options.delta;
    params.norm = options.norm;
    params.border = options.get_border_mode();
    params.threshold = options.threshold;
    params.invert = options.invert;
    params.nominal_range = src.format.get_range_mapping().scale;
    params.rgb_as_luma = options.is_luma_only();
    for (int i = 0; i < 3 && pixel_format.is_rgb(); i++)
        params.luma_weights[pixel_format.descriptor->comp[i].offset] = luma_of_rgb[i];
    return params;
}

} // namespace cudavf

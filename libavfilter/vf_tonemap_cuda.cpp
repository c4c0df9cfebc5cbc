// SPDX-License-Identifier: LGPL-2.1-or-later
// tonemap_cuda: convert_cuda with SDR BT.709 as its default output, and a choice of tone curves.
#include "convert/convert_filter.h"
#include "filter/adapter.h"

namespace cudavf {
namespace {

using namespace option;
using O = ConvertOptions;

constexpr std::array curve_options{
    make_enum_option("tonemap", "the tone curve", offsetof(O, tone_map.curve), ToneCurve::bt2390, FLAGS),
    make_constant("tonemap", "spline", "keeps shadows and midtones, as convert_cuda does", ToneCurve::spline,
                  FLAGS),
    make_constant("tonemap", "bt2390", "the EETF of ITU-R BT.2390", ToneCurve::bt2390, FLAGS),
    make_constant("tonemap", "hable", "John Hable's filmic curve", ToneCurve::hable, FLAGS),
    make_constant("tonemap", "mobius", "linear up to a knee, and then a Mobius transform", ToneCurve::mobius,
                  FLAGS),
    make_constant("tonemap", "reinhard", "Erik Reinhard's curve", ToneCurve::reinhard, FLAGS),
    make_constant("tonemap", "linear", "scales the peak to white", ToneCurve::linear, FLAGS),
    make_constant("tonemap", "gamma", "a power function", ToneCurve::gamma, FLAGS),
    make_constant("tonemap", "clip", "clips at white", ToneCurve::clip, FLAGS),
    make_constant("tonemap", "none", "clips each of R, G and B, with no gamut compression", ToneCurve::none,
                  FLAGS),
    make_enum_option("tonemap_mode", "what the curve is applied to", offsetof(O, tone_map.mode),
                     ToneMode::luminance, FLAGS),
    make_constant("tonemap_mode", "auto", "the same as itp", ToneMode::intensity, FLAGS),
    make_constant("tonemap_mode", "itp", "perceptual intensity", ToneMode::intensity, FLAGS),
    make_constant("tonemap_mode", "max", "the largest of R, G and B", ToneMode::max, FLAGS),
    make_constant("tonemap_mode", "rgb", "each of R, G and B", ToneMode::rgb, FLAGS),
    make_constant("tonemap_mode", "lum", "luminance", ToneMode::luminance, FLAGS),
    make_float_option("peak", "the source's peak in units of 10 cd/m^2; 0 follows the metadata",
                      offsetof(O, tone_map.peak), 0, 0, FLT_MAX, FLAGS),
    make_float_option("param", "the curve's parameter; 0 is its default", offsetof(O, tone_map.parameter), 0,
                      0, 100, FLAGS),
    make_float_option("desat", "desaturate above this multiple of white; 0 does not",
                      offsetof(O, tone_map.desaturation), 0, 0, FLT_MAX, FLAGS),
    make_bool_option("apply_dovi", "apply Dolby Vision metadata", offsetof(O, applies_dolby_vision), true,
                     FLAGS),
};

// A long and a short name for one of convert_cuda's options. They follow it in the table, so their default
// wins.
constexpr auto make_aliases(const char* name, const char* short_name, const char* help, int offset,
                            int default_value, int last, int first = -1)
{
    return add_alias(
        with_default(make_named_option(name, help, offset, first, last, name, FLAGS), default_value),
        short_name);
}

struct TonemapFilter : ConvertFilter {
    static constexpr const char* name = "tonemap_cuda";
    static constexpr auto option_table =
        make_table(curve_options, make_conversion_options(offsetof(O, conversion)),
                   make_color_space_options(offsetof(O, conversion)),
                   make_aliases("transfer", "t", "the same as out_transfer",
                                offsetof(O, conversion.out_transfer), AVCOL_TRC_BT709, AVCOL_TRC_NB - 1),
                   make_aliases("matrix", "m", "the same as out_color_matrix",
                                offsetof(O, conversion.out_matrix), AVCOL_SPC_BT709, AVCOL_SPC_NB - 1),
                   make_aliases("primaries", "p", "the same as out_primaries",
                                offsetof(O, conversion.out_primaries), AVCOL_PRI_BT709, AVCOL_PRI_NB - 1),
                   make_aliases("range", "r", "the same as out_range", offsetof(O, conversion.out_range),
                                AVCOL_RANGE_UNSPECIFIED, AVCOL_RANGE_JPEG, AVCOL_RANGE_UNSPECIFIED));

    TonemapFilter(FilterContext& context, const Options& options)
        : ConvertFilter(context, options, options.applies_dolby_vision)
    {
    }
};

} // namespace
} // namespace cudavf

extern "C" constinit const cudavf::FilterDefinition ff_vf_tonemap_cuda =
    cudavf::FilterAdapter<cudavf::TonemapFilter>::make_definition("Convert HDR to SDR using CUDA.");

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color_lut.h"

#include "color_matrix.h"
#include "color_space.h"
#include "cuda/kernel_cache.h"
#include "dolby_vision.h"

namespace cudavf {
namespace {

// Luminances, in cd/m^2.
constexpr float default_peak = 1000;
constexpr float classic_white = 100; // as in the tonemap filter
constexpr float sdr_black = sdr_white / 1000;
constexpr float hlg_black = 0.02F; // of the display on which the default curve takes HLG to be shown

// ITU-R BT.2100, from linear BT.2020. It includes this crosstalk between the cones.
constexpr Matrix3x4 lms_in_4096ths{{{1688, 2146, 262, 0}, {683, 2951, 462, 0}, {99, 309, 3688, 0}}};
constexpr Matrix3x4 lms_crosstalk{{{0.92, 0.04, 0.04, 0}, {0.04, 0.92, 0.04, 0}, {0.04, 0.04, 0.92, 0}}};

Matrix3x4 make_gain_matrix(double gain)
{
    return make_diagonal_matrix(gain, gain, gain);
}

// The luminance of signal 1.
float get_max_luminance(const Transfer& transfer)
{
    return transfer.kind == TransferKind::pq    ? pq_peak
           : transfer.kind == TransferKind::hlg ? hlg_peak
                                                : sdr_white;
}

float get_parameter(const ToneMapOptions& options)
{
    constexpr float below_one = 0.999F;
    const auto get_or_default = [&](float value) {
        return options.parameter > 0 ? options.parameter : value;
    };
    switch (options.curve) {
    case ToneCurve::gamma:
        return get_or_default(1.8F);
    case ToneCurve::reinhard:
        return std::min(get_or_default(0.5F), below_one);
    case ToneCurve::mobius:
        return std::min(get_or_default(0.3F), below_one);
    default:
        return get_or_default(1);
    }
}

// The constants are fitted to the gray ramps of libplacebo's default, for peaks from 300 to 10,000 cd/m^2.
void set_spline_pivot(ToneMapParams& params)
{
    constexpr float position = 0.375F;  // within the source's range of signals
    constexpr float adaptation = 0.31F; // from unchanged toward the same position in the destination's range
    constexpr float slope_exponent = 0.3F;
    params.pivot_in = position * params.peak_signal;
    params.pivot_out =
        std::lerp(params.pivot_in, std::lerp(params.black_signal, params.white_signal, position), adaptation);
    params.pivot_slope = std::pow((params.pivot_out - params.black_signal) / params.pivot_in, slope_exponent);
}

ToneMapParams plan_tone_map(const ToneMapOptions& options, float peak, float white, float black)
{
    ToneMapParams params{};
    params.curve = options.curve;
    params.mode = options.mode;
    params.white = white;
    params.peak = std::clamp(peak, white, pq_peak);
    params.parameter = get_parameter(options);
    params.desaturation = options.desaturation;
    params.peak_signal = pq::encode_luminance(params.peak);
    params.white_signal = pq::encode_luminance(white);
    params.black_signal = pq::encode_luminance(black);
    set_spline_pivot(params);
    return params;
}

// Returns the luminance that becomes the destination's signal 1.
float set_tone_map_params(const ColorSpace& src, const ColorSpace& dst, const ToneMapOptions& options,
                          LutParams& params)
{
    const bool is_pq = params.src_transfer.kind == TransferKind::pq;
    const float peak = options.peak > 0            ? 10 * options.peak
                       : is_pq && src.hdr.peak > 0 ? src.hdr.peak
                                                   : default_peak;
    params.tone_map.curve = ToneCurve::none;
    if (is_pq && params.dst_transfer.kind == TransferKind::hlg && peak > hlg_peak) // as ITU-R BT.2408 advises
        params.tone_map = plan_tone_map({ToneCurve::bt2390, ToneMode::max, 0, 0.5F, 0}, peak, hlg_peak, 0);
    if (!src.is_hdr() || dst.is_hdr())
        return get_max_luminance(params.dst_transfer);

    const bool is_classic = options.curve != ToneCurve::spline && options.curve != ToneCurve::bt2390;
    const float black = is_classic || params.dst_transfer.kind != TransferKind::power ? 0 : sdr_black;
    params.tone_map = plan_tone_map(options, peak, is_classic ? classic_white : sdr_white, black);
    params.dst_transfer.black = black / sdr_white;
    params.compresses_gamut = options.curve != ToneCurve::none;
    if (!is_pq && options.curve == ToneCurve::spline)
        params.src_transfer.black = hlg_black / hlg_peak;
    return params.tone_map.white;
}

// The curve has a corner where it reaches white. This gain puts that gray on a node, so interpolation keeps
// it.
float get_luma_gain(const LutParams& params)
{
    const ToneMapParams& tone_map = params.tone_map;
    const float luminance = tone_map.curve == ToneCurve::none     ? tone_map.white
                            : tone_map.curve == ToneCurve::clip   ? tone_map.white / tone_map.parameter
                            : tone_map.curve == ToneCurve::linear ? tone_map.peak / tone_map.parameter
                                                                  : tone_map.peak;
    const float signal = params.src_transfer.kind == TransferKind::pq
                             ? pq::encode_luminance(luminance)
                             : hlg::encode_scene(compute_power(luminance / hlg_peak, 1 / hlg::gamma));
    const float position = signal * lut::cell_count;
    return params.reshapes || position < 1 || signal > 1 ? 1 : std::floor(position) / position;
}

Result<Transfer> check_transfer(void* log, const ColorSpace& space)
{
    if (const std::optional<Transfer> transfer = get_transfer(space))
        return *transfer;
    const char* name = av_color_transfer_name(space.transfer);
    return log_invalid_argument(log, "Cannot convert from or to the %s transfer function.\n",
                                name ? name : "unknown");
}

} // namespace

Result<LutParams> plan_lut(void* log, const ImageFormat& src, const ImageFormat& dst,
                           const ToneMapOptions& options)
{
    LutParams params{};
    params.src_transfer = TRY_VALUE(check_transfer(log, src.space));
    params.dst_transfer = TRY_VALUE(check_transfer(log, dst.space));
    const Matrix3x4 bt2020_to_xyz = make_xyz_matrix(AVCOL_PRI_BT2020),
                    dst_to_xyz = make_xyz_matrix(get_primaries(dst));
    const Matrix3x4 to_lms = make_gain_matrix(1.0 / 4096) * lms_in_4096ths;

    Matrix3x4 to_bt2020 = invert_matrix(bt2020_to_xyz) * make_xyz_matrix(get_primaries(src));
    if (src.repr.matrix == AVCOL_SPC_IPT_C2) {
        if (!src.space.hdr.dolby_vision)
            return log_invalid_argument(log, "A frame in the ipt-c2 matrix has no Dolby Vision metadata.\n");
        to_bt2020 = invert_matrix(to_lms) * lms_crosstalk *
                    TRY_VALUE(set_reshaping_params(log, *src.space.hdr.dolby_vision, params));
    }
    copy_matrix(to_bt2020, params.to_bt2020, get_max_luminance(params.src_transfer));
    copy_matrix(to_lms, params.to_lms);
    copy_matrix(invert_matrix(to_lms), params.from_lms);

    const float white = set_tone_map_params(src.space, dst.space, options, params);
    copy_matrix(invert_matrix(dst_to_xyz) * bt2020_to_xyz, params.to_dst_primaries, 1 / white);
    for (int c = 0; c < 3; c++)
        params.dst_luminance[c] = static_cast<float>(dst_to_xyz[1][c]);

    const LutMatrices matrices = TRY_VALUE(compute_lut_matrices(log, src, dst));
    params.chroma_warp = params.src_transfer.kind == TransferKind::pq && !params.reshapes ? 0.875F : 0;
    params.luma_gain = get_luma_gain(params);
    copy_matrix(matrices.to_signal * make_diagonal_matrix(1 / params.luma_gain, 1, 1), params.to_signal);
    copy_matrix(make_gain_matrix(lut::get_max_code(dst.pixel_format.encoding)) * matrices.to_dst,
                params.to_codes);
    return params;
}

Status launch_lut_kernel(KernelCache& kernels, const LutParams& params)
{
    constexpr int node_count = lut::node_count * lut::node_count * lut::node_count;
    return kernels.launch_kernel(PTX(build_lut), divide_ceil(node_count, tuning::block_threads), params);
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// The options of sobel_cuda and the related filters.
#pragma once

#include "edge_output.h"
#include "filter/options.h"
#include "kernels/gradient/gradient_params.h"

namespace cudavf {

// Which norms mean something for an operator.
enum class NormChoice {
    none,    // it gives a magnitude
    lengths, // it gives two components, but not along x and y
    all,
};

struct GradientOptions {
    const AVClass* av_class;
    int planes;
    float scale;
    float delta;
    Norm norm;
    int border;
    int threshold;
    int invert;
    int gray;
    OutputMode output;
    Rgba color;
    int stats;
    char* region;
    int quantum;
    int async_depth;

    bool needs_readback() const { return stats; }

    // On RGB, luma is computed from each pixel.
    bool is_luma_only() const { return gray || output != OutputMode::edges; }

    BorderMode get_border_mode() const
    {
        return std::array{BorderMode::reflect, BorderMode::smear, BorderMode::color,
                          BorderMode::none}[border];
    }

    EdgeStyle get_edge_style() const
    {
        return {output, color, is_luma_only() ? std::nullopt : std::optional(planes),
                get_border_mode() == BorderMode::none};
    }
};

// Rejects options that conflict with each other or with the pixel format.
Status validate_options(void* log, const GradientOptions& options, const PixelFormatInfo& pixel_format);

// Returns an empty rectangle if the options have no region.
Result<Rect> parse_region(void* log, const GradientOptions& options);

template <NormChoice norms>
constexpr auto gradient_option_table = [] {
    using namespace option;
    using O = GradientOptions;
    constexpr int flags = RUNTIME_FLAGS;

    const std::array cpu_filter_options{
        make_int_option("planes", "components to filter, as a mask: Y, U, V, A or G, B, R, A",
                        offsetof(O, planes), 15, 0, 15, flags),
        make_float_option("scale", "multiply the gradient by this", offsetof(O, scale), 1, 0, 65535, flags),
        make_float_option("delta", "then add this", offsetof(O, delta), 0, -65535, 65535, flags),
    };
    const std::array unsigned_norms{
        make_enum_option("norm", "how the gradient's two components become one", offsetof(O, norm),
                         norms == NormChoice::all ? Norm::y : Norm::mean, flags),
        make_constant("norm", "l2", "sqrt(gx*gx + gy*gy)", Norm::l2, flags),
        make_constant("norm", "l1", "|gx| + |gy|", Norm::l1, flags),
        make_constant("norm", "mean", "the mean of |gx| and |gy|, each clipped first", Norm::mean, flags),
    };
    const std::array signed_norms{
        make_constant("norm", "sum", "gx - gy", Norm::sum, flags),
        make_constant("norm", "x", "gx: right minus left", Norm::x, flags),
        make_constant("norm", "y", "gy: below minus above", Norm::y, flags),
    };
    const std::array modes{
        make_enum_option("border", "what lies beyond the image", offsetof(O, border), 3, flags),
        make_constant("border", "mirror", "the image mirrored about its edge", 0, flags),
        make_constant("border", "replicate", "the outermost pixels", 1, flags),
        make_constant("border", "zero", "samples of 0", 2, flags),
        make_constant("border", "crop", "nothing: the output is 2 smaller each way", 3, flags),
        make_int_option("threshold", "output the maximum above this code value, else 0; -1 is off",
                        offsetof(O, threshold), -1, -1, 65535, flags),
        make_bool_option("invert", "subtract the result from the maximum", offsetof(O, invert), false, flags),
        make_bool_option("gray", "output the edges of luma as a gray image", offsetof(O, gray), false, flags),
        make_enum_option("output", "what the frame shows", offsetof(O, output), OutputMode::source, flags),
        make_constant("output", "edges", "the edges", OutputMode::edges, flags),
        make_constant("output", "overlay", "the source with its edges drawn in `color`", OutputMode::overlay,
                      flags),
        make_constant("output", "source", "the source untouched, for stats=1", OutputMode::source, flags),
        make_color_option("color", "color of the edges in an overlay", offsetof(O, color), "red", flags),
        make_bool_option("stats", "attach the mean, maximum and density of luma's edges", offsetof(O, stats),
                         false, flags),
        make_string_option("region", "measure only this rectangle, WxH+X+Y", offsetof(O, region), nullptr,
                           flags),
        make_int_option("quantum", "suspend the kernel after this many microseconds; 0 is off",
                        offsetof(O, quantum), 0, 0, INT_MAX, flags),
    };

    const auto pipelining = make_async_depth_options(offsetof(O, async_depth));
    if constexpr (norms == NormChoice::all)
        return make_table(cpu_filter_options, unsigned_norms, signed_norms, modes, pipelining);
    else if constexpr (norms == NormChoice::lengths)
        return make_table(cpu_filter_options, unsigned_norms, modes, pipelining);
    else
        return make_table(cpu_filter_options, modes, pipelining);
}();

} // namespace cudavf

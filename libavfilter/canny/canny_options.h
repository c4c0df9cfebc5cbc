// SPDX-License-Identifier: LGPL-2.1-or-later
// The options of canny_cuda.
#pragma once

#include "filter/options.h"
#include "gradient/edge_output.h"

namespace cudavf {

struct CannyOptions {
    const AVClass* av_class;
    float low, high;
    int is_l2;
    float sigma;
    OutputMode output;
    Rgba color;
    int invert;
};

constexpr auto canny_option_table = [] {
    using namespace option;
    using O = CannyOptions;
    constexpr int flags = RUNTIME_FLAGS;
    return make_table(std::array{
        make_float_option("low", "gradient above which an edge is followed, on the 8-bit scale",
                          offsetof(O, low), 100, 0, 65535, flags),
        make_float_option("high", "gradient above which an edge starts, on the 8-bit scale",
                          offsetof(O, high), 200, 0, 65535, flags),
        make_enum_option("norm", "how the gradient's two components become one", offsetof(O, is_l2), 1,
                         flags),
        make_constant("norm", "l1", "|gx| + |gy|", 0, flags),
        make_constant("norm", "l2", "sqrt(gx*gx + gy*gy)", 1, flags),
        make_float_option("sigma", "blur first, as gblur does; 0 is off", offsetof(O, sigma), 0, 0, 1024,
                          flags),
        make_enum_option("output", "what the frame shows", offsetof(O, output), OutputMode::overlay, flags),
        make_constant("output", "edges", "the edges, white on black", OutputMode::edges, flags),
        make_constant("output", "overlay", "the source with its edges drawn in `color`", OutputMode::overlay,
                      flags),
        make_color_option("color", "color of the edges in an overlay", offsetof(O, color), "red", flags),
        make_bool_option("invert", "mark all that is not an edge", offsetof(O, invert), false, flags),
    });
}();

} // namespace cudavf

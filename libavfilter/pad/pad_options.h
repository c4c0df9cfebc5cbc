// SPDX-License-Identifier: LGPL-2.1-or-later
// The options of pad_cuda.
#pragma once

#include "base/fill_color.h"
#include "base/orientation.h"
#include "convert/conversion_options.h"
#include "kernels/common/border_mode.h"
#include "scale/scale_options.h"

namespace cudavf {

enum class Eval : int { init, frame };

// The values between these two are indices of `transpose_dirs`.
constexpr int no_transpose = -1;
constexpr int transpose_by_matrix = std::size(transpose_dirs);

struct PadOptions {
    const AVClass* av_class;
    char *width, *height;
    char *x, *y; // null unless given
    Rgba color;
    Eval eval;
    AVRational aspect;
    int passthrough;
    Fit fit;
    BorderMode fill;
    float sigma;
    int transpose;
    Interpolation interpolation;
    int antialias;
    int autocrop;
    int async_depth;
    ConversionOptions conversion;

    bool needs_readback() const { return autocrop; }
};

constexpr auto pad_option_table = [] {
    using namespace option;
    using O = PadOptions;
    const std::array geometry{
        make_string_option("width", "canvas width expression", offsetof(O, width), "iw", FLAGS),
        make_string_option("w", "canvas width expression", offsetof(O, width), "iw", FLAGS),
        make_string_option("height", "canvas height expression", offsetof(O, height), "ih", FLAGS),
        make_string_option("h", "canvas height expression", offsetof(O, height), "ih", FLAGS),
        make_string_option("x", "left edge of the image; -1 centers (default 0, or centered with fit)",
                           offsetof(O, x), nullptr, FLAGS),
        make_string_option("y", "top edge of the image; -1 centers (default 0, or centered with fit)",
                           offsetof(O, y), nullptr, FLAGS),
        make_color_option("color", "color of the padding", offsetof(O, color), "black", FLAGS),
        make_enum_option("eval", "when to evaluate the canvas size", offsetof(O, eval), Eval::frame, FLAGS),
        make_constant("eval", "init", "once", Eval::init, FLAGS),
        make_constant("eval", "frame", "whenever the input changes", Eval::frame, FLAGS),
        make_rational_option("aspect", "grow the canvas to this display aspect ratio", offsetof(O, aspect),
                             FLAGS),
        make_bool_option("passthrough", "forward frames without a copy when there is nothing to pad",
                         offsetof(O, passthrough), true, FLAGS),
    };
    const std::array fill{
        make_enum_option("fill", "how to fill the padding", offsetof(O, fill), BorderMode::blur, FLAGS),
        make_constant("fill", "color", "one color", BorderMode::color, FLAGS),
        make_constant("fill", "smear", "the outermost pixels", BorderMode::smear, FLAGS),
        make_constant("fill", "mirror", "the image mirrored, repeating its edge", BorderMode::mirror, FLAGS),
        make_constant("fill", "reflect", "the image mirrored about its edge", BorderMode::reflect, FLAGS),
        make_constant("fill", "wrap", "the image tiled", BorderMode::wrap, FLAGS),
        make_constant("fill", "blur", "a blurred copy that covers the canvas", BorderMode::blur, FLAGS),
        make_float_option("sigma", "strength of fill=blur, in pixels of the canvas", offsetof(O, sigma), 20,
                          0, 1024, FLAGS),
    };
    const std::array source{
        make_bool_option("antialias", "widen the filter when fit downscales", offsetof(O, antialias), true,
                         FLAGS),
        make_bool_option("autocrop", "crop the input's black borders before fitting", offsetof(O, autocrop),
                         false, FLAGS),
        make_named_option("transpose", "rotate or flip the image first", offsetof(O, transpose), no_transpose,
                          transpose_by_matrix, "transpose", FLAGS),
        make_constant("transpose", "none", "leave it as it is", no_transpose, FLAGS),
        make_constant("transpose", "auto", "follow the frame's display matrix, and remove it",
                      transpose_by_matrix, FLAGS),
    };
    std::array<AVOption, std::size(transpose_dirs)> directions{};
    for (size_t i = 0; i < directions.size(); i++)
        directions[i] = make_constant("transpose", transpose_dirs[i].name, transpose_dirs[i].help, i, FLAGS);
    return make_table(geometry, make_fit_options(offsetof(O, fit), Fit::none), fill,
                      make_interpolation_options(offsetof(O, interpolation)), source, directions,
                      make_conversion_options(offsetof(O, conversion)),
                      make_color_space_options(offsetof(O, conversion)),
                      make_async_depth_options(offsetof(O, async_depth)));
}();

} // namespace cudavf

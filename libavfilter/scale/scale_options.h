// SPDX-License-Identifier: LGPL-2.1-or-later
// The options of the filters that fit an image into a rectangle.
#pragma once

#include "compose/composition.h"
#include "filter/options.h"
#include "fit.h"

#include <utility>

namespace cudavf {

// With the numbers of scale_cuda, whose 0 is its default.
enum class Interpolation : int { default_value, nearest, bilinear, bicubic, lanczos };

constexpr ScaleFilter get_scale_filter(Interpolation interpolation)
{
    constexpr ScaleFilter filters[] = {ScaleFilter::bicubic, ScaleFilter::nearest, ScaleFilter::bilinear,
                                       ScaleFilter::bicubic, ScaleFilter::lanczos};
    return filters[std::to_underlying(interpolation)];
}

// The size to which `src` is scaled, where `sar` is its sample aspect ratio relative to that of `dst`. A
// length that is neither that of src nor that of dst is a multiple of the alignment.
Size fit_size(Size src, AVRational sar, Size dst, Fit fit, Size alignment);

constexpr auto make_fit_options(int offset, Fit default_value)
{
    using namespace option;
    return std::array{
        with_default(
            make_enum_option("fit", "how to scale the image into its rectangle", offset, Fit::stretch, FLAGS),
            std::to_underlying(default_value)),
        make_constant("fit", "none", "keep its size", Fit::none, FLAGS),
        make_constant("fit", "contain", "as large as fits", Fit::contain, FLAGS),
        make_constant("fit", "cover", "fill the rectangle and crop the excess", Fit::cover, FLAGS),
        make_constant("fit", "shrink", "contain, but never enlarge", Fit::shrink, FLAGS),
        make_constant("fit", "stretch", "fill the rectangle, whatever its shape", Fit::stretch, FLAGS),
    };
}

constexpr auto make_interpolation_options(int offset)
{
    using namespace option;
    return std::array{
        make_enum_option("interp_algo", "how fit scales", offset, Interpolation::lanczos, FLAGS),
        make_constant("interp_algo", "bicubic", "sharp, with little ringing (the default)",
                      Interpolation::bicubic, FLAGS),
        make_constant("interp_algo", "bilinear", "soft, with no ringing", Interpolation::bilinear, FLAGS),
        make_constant("interp_algo", "lanczos", "the sharpest", Interpolation::lanczos, FLAGS),
        make_constant("interp_algo", "nearest", "the nearest pixel", Interpolation::nearest, FLAGS),
    };
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scale_options.h"

#include <cmath>

namespace cudavf {

Size fit_size(Size src, AVRational sar, Size dst, Fit fit, Size alignment)
{
    if (fit == Fit::none)
        return src;
    if (fit == Fit::stretch)
        return dst;
    const double width = src.width * av_q2d(sar);
    const double height = src.height;
    const auto [contain_scale, cover_scale] = std::minmax({dst.width / width, dst.height / height});
    const double scale = fit == Fit::cover    ? cover_scale
                         : fit == Fit::shrink ? std::min(contain_scale, 1.0)
                                              : contain_scale;

    const auto round_length = [&](double length, int unscaled, int limit, int step) {
        constexpr double max_length = 1 << 30;
        length = std::min(length, max_length);
        const long long nearest = std::llround(length);
        if (fit == Fit::cover)
            return static_cast<int>(std::max<long long>(nearest, limit));
        const long long in_steps = std::max(std::llround(length / step), 1LL) * step;
        return static_cast<int>(
            std::min<long long>(nearest == unscaled || nearest == limit ? nearest : in_steps, limit));
    };
    return {round_length(width * scale, src.width, dst.width, alignment.width),
            round_length(height * scale, src.height, dst.height, alignment.height)};
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// The size and position expressions of pad, crop and overlay.
#pragma once

#include "base/pixel_format.h"
#include "base/unique_ptr.h"

#include <cmath>

namespace cudavf {

struct ExpressionVariables {
    double in_w = NAN, in_h = NAN, a = NAN, sar = NAN, dar = NAN, hsub = NAN, vsub = NAN;
    double out_w = NAN, out_h = NAN, x = NAN, y = NAN;
    double n = 0, t = NAN;

    ExpressionVariables() = default;

    // An unknown sample aspect ratio counts as 1:1.
    ExpressionVariables(Size input, AVRational sample_aspect_ratio, Size alignment);
};

inline AVRational get_sar_or_square(AVRational sample_aspect_ratio)
{
    return sample_aspect_ratio.num > 0 && sample_aspect_ratio.den > 0 ? sample_aspect_ratio
                                                                      : AVRational{1, 1};
}

class Expression {
public:
    // n and t exist only per frame. An overlay has them too, and its own names for the two sizes.
    enum class Scope { per_link, per_frame, overlay };

    static Result<Expression> parse_option(void* log, const char* option, const char* text,
                                           Scope scope = Scope::per_link);
    double evaluate_with(const ExpressionVariables& variables) const;

private:
    UniquePtr<AVExpr> parsed_;
};

// x may depend on y, and y on x.
inline void evaluate_position(const Expression& x, const Expression& y, ExpressionVariables& variables)
{
    variables.x = x.evaluate_with(variables);
    variables.y = y.evaluate_with(variables);
    variables.x = x.evaluate_with(variables);
}

} // namespace cudavf

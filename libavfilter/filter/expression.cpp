// SPDX-License-Identifier: LGPL-2.1-or-later
#include "expression.h"

namespace cudavf {
namespace {

struct Variable {
    const char* name;
    double ExpressionVariables::* value;
    Expression::Scope scope = Expression::Scope::per_link;
    bool is_shared = false; // with an overlay

    bool is_in_scope(Expression::Scope other) const
    {
        return other == Expression::Scope::overlay ? is_shared || scope == other : scope <= other;
    }
};

using V = ExpressionVariables;
using enum Expression::Scope;

constexpr Variable all_variables[] = {
    {"in_w", &V::in_w},
    {"iw", &V::in_w},
    {"in_h", &V::in_h},
    {"ih", &V::in_h},
    {"out_w", &V::out_w},
    {"ow", &V::out_w},
    {"out_h", &V::out_h},
    {"oh", &V::out_h},
    {"a", &V::a},
    {"sar", &V::sar},
    {"dar", &V::dar},
    {"x", &V::x, per_link, true},
    {"y", &V::y, per_link, true},
    {"hsub", &V::hsub, per_link, true},
    {"vsub", &V::vsub, per_link, true},
    {"n", &V::n, per_frame, true},
    {"t", &V::t, per_frame, true},
    {"main_w", &V::in_w, overlay},
    {"W", &V::in_w, overlay},
    {"main_h", &V::in_h, overlay},
    {"H", &V::in_h, overlay},
    {"overlay_w", &V::out_w, overlay},
    {"w", &V::out_w, overlay},
    {"overlay_h", &V::out_h, overlay},
    {"h", &V::out_h, overlay},
};

} // namespace

ExpressionVariables::ExpressionVariables(Size input, AVRational sample_aspect_ratio, Size alignment)
    : in_w(input.width), in_h(input.height), a(in_w / in_h),
      sar(av_q2d(get_sar_or_square(sample_aspect_ratio))), dar(a * sar), hsub(alignment.width),
      vsub(alignment.height)
{
}

Result<Expression> Expression::parse_option(void* log, const char* option, const char* text, Scope scope)
{
    const char* names[std::size(all_variables) + 1] = {};
    for (size_t i = 0; i < std::size(all_variables); i++)
        names[i] =
            all_variables[i].is_in_scope(scope) ? all_variables[i].name : "#"; // which no identifier matches
    AVExpr* parsed = nullptr;
    const int error = text ? av_expr_parse(&parsed, text, names, nullptr, nullptr, nullptr, nullptr, 0, log)
                           : AVERROR(EINVAL);
    Expression expression;
    expression.parsed_.reset(parsed);
    if (error < 0)
        av_log(log, AV_LOG_ERROR, "Cannot parse the expression %s='%s'.\n", option, text ? text : "");
    TRY(error);
    return expression;
}

double Expression::evaluate_with(const ExpressionVariables& v) const
{
    double values[std::size(all_variables)];
    for (size_t i = 0; i < std::size(all_variables); i++)
        values[i] = v.*all_variables[i].value;
    return av_expr_eval(parsed_.get(), values, nullptr);
}

} // namespace cudavf

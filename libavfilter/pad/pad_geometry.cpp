// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pad_geometry.h"

#include <algorithm>
#include <climits>

namespace cudavf {
namespace {

int round_down(int value, int alignment)
{
    return value & -alignment;
}

Size align_size(Size size, Size alignment)
{
    return {std::max(round_down(size.width, alignment.width), 1),
            std::max(round_down(size.height, alignment.height), 1)};
}

int get_row_alignment(const PadInput& input)
{
    return input.alignment.height * (input.keeps_fields ? 2 : 1);
}

bool has_aspect(const PadOptions& options)
{
    return options.aspect.num > 0 && options.aspect.den > 0;
}

bool is_frame_size(double width, double height)
{
    // At debug level, because the caller logs a more specific error.
    return width >= 1 && width <= INT_MAX && height >= 1 && height <= INT_MAX &&
           av_image_check_size(static_cast<unsigned>(width), static_cast<unsigned>(height), AV_LOG_DEBUG,
                               nullptr) >= 0;
}

Size fit_input(const PadInput& input, Size dst, Fit fit)
{
    return fit_size(input.size, input.get_sar(), dst, fit, {input.alignment.width, get_row_alignment(input)});
}

// As in scale, a length of -n keeps the aspect ratio and is a multiple of n. Returns whether there was one.
bool derive_negative_lengths(const PadInput& input, Fit fit, ExpressionVariables& v)
{
    if (v.out_w >= 0 && v.out_h >= 0)
        return false;
    const double width = v.in_w * (keeps_aspect_ratio(fit) ? av_q2d(input.get_sar()) : 1);
    const auto round_to_multiple = [](double length, double negative_multiple) {
        const double multiple = -std::trunc(negative_multiple);
        return std::max(std::round(length / multiple), 1.0) * multiple;
    };
    const double height = v.out_h < 0 ? v.in_h : std::trunc(v.out_h);
    if (v.out_h < 0)
        v.out_h = round_to_multiple(v.out_w < 0 ? height : std::trunc(v.out_w) * v.in_h / width, v.out_h);
    if (v.out_w < 0)
        v.out_w = round_to_multiple(height * width / v.in_h, v.out_w);
    return true;
}

// An offset that is out of range centers the image. So does -1 where the image exceeds the output.
int resolve_offset(double offset, int max_offset, int alignment)
{
    offset = std::trunc(offset);
    const bool in_range =
        offset >= std::min(max_offset, 0) && offset <= std::max(max_offset, 0) && offset != -1;
    const double centered =
        max_offset < 0 ? std::rint(max_offset / 2.0) : max_offset / 2.0; // as crop and as pad round
    const int rounded = static_cast<int>(in_range ? offset : centered);
    return rounded < 0 ? -round_down(-rounded, alignment) : round_down(rounded, alignment);
}

} // namespace

Status PadGeometry::parse_expressions()
{
    const char* default_offset = options_.fit == Fit::none ? "0" : "-1";
    width_ = TRY_VALUE(Expression::parse_option(log_, "w", options_.width));
    height_ = TRY_VALUE(Expression::parse_option(log_, "h", options_.height));
    x_ = TRY_VALUE(Expression::parse_option(log_, "x", options_.x ? options_.x : default_offset));
    y_ = TRY_VALUE(Expression::parse_option(log_, "y", options_.y ? options_.y : default_offset));
    return {};
}

Result<OutputSize> PadGeometry::compute_output_size(const PadInput& input) const
{
    OutputSize dst = TRY_VALUE(evaluate_size(input, {1, 1}));
    if (options_.fit == Fit::stretch)
        return dst;
    Size rounded = align_size(dst.size, input.alignment);
    if (options_.fit == Fit::none) {
        // Rounding must not crop an odd-sized image. To keep an aspect ratio, the output grows instead.
        const Rect rect = TRY_VALUE(evaluate_rect(input, dst));
        const bool crops_width = rect.x + rect.width > rounded.width;
        const bool crops_height = rect.y + rect.height > rounded.height;
        if ((crops_width || crops_height) && has_aspect(options_)) {
            dst = TRY_VALUE(evaluate_size(input, input.alignment));
            rounded = align_size(dst.size, input.alignment);
        } else {
            rounded = {crops_width ? dst.size.width : rounded.width,
                       crops_height ? dst.size.height : rounded.height};
        }
    }
    dst.size = rounded;
    return dst;
}

// The lengths are rounded up to multiples of `step` before the aspect ratio is applied.
Result<OutputSize> PadGeometry::evaluate_size(const PadInput& input, Size step) const
{
    ExpressionVariables v(input.size, input.get_sar(), input.alignment);
    const auto replace_zero = [](double length, double input_length) {
        return std::trunc(length) == 0 ? input_length : length;
    };
    v.out_w = width_.evaluate_with(v);
    v.out_h = replace_zero(height_.evaluate_with(v), v.in_h);
    v.out_w = replace_zero(width_.evaluate_with(v), v.in_w);

    // As in pad, this also makes a negative length valid.
    const bool are_ints = std::abs(v.out_w) <= INT_MAX && std::abs(v.out_h) <= INT_MAX;
    if (has_aspect(options_) && are_ints) {
        if (step != Size{1, 1}) {
            v.out_w = std::ceil(v.out_w / step.width) * step.width;
            v.out_h = std::ceil(v.out_h / step.height) * step.height;
        }
        const AVRational aspect =
            options_.fit == Fit::none ? av_div_q(options_.aspect, input.get_sar()) : options_.aspect;
        const int64_t height = av_rescale(static_cast<int>(v.out_w), aspect.den, aspect.num);
        if (static_cast<int>(v.out_h) < height)
            v.out_h = static_cast<double>(height);
        else
            v.out_w = static_cast<double>(av_rescale(static_cast<int>(v.out_h), aspect.num, aspect.den));
    }
    const bool is_derived =
        options_.fit != Fit::none && are_ints && derive_negative_lengths(input, options_.fit, v);
    if (!is_frame_size(v.out_w, v.out_h))
        return log_invalid_argument(
            log_, "w='%s' and h='%s' give a canvas of %.0fx%.0f, which no frame can have.\n", options_.width,
            options_.height, v.out_w, v.out_h);
    return OutputSize{{static_cast<int>(v.out_w), static_cast<int>(v.out_h)},
                      v.out_w,
                      v.out_h,
                      is_derived ? std::optional(input.get_display_aspect()) : std::nullopt};
}

Result<Rect> PadGeometry::compute_dst_rect(const PadInput& input, const OutputSize& dst) const
{
    if (options_.fit == Fit::none && !contains_size(dst.size, input.size))
        return log_invalid_argument(
            log_,
            "The %dx%d image does not fit on a %dx%d canvas; fit=shrink would scale it down, and "
            "fit=cover would fill the canvas with it.\n",
            input.size.width, input.size.height, dst.size.width, dst.size.height);
    return evaluate_rect(input, dst);
}

Result<Rect> PadGeometry::evaluate_rect(const PadInput& input, const OutputSize& dst) const
{
    // The rounding of a derived length must not leave a border.
    const bool fills_output = dst.derived_aspect == input.get_display_aspect() &&
                              (options_.fit != Fit::shrink || dst.size.height <= input.size.height);
    const Size size = fills_output ? dst.size : fit_input(input, dst.size, options_.fit);
    ExpressionVariables v(size, options_.fit == Fit::none ? input.get_sar() : AVRational{1, 1},
                          input.alignment);
    v.out_w = dst.unrounded_width;
    v.out_h = dst.unrounded_height;
    evaluate_position(x_, y_, v);
    if (!std::isfinite(v.x) || !std::isfinite(v.y))
        return log_invalid_argument(
            log_, "x and y give the position %g,%g, which is not a pair of numbers.\n", v.x, v.y);

    // As in pad, offsets are relative to the unrounded output, as long as the image stays within the rounded
    // one.
    const auto place_axis = [&](double requested, int length, int limit, double unrounded_length,
                                int alignment) {
        const int unrounded = options_.fit == Fit::none ? static_cast<int>(unrounded_length) : limit;
        const int result = resolve_offset(requested, unrounded - length, alignment);
        return result + length <= limit || unrounded == limit
                   ? result
                   : resolve_offset(requested, limit - length, alignment);
    };
    return Rect{place_axis(v.x, size.width, dst.size.width, dst.unrounded_width, input.alignment.width),
                place_axis(v.y, size.height, dst.size.height, dst.unrounded_height, get_row_alignment(input)),
                size.width, size.height};
}

Rect PadGeometry::compute_blur_rect(PadInput input, Size dst) const
{
    if (options_.fit == Fit::none) // the output has the input's sample aspect ratio
        input.sar_num = input.sar_den = 1;
    const Size size = fit_input(input, dst, Fit::cover);
    return {resolve_offset(-1, dst.width - size.width, input.alignment.width),
            resolve_offset(-1, dst.height - size.height, get_row_alignment(input)), size.width, size.height};
}

} // namespace cudavf

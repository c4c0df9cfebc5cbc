// SPDX-License-Identifier: LGPL-2.1-or-later
// Evaluates the size of pad_cuda's output and the image's rectangle in it, as pure functions of the input.
#pragma once

#include "filter/expression.h"
#include "pad_options.h"

namespace cudavf {

// The input after cropping and rotation.
struct PadInput {
    Size size;
    int sar_num, sar_den;
    Size alignment;    // of the output's chroma
    bool keeps_fields; // whether rows may only move by steps that keep their field parity

    AVRational get_sar() const { return {sar_num, sar_den}; }
    double get_display_aspect() const { return av_q2d(av_mul_q(get_sar(), {size.width, size.height})); }
    bool operator==(const PadInput&) const = default;
};

struct OutputSize {
    Size size;
    double unrounded_width, unrounded_height; // the `ow` and `oh` of the x and y expressions
    std::optional<double> derived_aspect;     // of the input, if a negative length was derived from it

    bool operator==(const OutputSize&) const = default;
};

class PadGeometry {
public:
    PadGeometry(void* log, const PadOptions& options) : log_(log), options_(options) {}

    Status parse_expressions();

    Result<OutputSize> compute_output_size(const PadInput& input) const;

    // Starts on a chroma sample, and lies within the output unless fit=cover.
    Result<Rect> compute_dst_rect(const PadInput& input, const OutputSize& dst) const;

    // The image, scaled to cover the output and centered.
    Rect compute_blur_rect(PadInput input, Size dst) const;

private:
    Result<OutputSize> evaluate_size(const PadInput& input, Size step) const;
    Result<Rect> evaluate_rect(const PadInput& input, const OutputSize& dst) const;

    void* log_;
    const PadOptions& options_;
    Expression width_, height_, x_, y_;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Copies a rectangle of a frame into a new frame, for crop_cuda and for crop on CUDA frames.
#pragma once

#include "compose/compositor.h"
#include "filter/filter_context.h"

namespace cudavf {

class Cropper {
public:
    explicit Cropper(FilterContext& context) : context_(context), compositor_(context.get_kernels()) {}

    Status set_size(Size size);

    // `in` has been validated. x and y are relative to its visible rectangle.
    Result<FramePtr> crop_frame(const AVFrame& in, int x, int y);

private:
    FilterContext& context_;
    Compositor compositor_;
    Size size_{};
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts an image to another pixel format, matrix and range.
#pragma once

#include "base/image_shape.h"
#include "conversion.h"
#include "kernels/convert/convert_params.h"

namespace cudavf {

struct PassContext;

struct ConvertKey {
    ColorMethod method;
    ConversionPath path;
    SrcLayout src_layout;

    bool operator==(const ConvertKey&) const = default;
};

struct ConvertPass {
    static constexpr const char* name = "convert";

    ConvertKey key;
    ConvertParams params; // without the planes
    size_t lut_index = 0; // into PassContext::luts, for the lut method

    // src must be aligned, and a multiple of tuning::convert_run wide.
    Status launch_kernels(const PassContext& context) const;
};

// `src` has the size of `dst`, and the conversion's source or intermediate format. Outside `rect`, dst is
// filled with `border_color`.
Result<ConvertPass> plan_conversion(void* log, const Conversion& conversion, const ImageShape& src,
                                    const ImageShape& dst, const Rect& rect,
                                    const ComponentValues& border_color);

} // namespace cudavf

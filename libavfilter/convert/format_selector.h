// SPDX-License-Identifier: LGPL-2.1-or-later
// Selects a filter's output format from its options, its links and each frame's color properties.
#pragma once

#include "conversion.h"
#include "conversion_options.h"
#include "filter/filter_context.h"

namespace cudavf {

class FormatSelector {
public:
    FormatSelector(FilterContext& context, const ConversionOptions& options)
        : context_(context), options_(options)
    {
    }

    // Offers the next filter the matrices and ranges that the options allow.
    static Status query_color_formats(const ConversionOptions& options, AVFilterFormatsConfig& output);

    Result<PixelFormatInfo> get_output_pixel_format() const;

    // Validates the options against the input link, and sets the color properties of the output link, which
    // must have its size.
    Result<Conversion> configure_links();

    // The input's format is completed with the options and with what players assume for unspecified
    // properties.
    Conversion select_conversion(const ImageDesc& input, const Orientation& orientation = {}) const;

    // Sets the color properties and side data of an output frame. Links do not say whether frames are HDR, so
    // this also corrects the matrix and range of those downstream.
    Status finish_frame(AVFrame& frame, const Conversion& conversion);

private:
    void select_color_space(Conversion& conversion) const;
    void drop_link_metadata(const Conversion& conversion) const;
    ColorRepr select_output_repr(const ImageFormat& src, const PixelFormatInfo& dst) const;

    FilterContext& context_;
    const ConversionOptions& options_;
    ColorRepr input_repr_, output_repr_;    // of the links, as they were configured
    bool is_matrix_free_ = false;           // neither the options nor a later filter require one
    std::optional<ColorSpace> first_space_; // for transfer_of_first_frame
    bool is_configured_ = false;            // until then, it is not known whether frames are HDR
    bool has_corrected_links_ = false;
};

} // namespace cudavf

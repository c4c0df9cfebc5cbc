// SPDX-License-Identifier: LGPL-2.1-or-later
// The conversions of filters that draw on their first input, and have no options for its format.
#pragma once

#include "conversion.h"

namespace cudavf {

// It changes nothing, but makes HDR10 of a Dolby Vision base layer, in which no color can be drawn.
Conversion select_main_conversion(const ImageFormat& input);

// With the matrix and the primaries that players assume where they are unspecified.
ImageFormat complete_format(const ImageDesc& desc);

// For an image that is drawn into `target`; dst is its complete_format(). Two untagged images have the same
// matrix. Between kinds of SDR only a wide gamut is converted, as the differences between the others are
// small, and FFmpeg's filters ignore them.
Conversion select_layer_conversion(const ImageDesc& layer, const ImageDesc& target);

} // namespace cudavf

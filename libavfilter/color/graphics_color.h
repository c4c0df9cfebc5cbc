// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts the color of a graphic, such as a subtitle, to the code values of an image.
#pragma once

#include "base/fill_color.h"

namespace cudavf {

// In SDR this is convert_rgba(). In HDR, the color is taken as SDR BT.709 whose white is at 203 cd/m^2.
Result<ComponentValues> convert_graphics_color(void* log, const Rgba& rgba, const ImageFormat& format);

} // namespace cudavf

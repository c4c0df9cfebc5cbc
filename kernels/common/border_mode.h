// SPDX-License-Identifier: LGPL-2.1-or-later
// What lies beyond the edge of an image.
#pragma once

namespace cudavf {

// The names are those of the fillborders filter. The comments show what follows the pixels `abc`. The values
// are those of pad_cuda's `fill` option.
enum class BorderMode : int {
    color,   // a constant; 0 for a stencil
    smear,   // ccc
    mirror,  // cba
    reflect, // bab
    wrap,    // abc
    blur,    // a blurred copy of the image
    none,    // neither read nor written
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts an RGBA color to the code values of an image format.
#pragma once

#include "image_desc.h"
#include "memo.h"

namespace cudavf {

using Rgba = std::array<uint8_t, 4>;

Result<ComponentValues> convert_rgba(void* log, const Rgba& rgba, const ImageFormat& format);

class FillColorCache {
public:
    Result<ComponentValues> convert_color(void* log, const Rgba& rgba, const ImageFormat& format);

private:
    Memo<std::pair<Rgba, ImageFormat>, ComponentValues> memo_;
};

} // namespace cudavf

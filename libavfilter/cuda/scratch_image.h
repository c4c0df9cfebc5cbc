// SPDX-License-Identifier: LGPL-2.1-or-later
// Device memory for an intermediate image.
#pragma once

#include "base/image_view.h"
#include "resources.h"

namespace cudavf {

class ScratchImage {
public:
    explicit ScratchImage(const Device& device) : buffer_(device) {}

    // The view is valid until the next call.
    Result<ImageView> reserve_image(const PixelFormatInfo& pixel_format, Size size)
    {
        TRY(buffer_.reserve_bytes(get_scratch_size(pixel_format, size)));
        return ImageView::from_scratch(pixel_format, size, buffer_.get_pointer<uint8_t>());
    }

private:
    DeviceBuffer buffer_;
};

} // namespace cudavf

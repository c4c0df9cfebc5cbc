// SPDX-License-Identifier: LGPL-2.1-or-later
// A non-owning view of an image's planes, in a frame or in scratch memory.
#pragma once

#include "image_desc.h"

namespace cudavf {

// The part of the frame that its crop fields leave.
inline Rect get_visible_rect(const AVFrame& frame)
{
    return {static_cast<int>(frame.crop_left), static_cast<int>(frame.crop_top),
            static_cast<int>(frame.width - frame.crop_left - frame.crop_right),
            static_cast<int>(frame.height - frame.crop_top - frame.crop_bottom)};
}

struct ImageView {
    PixelFormatInfo pixel_format;
    Size size{};
    Plane planes[max_planes]{};

    // Ignores the frame's crop fields.
    static ImageView from_frame(const PixelFormatInfo& pixel_format, const AVFrame& frame);

    // Lays out aligned planes in get_scratch_size() bytes.
    static ImageView from_scratch(const PixelFormatInfo& pixel_format, Size size, uint8_t* memory);

    ImageView get_subview(const Rect& rect) const;
    ImageView get_field(int parity) const;
    ImageView flip_vertically() const;

    // Whether every row starts on a multiple of vector_bytes.
    bool is_aligned() const;

    // `dst` has the same pixel format, and x and y are multiples of the chroma alignment.
    PlaneBlit make_blit(const ImageView& dst, int plane, int x = 0, int y = 0) const;
};

size_t get_scratch_size(const PixelFormatInfo& pixel_format, Size size);

// `rect` is in pixels of the plane.
Plane get_subplane(const Plane& plane, int pixel_bytes, const Rect& rect);

} // namespace cudavf

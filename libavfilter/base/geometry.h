// SPDX-License-Identifier: LGPL-2.1-or-later
// Sizes and rectangles, in pixels.
#pragma once

#include "kernels/common/plane.h"

#include <algorithm>

namespace cudavf {

struct Size {
    int width, height;

    bool operator==(const Size&) const = default;
};

// Of a frame, a frames context or a rectangle.
template <class Shape>
Size get_size(const Shape& shape)
{
    return {shape.width, shape.height};
}

inline Rect make_rect(Size size)
{
    return {0, 0, size.width, size.height};
}

inline bool contains_size(Size outer, Size inner)
{
    return outer.width >= inner.width && outer.height >= inner.height;
}

inline Rect clip_rect(const Rect& rect, Size bounds)
{
    const int x = std::max(rect.x, 0);
    const int y = std::max(rect.y, 0);
    return {x, y, std::min(rect.x + rect.width, bounds.width) - x,
            std::min(rect.y + rect.height, bounds.height) - y};
}

inline bool do_rects_overlap(const Rect& a, const Rect& b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

// The parity is 0 for the top field and 1 for the bottom field.
inline int get_field_height(int height, int parity)
{
    return (height + 1 - parity) / 2;
}

// `rect.y` must be even.
inline Rect get_field_rect(const Rect& rect, int parity)
{
    return {rect.x, rect.y / 2, rect.width, get_field_height(rect.height, parity)};
}

} // namespace cudavf

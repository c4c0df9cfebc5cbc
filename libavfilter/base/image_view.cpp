// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image_view.h"

namespace cudavf {
namespace {

Plane get_scratch_plane(const PlaneFormat& format, Size size, uint8_t* memory)
{
    constexpr int cache_line_bytes = 128;
    const Rect rect = format.get_plane_rect(make_rect(size));
    const int row_bytes = rect.width * format.pixel_bytes;
    return {memory, FFALIGN(row_bytes, cache_line_bytes), row_bytes, rect.height};
}

size_t get_plane_bytes(const Plane& plane)
{
    return static_cast<size_t>(plane.pitch) * plane.height;
}

} // namespace

size_t get_scratch_size(const PixelFormatInfo& pixel_format, Size size)
{
    size_t bytes = 0;
    for (int i = 0; i < pixel_format.plane_count; i++)
        bytes += get_plane_bytes(get_scratch_plane(pixel_format.planes[i], size, nullptr));
    return bytes;
}

Plane get_subplane(const Plane& plane, int pixel_bytes, const Rect& rect)
{
    return {plane.data + ptrdiff_t{rect.y} * plane.pitch + ptrdiff_t{rect.x} * pixel_bytes, plane.pitch,
            rect.width * pixel_bytes, rect.height};
}

ImageView ImageView::from_frame(const PixelFormatInfo& pixel_format, const AVFrame& frame)
{
    ImageView view{pixel_format};
    for (int i = 0; i < pixel_format.plane_count; i++)
        view.planes[i] = {frame.data[i], frame.linesize[i], 0, 0};
    return view.get_subview(make_rect(get_size(frame)));
}

ImageView ImageView::from_scratch(const PixelFormatInfo& pixel_format, Size size, uint8_t* memory)
{
    ImageView view{pixel_format, size};
    for (int i = 0; i < pixel_format.plane_count; i++) {
        view.planes[i] = get_scratch_plane(pixel_format.planes[i], size, memory);
        memory += get_plane_bytes(view.planes[i]);
    }
    return view;
}

ImageView ImageView::get_subview(const Rect& rect) const
{
    ImageView view{pixel_format, get_size(rect)};
    for (int i = 0; i < pixel_format.plane_count; i++) {
        const PlaneFormat& format = pixel_format.planes[i];
        view.planes[i] = get_subplane(planes[i], format.pixel_bytes, format.get_plane_rect(rect));
    }
    return view;
}

ImageView ImageView::get_field(int parity) const
{
    ImageView view{pixel_format, {size.width, get_field_height(size.height, parity)}};
    for (int i = 0; i < pixel_format.plane_count; i++) {
        const Plane& plane = planes[i];
        view.planes[i] = {plane.data + ptrdiff_t{parity} * plane.pitch, 2 * plane.pitch, plane.width,
                          get_field_height(plane.height, parity)};
    }
    return view;
}

ImageView ImageView::flip_vertically() const
{
    ImageView view = *this;
    for (int i = 0; i < pixel_format.plane_count; i++) {
        view.planes[i].data += ptrdiff_t{planes[i].height - 1} * planes[i].pitch;
        view.planes[i].pitch = -planes[i].pitch;
    }
    return view;
}

bool ImageView::is_aligned() const
{
    return std::ranges::all_of(planes, [](const Plane& plane) {
        return (reinterpret_cast<uintptr_t>(plane.data) | plane.pitch) % vector_bytes == 0;
    });
}

PlaneBlit ImageView::make_blit(const ImageView& dst, int plane, int x, int y) const
{
    const PlaneFormat& format = pixel_format.planes[plane];
    return {planes[plane],       dst.planes[plane],  (x >> format.shift_x) * format.pixel_bytes,
            y >> format.shift_y, format.pixel_bytes, 0};
}

} // namespace cudavf

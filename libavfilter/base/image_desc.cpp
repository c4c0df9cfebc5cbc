// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image_desc.h"

namespace cudavf {

ImageFormat ImageFormat::from_frame(const PixelFormatInfo& pixel_format, const AVFrame& frame)
{
    return {pixel_format,
            {frame.colorspace, frame.color_range, is_premultiplied(frame)},
            {frame.color_primaries, frame.color_trc, HdrMetadata::from_frame(frame)},
            frame.chroma_location};
}

bool ImageFormat::holds_rgb() const
{
    return pixel_format.is_rgb() || (repr.matrix == AVCOL_SPC_RGB && pixel_format.plane_count >= 3 &&
                                     pixel_format.get_chroma_alignment().width == 1);
}

RangeMapping ImageFormat::get_range_mapping(int component) const
{
    const int depth = pixel_format.encoding.depth;
    return component > 0 && !holds_rgb() ? RangeMapping::for_chroma(depth, is_full_range())
                                         : RangeMapping::for_luma(depth, is_full_range());
}

void ImageFormat::set_color_props(AVFrame& frame) const
{
    frame.colorspace = repr.matrix;
    frame.color_range = repr.range;
    frame.color_primaries = space.primaries;
    frame.color_trc = space.transfer;
    frame.chroma_location = chroma_location;
}

ChromaLocation ChromaLocation::from_enum(AVChromaLocation location)
{
    ChromaLocation result;
    av_chroma_location_enum_to_pos(&result.x, &result.y, location);
    return result;
}

ChromaLocation ChromaLocation::rotate_by(const Orientation& orientation) const
{
    const Rect point = orientation.rotate_rect({x, y, 0, 0}, {256, 256});
    return {point.x, point.y};
}

AVChromaLocation ChromaLocation::to_enum() const
{
    return av_chroma_location_pos_to_enum(std::min(x, 128), y); // there is no enumerator for the right edge
}

PixelFormatInfo rotate_pixel_format(const PixelFormatInfo& pixel_format, const Orientation& orientation)
{
    if (!orientation.transposes)
        return pixel_format;
    return pixel_format.with_chroma_alignment(orientation.rotate_size(pixel_format.get_chroma_alignment()));
}

AVChromaLocation rotate_chroma_location(const ImageFormat& format, const Orientation& orientation)
{
    if (format.chroma_location == AVCHROMA_LOC_UNSPECIFIED ||
        format.pixel_format.get_chroma_alignment().width == 1 ||
        rotate_pixel_format(format.pixel_format, orientation) != format.pixel_format)
        return format.chroma_location;
    return ChromaLocation::from_enum(format.chroma_location).rotate_by(orientation).to_enum();
}

} // namespace cudavf

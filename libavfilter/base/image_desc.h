// SPDX-License-Identifier: LGPL-2.1-or-later
// Describes an image: how its samples are stored, and which colors they represent.
#pragma once

#include "orientation.h"
#include "pixel_format.h"

struct AVDOVIMetadata;

namespace cudavf {

// How code values map to nonlinear RGB.
struct ColorRepr {
    AVColorSpace matrix = AVCOL_SPC_UNSPECIFIED;
    AVColorRange range = AVCOL_RANGE_UNSPECIFIED;
    bool is_premultiplied = false;

    static ColorRepr from_link(const AVFilterLink& link)
    {
        return {link.colorspace, link.color_range, false};
    }

    bool operator==(const ColorRepr&) const = default;
};

// It may change with every frame.
struct HdrMetadata {
    float peak = 0; // in cd/m^2; 0 if it is unknown

    // In the frame's side data. Null unless the base layer is not viewable without it.
    const AVDOVIMetadata* dolby_vision = nullptr;

    static HdrMetadata from_frame(const AVFrame& frame, bool reads_dolby_vision = true);

    bool operator==(const HdrMetadata&) const = default;
};

// How nonlinear RGB maps to light.
struct ColorSpace {
    AVColorPrimaries primaries = AVCOL_PRI_UNSPECIFIED;
    AVColorTransferCharacteristic transfer = AVCOL_TRC_UNSPECIFIED;
    HdrMetadata hdr;

    bool operator==(const ColorSpace&) const = default;

    bool is_hdr() const { return transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67; }
};

// A component's code value is `offset + scale * value`, where `value` is from 0 to 1, or for chroma from -0.5
// to 0.5.
struct RangeMapping {
    int offset, scale;

    static constexpr RangeMapping for_luma(int depth, bool is_full_range)
    {
        return is_full_range ? RangeMapping{0, (1 << depth) - 1}
                             : RangeMapping{16 << (depth - 8), 219 << (depth - 8)};
    }
    static constexpr RangeMapping for_chroma(int depth, bool is_full_range)
    {
        return {1 << (depth - 1), is_full_range ? (1 << depth) - 1 : 224 << (depth - 8)};
    }

    bool operator==(const RangeMapping&) const = default;
};

struct ImageFormat {
    PixelFormatInfo pixel_format;
    ColorRepr repr;
    ColorSpace space;
    AVChromaLocation chroma_location = AVCHROMA_LOC_UNSPECIFIED;

    static ImageFormat from_frame(const PixelFormatInfo& pixel_format, const AVFrame& frame);

    bool operator==(const ImageFormat&) const = default;

    // An RGB format, or 4:4:4 planes whose matrix says that they are G, B and R.
    bool holds_rgb() const;
    bool is_untagged() const // some files tag subsampled YUV as RGB
    {
        return !holds_rgb() && (repr.matrix == AVCOL_SPC_UNSPECIFIED || repr.matrix == AVCOL_SPC_RESERVED ||
                                repr.matrix == AVCOL_SPC_RGB);
    }
    bool is_full_range() const
    {
        return pixel_format.is_rgb() || repr.range == AVCOL_RANGE_JPEG ||
               (pixel_format.is_gray() && repr.range != AVCOL_RANGE_MPEG);
    }

    // Component 0 is luma, or one of R, G and B.
    RangeMapping get_range_mapping(int component = 0) const;

    void set_color_props(AVFrame& frame) const;
};

struct ImageDesc {
    ImageFormat format;
    Size size{};

    bool operator==(const ImageDesc&) const = default;
};

// The position of a chroma sample, in 1/256 of a pixel from the first pixel that it covers.
struct ChromaLocation {
    int x = 128, y = 128; // swscale takes an unspecified location as centered

    static ChromaLocation from_enum(AVChromaLocation location);

    bool operator==(const ChromaLocation&) const = default;

    ChromaLocation rotate_by(const Orientation& orientation) const;
    ChromaLocation in_field(int parity) const { return {x, (y + 256 * parity) / 2}; }

    // The nearest enumerator.
    AVChromaLocation to_enum() const;
};

// A transposition makes 4:2:2 into 4:4:0, which only a scratch image can hold.
PixelFormatInfo rotate_pixel_format(const PixelFormatInfo& pixel_format, const Orientation& orientation);

// Chroma that is not subsampled, or must be resampled after the rotation, keeps its location.
AVChromaLocation rotate_chroma_location(const ImageFormat& format, const Orientation& orientation);

} // namespace cudavf

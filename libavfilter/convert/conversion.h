// SPDX-License-Identifier: LGPL-2.1-or-later
// A pair of image formats, and what converting between them takes.
#pragma once

#include "base/default_matrix.h"
#include "color/color_matrix.h"
#include "color/color_space.h"

namespace cudavf {

struct Conversion {
    ImageFormat src, dst;

    // Whether the transfer function or the primaries change.
    bool needs_lut() const { return !have_same_color_space(src, dst); }

    // Whether an output component depends on several input components.
    bool mixes_components() const { return !have_same_matrix(src, dst) || needs_lut(); }

    // False if at most the color properties differ.
    bool changes_samples() const
    {
        return src.pixel_format != dst.pixel_format || src.is_full_range() != dst.is_full_range() ||
               mixes_components();
    }

    // Whether each plane needs only a bit shift or another size, which the scale pass can give it.
    bool is_per_plane() const
    {
        // At full range and for alpha, a change of depth is not a shift.
        const bool is_shift = src.is_full_range() == dst.is_full_range() &&
                              ((!dst.is_full_range() && !dst.pixel_format.has_alpha()) ||
                               src.pixel_format.encoding.depth == dst.pixel_format.encoding.depth);
        return src.pixel_format.plane_count == dst.pixel_format.plane_count &&
               !src.pixel_format.is_packed_rgb() && !dst.pixel_format.needs_unpacking() && is_shift &&
               !mixes_components();
    }

    // Whether an output pixel depends on neighboring pixels of an input in `pixel_format`.
    bool reads_neighbors(const PixelFormatInfo& pixel_format) const
    {
        const Size alignment = pixel_format.get_chroma_alignment();
        return alignment != dst.pixel_format.get_chroma_alignment() ||
               (alignment != Size{1, 1} && mixes_components());
    }

    // What the scale pass writes for this conversion: 16 bits, with the output's chroma subsampling.
    PixelFormatInfo get_intermediate_format() const
    {
        if (src.pixel_format.is_packed_rgb())
            return src.pixel_format;
        const bool keeps_subsampling = src.holds_rgb() || dst.pixel_format.is_gray();
        return src.pixel_format.with_16_bits().with_chroma_alignment(
            (keeps_subsampling ? src : dst).pixel_format.get_chroma_alignment());
    }
};

// What players assume for an untagged image.
inline AVColorSpace assume_matrix(const ImageFormat& format, Size size)
{
    return format.space.is_hdr() ? AVCOL_SPC_BT2020_NCL : get_default_matrix(size);
}

// The same on the way to RGB. Full range is that of JPEG, whose chroma is centered.
inline void assume_chroma_location(ImageFormat& format)
{
    if (!format.is_full_range() && format.chroma_location == AVCHROMA_LOC_UNSPECIFIED &&
        format.pixel_format.get_chroma_alignment().width > 1)
        format.chroma_location = AVCHROMA_LOC_LEFT;
}

} // namespace cudavf

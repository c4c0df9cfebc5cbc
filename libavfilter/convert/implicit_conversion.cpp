// SPDX-License-Identifier: LGPL-2.1-or-later
#include "implicit_conversion.h"

#include "dynamic_range.h"

namespace cudavf {
namespace {

bool is_standard_sdr(const ImageFormat& format)
{
    return !format.space.is_hdr() && get_primaries(format) != AVCOL_PRI_BT2020;
}

} // namespace

Conversion select_main_conversion(const ImageFormat& input)
{
    Conversion conversion{input, input};
    if (input.space.hdr.dolby_vision && !input.holds_rgb()) {
        select_reshaping(conversion);
        conversion.dst.repr.matrix = AVCOL_SPC_BT2020_NCL;
        conversion.dst.repr.range = AVCOL_RANGE_MPEG;
    }
    return conversion;
}

ImageFormat complete_format(const ImageDesc& desc)
{
    ImageFormat format = desc.format;
    if (format.is_untagged())
        format.repr.matrix = assume_matrix(format, desc.size);
    format.space.primaries = get_primaries(format);
    return format;
}

Conversion select_layer_conversion(const ImageDesc& layer, const ImageDesc& target)
{
    const ImageFormat input = select_main_conversion(layer.format).src;
    Conversion conversion{complete_format({input, layer.size}), complete_format(target)};
    auto& [src, dst] = conversion;
    if (dst.pixel_format.is_rgb() && input.is_untagged())
        assume_chroma_location(src);
    if (is_standard_sdr(src) && is_standard_sdr(dst)) {
        src.space = dst.space;
        if (input.is_untagged() && target.format.is_untagged())
            src.repr.matrix = dst.repr.matrix;
    }
    return conversion;
}

} // namespace cudavf

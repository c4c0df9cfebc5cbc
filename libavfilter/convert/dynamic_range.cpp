// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dynamic_range.h"

namespace cudavf {

bool loses_hdr(const Conversion& conversion)
{
    const auto& [src, dst] = conversion;
    return (dst.pixel_format.encoding.depth == 8 && src.pixel_format.encoding.depth > 8) ||
           (dst.pixel_format.is_gray() && !src.pixel_format.is_gray()) ||
           (!have_same_matrix(src, dst) && dst.repr.matrix != AVCOL_SPC_BT2020_NCL);
}

void select_reshaping(Conversion& conversion)
{
    auto& [src, dst] = conversion;
    src.repr.matrix = AVCOL_SPC_IPT_C2;
    src.space.primaries = dst.space.primaries = AVCOL_PRI_BT2020;
    src.space.transfer = dst.space.transfer = AVCOL_TRC_SMPTE2084;
}

void set_output_transfer(Conversion& conversion, AVColorTransferCharacteristic transfer)
{
    ColorSpace& space = conversion.dst.space;
    space.transfer = transfer;
    if (space.is_hdr() != conversion.src.space.is_hdr())
        space.primaries = space.is_hdr() ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
}

} // namespace cudavf

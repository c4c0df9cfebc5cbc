// SPDX-License-Identifier: LGPL-2.1-or-later
#include "unpack_pass.h"

#include "compose/pass_context.h"
#include "kernels/convert/unpack_params.h"

namespace cudavf {

Status UnpackPass::launch_kernels(const PassContext& context)
{
    const PixelFormatInfo &src = context.src.pixel_format, &dst = context.dst.pixel_format;
    UnpackParams params{};
    params.layout = src.is_float()        ? PackedLayout::planar_float
                    : dst.is_packed_rgb() ? PackedLayout::three_bytes
                                          : PackedLayout::three_shorts;
    for (int c = 0; c < dst.plane_count; c++) {
        const AVComponentDescriptor& component = src.descriptor->comp[c];
        const int index = dst.descriptor->comp[c].plane;
        const int offset = dst.is_packed_rgb() ? 0 : component.offset;
        PlaneBlit& plane = params.planes[index];
        plane.dst = context.dst.planes[index];
        plane.src = context.src.planes[component.plane];
        plane.src.data += offset;
        plane.src.width -= offset;
    }
    params.strips = Strips::from_planes(params.planes, 1);
    return context.kernels.launch_kernel(PTX(unpack), params.strips.blocks.block_count, params);
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pad_pass.h"

#include "compose/pass_context.h"
#include "kernels/pad/pad_params.h"

namespace cudavf {
namespace {

PadParams make_params(const PadPass& pass, const ImageView& src, const ImageView& dst)
{
    PadParams params{};
    for (int i = 0; i < src.pixel_format.plane_count; i++) {
        params.planes[i] = src.make_blit(dst, i, pass.x, pass.y);
        params.planes[i].color = dst.pixel_format.pack_word(i, pass.color);
    }
    params.strips = Strips::from_planes(params.planes, 1);
    params.valid_mask = src.pixel_format.encoding.valid_mask;
    params.border_mode = pass.border_mode;
    return params;
}

} // namespace

Status PadPass::launch_kernels(const PassContext& context) const
{
    const PadParams params = make_params(*this, context.src, context.dst);
    return context.kernels.launch_kernel(border_mode == BorderMode::color ? PTX(pad) : PTX(extend),
                                         params.strips.blocks.block_count, params);
}

Status FlipPass::launch_kernels(const PassContext& context)
{
    // With src just left of dst, all of dst is the mirrored border.
    PadParams params = make_params({.border_mode = BorderMode::mirror}, context.src, context.dst);
    for (PlaneBlit& plane : params.planes)
        plane.left = -plane.src.width;
    return context.kernels.launch_kernel(PTX(extend), params.strips.blocks.block_count, params);
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "transpose_pass.h"

#include "compose/pass_context.h"
#include "kernels/transpose/transpose_params.h"

namespace cudavf {

Status TransposePass::launch_kernels(const PassContext& context)
{
    const ImageView &src = context.src, &dst = context.dst;
    const auto count_tiles = [](const Plane& plane) -> uint32_t {
        return divide_ceil(plane.width, tuning::transpose_tile_bytes);
    };
    TransposeParams params{};
    params.valid_mask = src.pixel_format.encoding.valid_mask;
    for (int i = 0; i < src.pixel_format.plane_count; i++)
        params.planes[params.blocks.add_job(count_tiles(src.planes[i]) * count_tiles(dst.planes[i]))] = {
            src.planes[i], dst.planes[i], src.pixel_format.planes[i].pixel_bytes, count_tiles(src.planes[i])};
    return context.kernels.launch_kernel(PTX(transpose), params.blocks.block_count, params);
}

} // namespace cudavf

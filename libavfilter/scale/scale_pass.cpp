// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scale_pass.h"

#include "compose/pass_context.h"

namespace cudavf {
namespace {

FilterBank locate_bank(const PlaneJob& job, int axis, uint8_t* memory)
{
    FilterBank bank = job.coeff_jobs[axis].bank;
    bank.coeffs = reinterpret_cast<float*>(memory + job.bank_offsets[axis]);
    bank.offsets = reinterpret_cast<int*>(bank.coeffs + bank.get_coeff_count());
    return bank;
}

Plane locate_dst(const PlaneJob& job, const ImageView& dst, uint8_t* memory)
{
    if (job.writes_dst)
        return get_subplane(dst.planes[job.plane], dst.pixel_format.planes[job.plane].pixel_bytes,
                            job.dst_rect);
    Plane plane = job.params.dst;
    plane.data = memory + job.scratch_offset;
    return plane;
}

Status launch_batch(const PassContext& context)
{
    ResampleParams& params = *context.batch;
    TRY(context.kernels.launch_kernel(PTX(resample), params.blocks.block_count, params));
    params.blocks = {};
    return {};
}

} // namespace

Status ScalePass::compute_coeffs(const PassContext& context) const
{
    for (int launch = 0; launch < plan.launch_count; launch++) {
        CoeffParams params{};
        for (const PlaneJob& job : plan.get_jobs()) {
            if (job.launch != launch || job.params.kind != JobKind::filter)
                continue;
            for (int axis = 0; axis < 2; axis++) {
                const FilterBank bank = locate_bank(job, axis, context.scratch + scratch_offset);
                const int index =
                    params.blocks.add_job(divide_ceil(bank.get_coeff_count(), tuning::block_threads));
                params.jobs[index] = job.coeff_jobs[axis];
                params.jobs[index].bank = bank;
            }
        }
        if (params.blocks.block_count > 0)
            TRY(context.kernels.launch_kernel(PTX(resample).with_entry("compute_coeffs"),
                                              params.blocks.block_count, params));
    }
    return {};
}

Status ScalePass::launch_kernels(const PassContext& context) const
{
    uint8_t* const memory = context.scratch + scratch_offset;
    ResampleParams& params = *context.batch;
    for (int launch = 0; launch < plan.launch_count; launch++) {
        if (params.blocks.job_count + std::ranges::count(plan.get_jobs(), launch, &PlaneJob::launch) >
            max_resample_jobs)
            TRY(launch_batch(context));
        Plane previous_dst{};
        for (const PlaneJob& job : plan.get_jobs()) {
            const Plane dst = locate_dst(job, context.dst, memory);
            const Plane src = job.launch == 0 ? context.src.planes[job.plane] : previous_dst;
            previous_dst = dst;
            if (job.launch != launch)
                continue;
            ResampleJob located = job.params;
            located.src = src;
            located.dst = dst;
            if (located.kind == JobKind::filter) {
                located.columns = locate_bank(job, 0, memory);
                located.rows = locate_bank(job, 1, memory);
            }
            if (located.kind == JobKind::copy) // of what fits
                located.src = {src.data, src.pitch, dst.width, dst.height};
            located.tile_count_x = divide_ceil(located.columns.outputs, located.tile_width);
            const int tile_count_y = divide_ceil(located.rows.outputs, tuning::tile_rows);
            params.jobs[params.blocks.add_job(located.tile_count_x * tile_count_y)] = located;
        }
        if (!is_batched || launch + 1 < plan.launch_count)
            TRY(launch_batch(context));
    }
    return {};
}

} // namespace cudavf

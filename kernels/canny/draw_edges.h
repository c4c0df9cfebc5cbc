// SPDX-License-Identifier: LGPL-2.1-or-later
// Draws the strong pixels, and the weak ones that are joined to them.
#pragma once

#include "job_list.h"
#include "kernels/pad/pad.h"
#include "kernels/stencil/edge_writers.h"

namespace cudavf {

// A bit for each pixel of each thread's strip, row by row.
DEVICE uint32_t& get_strip_edges(uint32_t thread, int row)
{
    SHARED uint32_t edges[tuning::drawing_rows * tuning::block_threads];
    return edges[row * tuning::block_threads + thread];
}

// Adds a run's pixels to a strip's edges, if the run is joined to a strong pixel.
struct FindJob {
    uint32_t run;
    uint16_t pixels;
    uint8_t thread, row;

    DEVICE void run_job(const UnionFind& sets) const
    {
        if (sets.find_root(run) == EdgeMap::strong_root)
            fetch_add_shared(get_strip_edges(thread, row), pixels);
    }
};

// Of a strip that is `count` pixels wide.
template <int count>
DEVICE void find_edges(const EdgeMap& map, int x, int y)
{
    const UnionFind sets(map);
    const int column = x / EdgeMask::pixels, first = x % EdgeMask::pixels;
    EdgeMask masks[tuning::drawing_rows];
    UNROLL
    for (int row = 0; row < tuning::drawing_rows; row++)
        masks[row] = sets.load_mask(column, y + row);

    const JobList<FindJob, tuning::find_list_capacity> list(sets);
    UNROLL
    for (int row = 0; row < tuning::drawing_rows; row++) {
        get_strip_edges(get_thread_index(), row) = masks[row].strong >> first;
        const WeakRuns runs{(y + row) * map.column_count + column, masks[row].weak};
        for (uint32_t rest = runs.bits & ((1U << count) - 1) << first; rest;) {
            const WeakRun run = runs.pop_run(rest);
            list.add_job({run.id, static_cast<uint16_t>(run.pixels >> first),
                          static_cast<uint8_t>(get_thread_index()), static_cast<uint8_t>(row)});
        }
    }
    list.run_jobs();
    sync_threads();
}

template <class Loader, class Writer>
DEVICE void draw_strip(const CannyParams& params, Strip strip, int end, Writer writer, bool needs_source)
{
    const Plane& src = params.dst.planes[0].src;
    find_edges<Loader::count>(params.map, strip.x / Loader::pixel_bytes, strip.y);
    NO_UNROLL
    for (int y = strip.y; y < end; y++) {
        const Vector src_pixels =
            needs_source ? read_bytes(get_row_address(src, y), strip.x, src.width, 0) : Vector{};
        const uint32_t edges = get_strip_edges(get_thread_index(), y - strip.y);
        uint32_t codes[Loader::count];
        UNROLL
        for (int i = 0; i < Loader::count; i++)
            codes[i] = edges >> i & 1 ? params.edge_code : params.background_code;
        writer.write_row(y, codes, mask_vector(src_pixels, params.dst.encoding.valid_mask));
    }
}

template <class Loader, bool overlays>
DEVICE void draw_edges(const CannyParams& params)
{
    const EdgeOutputParams& dst = params.dst;
    const Strip strip = locate_strip(dst.strips, get_block_index());
    const PlaneBlit& plane = dst.planes[strip.plane];
    const int end = compute_min(strip.y + dst.strips.rows, plane.dst.height);
    if (strip.plane > 0) {
        NO_UNROLL
        for (int y = strip.y; y < end; y++)
            pad_vector(plane, dst.encoding.valid_mask, strip.x, y);
    } else if constexpr (overlays) {
        draw_strip<Loader>(params, strip, end, OverlayWriter<Loader>(dst, strip), true);
    } else {
        draw_strip<Loader>(params, strip, end, EdgeWriter<Loader>(dst, strip), Loader::pixel_bytes == 4);
    }
}

} // namespace cudavf

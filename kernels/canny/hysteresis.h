// SPDX-License-Identifier: LGPL-2.1-or-later
// Follows weak edges for any distance in one launch, by joining each run to all that it touches.
#pragma once

#include "job_list.h"

namespace cudavf {

struct MergeJob {
    uint32_t run, earlier;

    DEVICE void run_job(const UnionFind& sets) const
    {
        sets.merge_sets(run, earlier);
        if (earlier != EdgeMap::strong_root)
            sets.find_root(run); // shortens the way for later searches
    }
};

using MergeList = JobList<MergeJob, tuning::merge_list_capacity>;

// To each of the earlier runs that has one of the `touched` pixels.
DEVICE void list_merges(uint32_t run, const WeakRuns& earlier, uint32_t touched, const MergeList& list)
{
    for (touched &= earlier.bits; touched;)
        list.add_job({run, earlier.pop_run(touched).id});
}

// Those of one EdgeMask, to the strong pixels around them and to the runs above and to the left.
DEVICE void list_merges(const EdgeMap& map, int index, const MergeList& list)
{
    const UnionFind sets(map);
    const int column = index % map.column_count;
    const int y = index / map.column_count;
    EdgeMask neighbors[3][3];
    uint32_t strong[3] = {};
    UNROLL
    for (int row = 0; row < 3; row++) {
        UNROLL
        for (int i = 0; i < 3; i++) {
            neighbors[row][i] = sets.load_mask(column + i - 1, y + row - 1);
            strong[i] |= neighbors[row][i].strong;
        }
    }
    const uint32_t beside_strong =
        strong[0] >> 31 | strong[1] << 1 | strong[1] | strong[1] >> 1 | strong[2] << 31;

    const WeakRuns own{index, neighbors[1][1].weak};
    const WeakRuns above{index - map.column_count, neighbors[0][1].weak};
    const WeakRuns right{above.index + 1, neighbors[0][2].weak};
    // The two on the left touch each other, so one of them is enough.
    const bool is_same_row = neighbors[1][0].weak >> 31;
    const WeakRuns left{(is_same_row ? index : above.index) - 1,
                        is_same_row ? neighbors[1][0].weak : neighbors[0][0].weak};

    for (uint32_t rest = own.bits; rest;) {
        const WeakRun run = own.pop_run(rest);
        if (run.pixels & beside_strong)
            list.add_job({run.id, EdgeMap::strong_root});
        list_merges(run.id, above, run.pixels << 1 | run.pixels | run.pixels >> 1, list);
        list_merges(run.id, right, run.pixels >> 31, list);
        list_merges(run.id, left, run.pixels << 31, list);
    }
}

DEVICE void link_edges(const EdgeMap& map)
{
    const UnionFind sets(map);
    const MergeList list(sets);
    // A block's threads come from parts of the image that lie far apart, so that a busy part is shared by
    // many.
    constexpr int group_size = tuning::adjacent_masks;
    const uint32_t group = get_thread_index() / group_size * get_grid_size() + get_block_index();
    list_merges(map, static_cast<int>(group * group_size + get_thread_index() % group_size), list);
    list.run_jobs();
}

} // namespace cudavf

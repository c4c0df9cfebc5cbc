// SPDX-License-Identifier: LGPL-2.1-or-later
// A union-find on runs of weak pixels. Threads join trees
// in any order, but which runs end up in one tree does not depend on it.
#pragma once

#include "canny_params.h"
#include "kernels/common/bytes.h"

namespace cudavf {

DEVICE uint32_t get_lowest_bit(uint32_t bits)
{
    return bits & -bits;
}

struct WeakRun {
    uint32_t id;
    uint32_t pixels; // from the first that was asked for
};

// The weak pixels of one EdgeMask.
struct WeakRuns {
    int index;
    uint32_t bits;

    DEVICE uint32_t get_starts() const { return bits & ~(bits << 1); }

    // Runs start at least two pixels apart.
    DEVICE uint32_t get_run_id(uint32_t bit) const
    {
        return 1 + index * EdgeMap::max_run_count + (31 - count_leading_zeros(bit)) / 2;
    }

    // Takes the lowest run that has one of the `requested` pixels out of them. There must be one.
    DEVICE WeakRun pop_run(uint32_t& requested) const
    {
        const uint32_t first = get_lowest_bit(requested);
        const WeakRun run{get_run_id(get_starts() & (first | (first - 1))), bits & ~(bits + first)};
        requested &= ~run.pixels;
        return run;
    }
};

class UnionFind {
public:
    DEVICE explicit UnionFind(const EdgeMap& map) : map_(map) {}

    // Nothing is marked outside the image.
    DEVICE EdgeMask load_mask(int column, int y) const
    {
        if (!is_in_range(column, map_.column_count) || !is_in_range(y, map_.height))
            return {};
        const Vector v = load_half_vector(map_.masks + y * map_.column_count + column);
        return {v.word[0], v.word[1]};
    }

    DEVICE void make_set(uint32_t run) const { store_scalar<4>(map_.parents + run, run); }

    DEVICE uint32_t find_root(uint32_t run) const
    {
        uint32_t ancestor = parent_of(run);
        while (ancestor != run && compress_path(run, ancestor, parent_of(ancestor))) {
        }
        return ancestor;
    }

    // `earlier` has the lower number. Most runs are still roots, so that is tried first.
    DEVICE void merge_sets(uint32_t run, uint32_t earlier) const
    {
        while (run != earlier) {
            uint32_t a = compare_exchange_atomic(map_.parents + run, run, earlier);
            uint32_t b = earlier;
            if (a == run)
                return;
            for (bool moved = true; moved && a != b;) { // both at once, since each step waits for memory
                const uint32_t above_a = parent_of(a), above_b = parent_of(b);
                moved = compress_path(run, a, above_a);
                moved |= compress_path(earlier, b, above_b);
            }
            run = compute_max(a, b);
            earlier = compute_min(a, b);
        }
    }

private:
    // Moves from an ancestor to its parent, and points the run there. As the runs of a long edge all do this
    // at once, every step halves the way that is left.
    DEVICE bool compress_path(uint32_t run, uint32_t& ancestor, uint32_t parent) const
    {
        if (parent == ancestor)
            return false;
        if (ancestor != run)
            store_scalar<4>(map_.parents + run, parent);
        ancestor = parent;
        return true;
    }

    DEVICE uint32_t parent_of(uint32_t run) const
    {
        return run == EdgeMap::strong_root ? run : load_volatile(map_.parents + run);
    }

    const EdgeMap& map_;
};

} // namespace cudavf

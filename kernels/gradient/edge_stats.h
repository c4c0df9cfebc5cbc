// SPDX-License-Identifier: LGPL-2.1-or-later
// Sums up edge strengths. Only integers are added, so the order of the threads cannot change a result.
#pragma once

#include "gradient_params.h"
#include "kernels/common/reduce.h"

namespace cudavf {

class EdgeStats {
public:
    // The levels of the pixels from x on in row y.
    template <int count>
    DEVICE void add_row(const uint32_t (&codes)[count], int x, int y, const GradientParams& params)
    {
        const Rect& stats_region = params.stats_region;
        if (!is_in_range(y - stats_region.y, stats_region.height))
            return;
        const int first = compute_min(compute_max(stats_region.x - x, 0), count);
        const int end = compute_min(compute_max(stats_region.x + stats_region.width - x, 0), count);
        const uint32_t requested = (1U << end) - (1U << first);
        UNROLL
        for (int i = 0; i < count; i++) {
            const uint32_t code = requested >> i & 1 ? codes[i] : 0;
            sum_ += code;
            maximum_ = compute_max(maximum_, code);
            above_ += code > static_cast<uint32_t>(params.threshold);
        }
        if (maximum_ > params.nominal_range) {
            UNROLL
            for (int i = 0; i < count; i++)
                excess_ += compute_max(requested >> i & 1 ? codes[i] : 0, params.nominal_range) -
                           params.nominal_range;
        }
    }

    // Every thread of the warp must call this.
    DEVICE void flush_sums(EdgeSums* totals)
    {
        sum_ = reduce_warp(sum_, Sum{});
        above_ = reduce_warp(above_, Sum{});
        excess_ = reduce_warp(excess_, Sum{});
        maximum_ = reduce_warp(maximum_, Maximum{});
        if (get_thread_index() % warp_size != 0 || maximum_ == 0)
            return;
        atomic_add(&totals->sum, sum_);
        atomic_max(&totals->maximum, maximum_);
        if (excess_)
            atomic_add(&totals->excess, excess_);
        if (above_)
            atomic_add(&totals->above_threshold, above_);
    }

private:
    uint32_t sum_ = 0;
    uint32_t excess_ = 0;
    uint32_t above_ = 0;
    uint32_t maximum_ = 0;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Adds up the Sobel gradients of luma and its changes since the last frame, and keeps a copy of it.
#pragma once

#include "kernels/common/reduce.h"
#include "kernels/common/samples.h"
#include "kernels/stencil/operators.h"
#include "kernels/stencil/strip_reader.h"
#include "siti_params.h"

namespace cudavf {

// A thread's part of some Moments. It adds up distances from one of its own values, because with plain sums
// of squares a float's rounding would pass for variance in a flat image.
class VarianceAccumulator {
public:
    // Only the values from `first` up to `end` count.
    template <int count>
    DEVICE void add_values(float (&values)[count], int first, int end)
    {
        if (count_ == 0)
            origin_ = values[1];
        if (first > 0 || end < count) {
            UNROLL
            for (int i = 0; i < count; i++)
                values[i] = i >= first && i < end ? values[i] : origin_;
        }
        count_ += compute_max(compute_min(end, count) - first, 0);
        UNROLL
        for (const float value : values) {
            sum_ += value - origin_;
            squares_ = compute_fma(value - origin_, value - origin_, squares_);
        }
    }

    // Every thread of the block must call this.
    DEVICE void flush_sums(Moments& totals, double fixed_one) const
    {
        const double origin = origin_;
        add_to_total(totals.sum, fixed_one * (sum_ + count_ * origin));
        add_to_total(totals.sum_of_squares, fixed_one * (squares_ + origin * (2.0 * sum_ + count_ * origin)));
    }

private:
    static DEVICE void add_to_total(uint64_t& total, double value)
    {
        const auto fixed = static_cast<uint64_t>(static_cast<int64_t>(value));
        const uint64_t sum = reduce_block<tuning::block_threads>(fixed, Sum{});
        if (get_thread_index() == 0)
            atomic_add(&total, sum);
    }

    float origin_ = 0, sum_ = 0, squares_ = 0;
    int count_ = 0;
};

template <int bytes>
class SitiKernel {
public:
    DEVICE explicit SitiKernel(const SitiParams& params) : params_(params) {}

    DEVICE void measure_strip()
    {
        if (const Strip strip = locate_strip(params_.strips, get_block_index());
            strip.y < params_.copy.height)
            filter_rows(strip);
        gradients_.flush_sums(params_.sums->gradients, params_.fixed_one);
        changes_.flush_sums(params_.sums->changes, params_.fixed_one);
    }

private:
    static constexpr int count = SampleTraits<bytes>::per_vector;

    struct Row {
        Vector stored;
        float values[count + 2]; // between those of the pixels on either side
    };

    DEVICE float look_up_value(uint32_t stored, const MappedLuma& luma) const
    {
        const uint32_t sample =
            bytes == 1 ? stored : stored >> params_.encoding.bit_shift & params_.encoding.max_value;
        return as_float(load_scalar<4>(luma.values + sample));
    }

    DEVICE Row map_row(const StoredRow& stored) const
    {
        Row row;
        row.stored = stored.body;
        row.values[0] = look_up_value(stored.left, params_.current);
        UNROLL
        for (int i = 0; i < count; i++)
            row.values[i + 1] =
                look_up_value(SampleTraits<bytes>::extract_sample(stored.body, i), params_.current);
        row.values[count + 1] = look_up_value(stored.right, params_.current);
        return row;
    }

    DEVICE void filter_rows(Strip strip)
    {
        const Plane& plane = params_.current.plane;
        const Plane& previous = params_.previous.plane;
        const int end = compute_min(strip.y + params_.strips.rows, plane.height);
        const int remaining_pixels = (plane.width - strip.x) / bytes;
        prefetch_rows(plane, strip.x, strip.y + 1, end + 1);
        if (previous.data)
            prefetch_rows(previous, strip.x, strip.y, end);
        const StripReader<bytes> reader(plane, strip.x, BorderMode::smear);
        const StoredRow first[2] = {reader.fetch_row(strip.y - 1), reader.fetch_row(strip.y)};
        StoredRow next = reader.fetch_row(strip.y + 1);
        Row rows[3] = {map_row(first[0]), map_row(first[1]), {}};

        NO_UNROLL
        for (int y = strip.y; y < end; y++) {
            const Vector before =
                previous.data ? load_bytes(get_row_address(previous, y, strip.x), plane.width - strip.x, 0)
                              : Vector{};
            rows[2] = map_row(next);
            if (y + 1 < end)
                next = reader.fetch_row(y + 2);
            write_vector(params_.copy, strip.x, y, rows[1].stored);
            if (is_in_range(y - 1, plane.height - 2)) // the outermost pixels have no gradient
                add_gradients(rows, strip.x == 0, remaining_pixels - 1);
            if (previous.data)
                add_changes(rows[1], before, remaining_pixels);
            rows[0] = rows[1];
            rows[1] = rows[2];
        }
    }

    DEVICE void add_gradients(const Row (&rows)[3], int first, int end)
    {
        float lengths[count];
        UNROLL
        for (int i = 0; i < count; i++) {
            const auto g =
                operators::sobel::apply_mask([&](int x, int y) { return rows[y + 1].values[i + 1 + x]; });
            lengths[i] = approximate_sqrt(compute_fma(g.x, g.x, g.y * g.y));
        }
        gradients_.add_values(lengths, first, end);
    }

    DEVICE void add_changes(const Row& row, const Vector& before, int end)
    {
        float changes[count];
        UNROLL
        for (int i = 0; i < count; i++)
            changes[i] = row.values[i + 1] -
                         look_up_value(SampleTraits<bytes>::extract_sample(before, i), params_.previous);
        changes_.add_values(changes, 0, end);
    }

    const SitiParams& params_;
    VarianceAccumulator gradients_, changes_;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Marks the pixels where the gradient peaks, with OpenCV's rules for directions and ties.
#pragma once

#include "kernels/stencil/operators.h"
#include "kernels/stencil/sample_loaders.h"
#include "kernels/stencil/strip_reader.h"
#include "union_find.h"

namespace cudavf {

template <Storage storage, bool is_squared>
class NonMaxSuppression {
public:
    DEVICE explicit NonMaxSuppression(const CannyParams& params)
        : params_(params), lane_(static_cast<int>(get_thread_index() % warp_size)),
          x_((get_warp_index() % params.warp_count_x * tuning::suppression_lanes + lane_ - 1) * count),
          first_row_(get_warp_index() / params.warp_count_x * params.rows),
          pixels_inside_(x_ < 0 ? 0 : params.src.width / Loader::pixel_bytes - x_)
    {
    }

    // Slides down a strip. A row is marked once the gradients of the next are known.
    DEVICE void filter_strip() const
    {
        const int height = params_.src.height;
        if (first_row_ >= height)
            return;
        const int end = compute_min(first_row_ + params_.rows, height);
        const StripReader<Loader::pixel_bytes> reader(
            params_.src, pixels_inside_ > 0 ? x_ * Loader::pixel_bytes : 0, BorderMode::smear);
        const auto prepare_row = [&](const StoredRow& row) {
            return Loader::prepare_row(row, params_.encoding);
        };
        StoredRow rows[3] = {{}, reader.fetch_row(first_row_ - 2), reader.fetch_row(first_row_ - 1)};
        StoredRow next = reader.fetch_row(first_row_);
        rows[1] = prepare_row(rows[1]);
        rows[2] = prepare_row(rows[2]);
        Row above{};
        Candidates pending{};

        NO_UNROLL
        for (int y = first_row_ - 1; y <= end; y++) {
            rows[0] = rows[1];
            rows[1] = rows[2];
            rows[2] = prepare_row(next);
            if (y < end)
                next = reader.fetch_row(y + 2);
            const Row row = compute_gradients(rows, is_in_range(y, height) ? pixels_inside_ : 0);
            const uint32_t exceeds_above = make_positive_mask([&](int i) { return row[i] - above[i]; });
            if (y > first_row_)
                write_row(y - 1, pending,
                          pending.direction_0 | (pending.direction_90 & ~exceeds_above) |
                              (pending.direction_45 &
                               make_positive_mask([&](int i) { return above[i] - row[i + 1]; })) |
                              (pending.direction_135 &
                               make_positive_mask([&](int i) { return above[i] - row[i - 1]; })));
            if (y >= first_row_ && y < end)
                pending = find_candidates(row, above, exceeds_above);
            above = row;
        }
    }

private:
    static constexpr int channels = storage == Storage::rgb ? 3 : 1;
    using Loader = ComponentLoader<storage == Storage::yuv16 ? 2 : 1, storage == Storage::rgb ? 4 : 1>;
    static constexpr int count = Loader::count / Loader::step;

    struct Row {
        operators::Gradient gradients[count];
        float strengths[count + 2]; // between those of the pixels on either side

        DEVICE float operator[](int i) const { return strengths[i + 1]; }
    };

    // Pixels that still have to beat their neighbor in the row below, by the direction of their gradient.
    struct Candidates {
        uint32_t direction_0, direction_90, direction_45, direction_135;
        uint32_t above_low, above_high;
    };

    static DEVICE int get_warp_index()
    {
        return static_cast<int>((get_block_index() * tuning::block_threads + get_thread_index()) / warp_size);
    }

    // A bit for each pixel where `excess`, a whole number, is above zero. Clamping it gives the bit as a
    // float, and GPUs have twice the units for floats that they have for comparisons.
    template <int bits = count, class Excess>
    static DEVICE uint32_t make_positive_mask(Excess excess)
    {
        float sum = 0x1p23F;
        UNROLL
        for (int i = 0; i < bits; i++)
            sum = compute_fma(saturate_float(excess(i)), static_cast<float>(1 << i), sum);
        return as_bits(sum);
    }

    // Of several channels, the first of the strongest counts. Strengths are zero outside the image.
    DEVICE Row compute_gradients(const StoredRow (&rows)[3], int inside) const
    {
        Row row;
        UNROLL
        for (int i = 0; i < count; i++) {
            UNROLL
            for (int c = 0; c < channels; c++) {
                const auto g = operators::sobel::apply_mask(
                    Window<Loader>{rows, params_.encoding, i * Loader::step + c});
                const float strength =
                    is_squared ? compute_fma(g.x, g.x, g.y * g.y) : compute_abs(g.x) + compute_abs(g.y);
                if (c == 0 || strength > row[i]) {
                    row.gradients[i] = g;
                    row.strengths[i + 1] = strength;
                }
            }
        }
        if (inside < count) {
            UNROLL
            for (int i = 0; i < count; i++)
                row.strengths[i + 1] = i < inside ? row[i] : 0;
        }
        row.strengths[0] = as_float(shuffle_index(as_bits(row[count - 1]), lane_ - 1));
        row.strengths[count + 1] = as_float(shuffle_index(as_bits(row[0]), lane_ + 1));
        return row;
    }

    DEVICE Candidates find_candidates(const Row& row, const Row& above, uint32_t exceeds_above) const
    {
        // The tangents of 22.5 and 67.5 degrees, as OpenCV rounds them.
        constexpr float one = 1 << 15, tan_22_5 = 13573, tan_67_5 = tan_22_5 + 2 * one;
        const auto& g = row.gradients;
        const uint32_t direction_0 = make_positive_mask(
            [&](int i) { return compute_fma(compute_abs(g[i].x), tan_22_5, -one * compute_abs(g[i].y)); });
        const uint32_t direction_90 = make_positive_mask(
            [&](int i) { return compute_fma(compute_abs(g[i].x), -tan_67_5, one * compute_abs(g[i].y)); });
        const uint32_t has_equal_signs = make_positive_mask([&](int i) { return g[i].x * g[i].y; });
        const uint32_t diagonal = ~(direction_0 | direction_90);
        const uint32_t exceeds_left =
            make_positive_mask<count + 1>([&](int i) { return row[i] - row[i - 1]; });
        return {direction_0 & exceeds_left & ~(exceeds_left >> 1),
                direction_90 & exceeds_above,
                diagonal & has_equal_signs & make_positive_mask([&](int i) { return row[i] - above[i - 1]; }),
                diagonal & ~has_equal_signs &
                    make_positive_mask([&](int i) { return row[i] - above[i + 1]; }),
                make_positive_mask([&](int i) { return row[i] - params_.low; }),
                make_positive_mask([&](int i) { return row[i] - params_.high; })};
    }

    DEVICE void write_row(int y, const Candidates& row, uint32_t peaks) const
    {
        constexpr int bytes = (count + 7) / 8;
        peaks &= (1 << count) - 1;
        uint32_t weak = peaks & row.above_low & ~row.above_high;
        uint32_t strong = peaks & row.above_high;
        if constexpr (count < 8) { // two lanes share a byte
            weak |= shuffle_index(weak, lane_ + 1) << count;
            strong |= shuffle_index(strong, lane_ + 1) << count;
        }
        const EdgeMap& map = params_.map;
        if (!is_in_range(lane_ - 1, tuning::suppression_lanes) || x_ % 8 ||
            x_ >= map.column_count * EdgeMask::pixels)
            return;
        const int index = y * map.column_count + x_ / EdgeMask::pixels;
        const int first = x_ % EdgeMask::pixels;
        store_scalar<bytes>(reinterpret_cast<uint8_t*>(&map.masks[index].weak) + first / 8, weak);
        store_scalar<bytes>(reinterpret_cast<uint8_t*>(&map.masks[index].strong) + first / 8, strong);

        // A run that goes on from the last strip is planted twice, which does no harm.
        const WeakRuns runs{index, weak << first};
        for (uint32_t starts = runs.get_starts(); starts; starts &= starts - 1)
            UnionFind(map).make_set(runs.get_run_id(get_lowest_bit(starts)));
    }

    const CannyParams& params_;
    int lane_;
    int x_, first_row_; // in pixels
    int pixels_inside_; // from x_ to the image's right side
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Separable resampling. A block filters a tile's columns into shared memory, then its rows from there.
#pragma once

#include "kernels/common/dither.h"
#include "kernels/common/samples.h"
#include "resample_params.h"
#include "weighted_sums.h"

namespace cudavf {

class ResampleTile {
public:
    // Four rows of a column lie together, to be read at once. A slot is skipped after every 16, so that
    // threads which write vectors side by side use all banks.
    static constexpr int slot_rows = 4;
    struct alignas(vector_bytes) Slot {
        float rows[slot_rows];
    };
    using Buffer = Slot[tuning::tile_rows / slot_rows][tuning::tile_span / 16 * 17];

    DEVICE ResampleTile(const ResampleJob& job, uint32_t index, Buffer& buffer)
        : job_(job), buffer_(buffer), x_(static_cast<int>(index % job.tile_count_x) * job.tile_width),
          y_(static_cast<int>(index / job.tile_count_x) * tuning::tile_rows),
          width_(compute_min(job.tile_width, job.columns.outputs - x_)),
          height_(compute_min(tuning::tile_rows, job.rows.outputs - y_))
    {
    }

    DEVICE void filter_tile() const
    {
        const Rect& exclude_rect = job_.exclude_rect;
        if (x_ >= exclude_rect.x && x_ + width_ <= exclude_rect.x + exclude_rect.width &&
            y_ >= exclude_rect.y && y_ + height_ <= exclude_rect.y + exclude_rect.height)
            return;

        // In samples, from the start of the first one's vector. That may lie before the row.
        const int byte_shift = job_.src_encoding.depth > 8;
        const int needed = load_offset(job_.columns, x_) << job_.channel_shift;
        const int start = needed - (get_misalignment(job_.src.data + (needed << byte_shift)) >> byte_shift);
        const int end = (load_offset(job_.columns, x_ + width_ - 1) + job_.columns.tap_count)
                        << job_.channel_shift;
        prefetch_inputs(needed << byte_shift, end << byte_shift);
        const FirstTaps first_taps = prefetch_taps(get_first_sample());
        if (job_.src_encoding.depth == 8)
            filter_columns<1>(start, end);
        else
            filter_columns<2>(start, end);
        sync_threads();
        if (job_.dst_encoding.depth == 8)
            filter_rows<1>(start, first_taps);
        else
            filter_rows<2>(start, first_taps);
    }

private:
    using Column = float[tuning::tile_rows];

    static DEVICE int get_slot(int column) { return column + (column >> 4); }

    // What an output needs first, fetched one step ahead.
    struct FirstTaps {
        int first;
        Vector weights;
    };

    DEVICE FirstTaps prefetch_taps(int sample) const
    {
        const int x = compute_min(sample >> job_.channel_shift, x_ + width_ - 1);
        return job_.columns.tap_count
                   ? FirstTaps{load_offset(job_.columns, x), load_coeffs(job_.columns, x, 0)}
                   : FirstTaps{};
    }

    // A thread waits for its rows several times, so all of the tile's cache lines are started at once.
    DEVICE void prefetch_inputs(int start_byte, int end_byte) const
    {
        constexpr int line_bytes = 128, lines_per_row = tuning::tile_span * 2 / line_bytes;
        const int x = start_byte + static_cast<int>(get_thread_index() % lines_per_row) * line_bytes;
        const int bottom = load_offset(job_.rows, y_ + height_ - 1) + job_.rows.tap_count;
        NO_UNROLL
        for (int y = load_offset(job_.rows, y_) + static_cast<int>(get_thread_index() / lines_per_row);
             y < bottom && x < end_byte + line_bytes; y += static_cast<int>(get_block_size() / lines_per_row))
            prefetch_line(get_row_address(job_.src, y, compute_min(x, end_byte - 1)));
    }

    DEVICE int get_first_sample() const
    {
        return (x_ << job_.channel_shift) + static_cast<int>(get_thread_index());
    }

    static DEVICE int load_offset(const FilterBank& bank, int output)
    {
        return bank.tap_count ? static_cast<int>(load_scalar<4>(bank.offsets + output)) : 0;
    }

    static DEVICE Vector load_coeffs(const FilterBank& bank, int output, int tap)
    {
        return load_vector(bank.coeffs + static_cast<unsigned>(tap * bank.outputs + output * tap_group));
    }

    // How a thread gets its part of a row.
    enum class LoadMode {
        aligned,    // one vector
        straddling, // one vector, out of the two aligned ones that it lies in
        single,     // one sample
    };

    template <int bytes, LoadMode mode>
    static constexpr int samples_per_load = mode == LoadMode::single ? 1 : SampleTraits<bytes>::per_vector;

    // The body of [start, end) is loaded by vectors. The head and the tail are loaded by samples, because a
    // vector there would touch bytes outside the row.
    template <int bytes>
    DEVICE void filter_columns(int start, int end) const
    {
        constexpr int per_vector = SampleTraits<bytes>::per_vector;
        const auto align_down = [](int count) { return count & -per_vector; };
        const Plane& src = job_.src;
        const bool is_aligned = src.pitch % vector_bytes == 0 && get_misalignment(src.data) % bytes == 0;
        const int overread = is_aligned ? 0 : per_vector; // on either side of a load
        const bool has_head = start < overread;
        const int body_start =
            compute_min(has_head ? start + align_down(overread - start + per_vector - 1) : start, end);
        const int body_end = compute_min(
            body_start + align_down(compute_max(src.width / bytes - overread - body_start, 0)), end);

        if (is_aligned)
            filter_range<bytes, LoadMode::aligned>(start, body_start, body_end);
        else
            filter_range<bytes, LoadMode::straddling>(start, body_start, body_end);
        // A loop, so that the head and the tail share one copy of the code.
        constexpr int head = 0, tail = 1;
        NO_UNROLL
        for (int part = has_head ? head : tail; part <= tail; part++)
            filter_range<bytes, LoadMode::single>(start, part == head ? compute_max(start, 0) : body_end,
                                                  part == head ? body_start : end);
    }

    template <int bytes, LoadMode mode>
    DEVICE void filter_range(int start, int from, int to) const
    {
        // By vectors, a warp takes one cache line from each of a slot's rows.
        constexpr int count = samples_per_load<bytes, mode>;
        constexpr unsigned threads_per_row = count > 1 ? 128 / vector_bytes : vector_bytes;
        NO_UNROLL
        for (unsigned item = get_thread_index();; item += get_block_size()) {
            const int leftmost =
                from +
                static_cast<int>(item / (threads_per_row * tuning::tile_rows) * threads_per_row) * count;
            if (leftmost >= to)
                return;
            if (const int column = leftmost + static_cast<int>(item % threads_per_row) * count; column < to)
                filter_column<bytes, mode>(start, column,
                                           static_cast<int>(item / threads_per_row % tuning::tile_rows));
        }
    }

    template <int bytes, LoadMode mode>
    static DEVICE Vector load_samples(const uint8_t* address)
    {
        if constexpr (mode == LoadMode::aligned)
            return load_vector(address);
        if constexpr (mode == LoadMode::single)
            return {{load_scalar<1>(address) | (bytes == 2 ? load_scalar<1>(address + 1) << 8 : 0)}};
        const int skip = get_misalignment(address);
        return extract_vector(load_vector(address - skip), load_vector(address - skip + vector_bytes), skip);
    }

    // Computes the samples of one load, in one row of the buffer.
    template <int bytes, LoadMode mode>
    DEVICE void filter_column(int start, int column, int row) const
    {
        constexpr int count = samples_per_load<bytes, mode>;
        const FilterBank& bank = job_.rows;
        const int y = y_ + compute_min(row, height_ - 1);
        const uint8_t* address = get_row_address(job_.src, load_offset(bank, y), column * bytes);
        WeightedSums<bytes, count> sums(job_.src_encoding);
        NO_UNROLL
        for (int tap = 0; tap < bank.tap_count; tap += tap_group) {
            const Vector group = load_coeffs(bank, y, tap);
            // There are registers for four vectors in flight.
            constexpr int batch_size = mode == LoadMode::straddling ? tap_group / 2 : tap_group;
            UNROLL
            for (int first = 0; first < tap_group; first += batch_size) {
                if (first > 0 && tap + first >= bank.tap_count)
                    break;
                Vector rows[batch_size];
                UNROLL
                for (int i = 0; i < batch_size; i++) {
                    rows[i] = load_samples<bytes, mode>(address);
                    address += tap + first + i + 1 < bank.tap_count ? job_.src.pitch : 0;
                }
                UNROLL
                for (int i = 0; i < batch_size; i++)
                    if (i == 0 || tap + first + i < bank.tap_count)
                        sums.add_row(rows[i], as_float(group.word[first + i]));
            }
        }
        UNROLL
        for (int i = 0; i < count; i++)
            buffer_[row / slot_rows][get_slot(column - start) + i].rows[row % slot_rows] = sums[i];
    }

    template <int bytes>
    DEVICE void filter_rows(int start, FirstTaps next) const
    {
        const FilterBank& bank = job_.columns;
        const int channels = 1 << job_.channel_shift;
        const int end = (x_ + width_) * channels;

        NO_UNROLL
        for (int sample = get_first_sample(); sample < end; sample += static_cast<int>(get_block_size())) {
            const int x = sample >> job_.channel_shift;
            const int channel = sample & (channels - 1);
            int column = next.first * channels + channel - start;
            Vector next_coeffs = next.weights;
            next = prefetch_taps(sample + static_cast<int>(get_block_size()));
            Column sums;
            const float fill = job_.kind == JobKind::filter
                                   ? 0
                                   : SampleTraits<bytes>::unpack_sample(job_.color >> 8 * bytes * channel, 0,
                                                                        job_.dst_encoding);
            UNROLL
            for (float& sum : sums)
                sum = fill + 0.5F;
            if (job_.dithers) {
                UNROLL
                for (int row = 0; row < tuning::tile_rows; row++)
                    sums[row] = get_dither_offset(x, row);
            }

            NO_UNROLL
            for (int tap = 0; tap < bank.tap_count; tap += tap_group) {
                const Vector group = next_coeffs;
                if (tap + tap_group < bank.tap_count)
                    next_coeffs = load_coeffs(bank, x, tap + tap_group);
                UNROLL
                for (int i = 0; i < tap_group; i++, column += channels) {
                    if (i == 0 || tap + i < bank.tap_count)
                        add_column(column, as_float(group.word[i]), sums);
                }
            }
            store_column<bytes>(sums, get_row_address(job_.dst, y_, sample * bytes), get_row_mask(x));
        }
    }

    DEVICE void add_column(int column, float weight, Column& sums) const
    {
        UNROLL
        for (int first = 0; first < tuning::tile_rows; first += slot_rows) {
            const Slot inputs = buffer_[first / slot_rows][get_slot(column)];
            UNROLL
            for (int row = 0; row < slot_rows; row++)
                sums[first + row] += weight * inputs.rows[row];
        }
    }

    // A bit for each row of the tile.
    DEVICE uint32_t get_row_mask(int x) const
    {
        const auto mask_rows_above = [&](int y) {
            return (1U << compute_min(compute_max(y - y_, 0), height_)) - 1;
        };
        const Rect& exclude_rect = job_.exclude_rect;
        const uint32_t excluded =
            mask_rows_above(exclude_rect.y + exclude_rect.height) - mask_rows_above(exclude_rect.y);
        return mask_rows_above(y_ + height_) -
               (is_in_range(x - exclude_rect.x, exclude_rect.width) ? excluded : 0);
    }

    template <int bytes>
    DEVICE void store_column(const Column& sums, uint8_t* address, uint32_t rows) const
    {
        UNROLL
        for (int row = 0; row < tuning::tile_rows; row++) {
            const uint32_t value = SampleTraits<bytes>::clip_value(sums[row], job_.dst_encoding);
            if (rows >> row & 1)
                store_scalar<bytes>(address, bytes == 1 ? value : value << job_.dst_encoding.bit_shift);
            address = advance_rows(address, 1, job_.dst.pitch);
        }
    }

    const ResampleJob job_;
    Buffer& buffer_;
    int x_, y_, width_, height_;
};

} // namespace cudavf

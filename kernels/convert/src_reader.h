// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads runs of pixels from any source layout, as numbers.
#pragma once

#include "convert_params.h"
#include "kernels/common/samples.h"

namespace cudavf {

constexpr int run_pixels = tuning::convert_run;

// `count` pixels of one component, between the pixels on either side. What is not used is not even loaded.
template <int count>
struct PixelRun {
    float samples[count + 2];

    DEVICE float& operator[](int i) { return samples[i + 1]; }
    DEVICE float operator[](int i) const { return samples[i + 1]; }
};

template <int count>
DEVICE PixelRun<count> lerp_runs(PixelRun<count> run_values, const PixelRun<count>& other, float weight)
{
    UNROLL
    for (int i = -1; i <= count; i++)
        run_values[i] = weight * (other[i] - run_values[i]) + run_values[i];
    return run_values;
}

// Y, U and V, or the first three bytes of packed pixels.
template <int count>
struct ComponentRuns {
    PixelRun<count> components[3];
};

using FullRuns = ComponentRuns<run_pixels>;
using HalfRuns = ComponentRuns<run_pixels / 2>;

// A row of subsampled chroma, as SampleTraits::unpack_biased() gives it.
struct BiasedChroma {
    HalfRuns runs;
};

enum class Neighbors { none, left, both };

// `bytes` bytes of a row from x on. The outermost pixel is repeated beyond the row.
template <int bytes, int pixel_bytes>
DEVICE StoredRow fetch_run(const Plane& plane, int x, int y, Neighbors neighbors)
{
    const uint8_t* start = get_row_address(plane, y, x);
    StoredRow run{};
    if constexpr (bytes == vector_bytes)
        run.body = load_vector(start);
    else if constexpr (bytes == vector_bytes / 2)
        run.body = load_half_vector(start);
    else
        run.body.word[0] = load_scalar<4>(start);
    if (neighbors != Neighbors::none)
        run.left = load_scalar<pixel_bytes>(x > 0 ? start - pixel_bytes : start);
    if (neighbors == Neighbors::both)
        run.right = load_scalar<pixel_bytes>(start + (x + bytes < plane.width ? bytes : bytes - pixel_bytes));
    return run;
}

template <SrcLayout kind>
class SrcReader {
public:
    static constexpr bool is_packed = kind == SrcLayout::packed;
    static constexpr bool is_semiplanar =
        kind == SrcLayout::semiplanar8 || kind == SrcLayout::semiplanar16 || kind == SrcLayout::semiplanar444;
    static constexpr bool is_subsampled = cudavf::is_subsampled(kind);
    static constexpr int bytes = is_packed || kind == SrcLayout::planar8 || kind == SrcLayout::subsampled8 ||
                                         kind == SrcLayout::semiplanar8
                                     ? 1
                                     : 2;

    DEVICE SrcReader(const ConvertParams& params, int x) : params_(params), x_(x) {}

    // The components that have a sample at each pixel of row y. Any others are undefined.
    DEVICE FullRuns read_pixels(int y, Neighbors neighbors) const
    {
        FullRuns runs{};
        if constexpr (is_packed) {
            read_samples<4, 3>(0, x_, y, neighbors, runs.components);
        } else {
            read_samples<1>(0, x_, y, neighbors, runs.components);
            if constexpr (!is_subsampled)
                read_chroma(y, neighbors, runs);
        }
        return remove_biases(runs);
    }

    // So that the wait for this row overlaps that for the one before it.
    DEVICE void prefetch_row(int y) const
    {
        prefetch_line(get_row_address(params_.src[0], y, x_ * (is_packed ? 4 : bytes)));
    }

    // The row of subsampled chroma that is nearest to both the even row y and the row after it, or the one
    // above or below that.
    DEVICE BiasedChroma read_chroma_near(int y, int row_offset) const
    {
        return read_chroma_row((y >> params_.src_shift_y) + row_offset, Neighbors::both);
    }

    // Fills in subsampled chroma, less `center`, at each pixel of the upper or lower of those two rows.
    DEVICE void interpolate_chroma(const BiasedChroma& nearest, const BiasedChroma& other, bool is_lower_row,
                                   float center, FullRuns& runs) const
    {
        const HalfRuns half =
            lerp_chroma(nearest, other, is_lower_row ? params_.weight_below : params_.weight_above, center);
        UNROLL
        for (int c = 1; c < 3; c++)
            runs.components[c] = upsample_chroma(half.components[c]);
    }

    // Subsampled chroma where row y of dst's lies.
    DEVICE HalfRuns read_chroma_at(int y) const
    {
        const int position = params_.chroma_rows.origin + y * params_.chroma_rows.step;
        const int fraction = position & ((1 << RowMap::fraction_bits) - 1);
        const int row = position >> RowMap::fraction_bits;
        const BiasedChroma above = read_chroma_row(row, Neighbors::none);
        if (!fraction)
            return remove_biases(above.runs);
        return lerp_chroma(above, read_chroma_row(row + 1, Neighbors::none),
                           static_cast<float>(fraction) / (1 << RowMap::fraction_bits), 0);
    }

    DEVICE PixelRun<run_pixels> read_alpha(int y) const
    {
        PixelRun<run_pixels> runs[4] = {};
        if constexpr (is_packed)
            read_samples<4>(0, x_, y, Neighbors::none, runs);
        else if (!is_semiplanar && params_.src[3].data)
            read_samples<1>(3, x_, y, Neighbors::none, runs + 3);
        else
            return {};
        return remove_biases(runs[3]);
    }

private:
    using Traits = SampleTraits<bytes>;

    template <int count>
    DEVICE PixelRun<count> remove_biases(PixelRun<count> run) const
    {
        UNROLL
        for (float& sample : run.samples)
            sample = Traits::remove_bias(sample, params_.src_encoding);
        return run;
    }

    template <int count>
    DEVICE ComponentRuns<count> remove_biases(ComponentRuns<count> runs) const
    {
        UNROLL
        for (PixelRun<count>& run : runs.components)
            run = remove_biases(run);
        return runs;
    }

    DEVICE HalfRuns lerp_chroma(const BiasedChroma& from, const BiasedChroma& to, float weight,
                                float center) const
    {
        HalfRuns runs{};
        UNROLL
        for (int c = 1; c < 3; c++) {
            UNROLL
            for (int i = -1; i <= run_pixels / 2; i++)
                runs.components[c][i] =
                    Traits::lerp_biased(from.runs.components[c][i], to.runs.components[c][i], weight,
                                        params_.src_encoding, center);
        }
        return runs;
    }

    // Reads `count` pixels of a plane from pixel x on, into a biased run for each of its first `requested`
    // channels.
    template <int channels, int requested = channels, int count>
    DEVICE void read_samples(int plane, int x, int y, Neighbors neighbors, PixelRun<count>* runs) const
    {
        constexpr int pixel_bytes = bytes * channels;
        constexpr int batch_size = count * pixel_bytes > vector_bytes ? vector_bytes / pixel_bytes : count;
        const BitEncoding& encoding = params_.src_encoding;
        const auto sample = [&](uint32_t word, int index) {
            return Traits::unpack_biased(bytes == 1 ? word : word & encoding.valid_mask, index);
        };
        UNROLL
        for (int first = 0; first < count; first += batch_size) {
            const StoredRow run = fetch_run<batch_size * pixel_bytes, pixel_bytes>(
                params_.src[plane], (x + first) * pixel_bytes, y, first == 0 ? neighbors : Neighbors::none);
            UNROLL
            for (int c = 0; c < requested; c++) {
                if (first == 0)
                    runs[c][-1] = sample(run.left, c);
                UNROLL
                for (int i = 0; i < batch_size; i++) {
                    const int index = i * channels + c;
                    runs[c][first + i] =
                        sample(run.body.word[index / Traits::per_word], index % Traits::per_word);
                }
                runs[c][count] = sample(run.right, c);
            }
        }
    }

    template <int count>
    DEVICE void read_chroma(int y, Neighbors neighbors, ComponentRuns<count>& runs) const
    {
        const int x = is_subsampled ? x_ / 2 : x_;
        if constexpr (is_semiplanar) {
            read_samples<2>(1, x, y, neighbors, runs.components + 1);
        } else {
            read_samples<1>(1, x, y, neighbors, runs.components + 1);
            read_samples<1>(2, x, y, neighbors, runs.components + 2);
        }
    }

    DEVICE BiasedChroma read_chroma_row(int y, Neighbors neighbors) const
    {
        BiasedChroma row{};
        read_chroma(compute_min(compute_max(y, params_.first_chroma_row), params_.last_chroma_row), neighbors,
                    row.runs);
        return row;
    }

    DEVICE PixelRun<run_pixels> upsample_chroma(const PixelRun<run_pixels / 2>& half) const
    {
        const float back = -params_.src_chroma_x / 2;
        PixelRun<run_pixels> full{};
        UNROLL
        for (int i = 0; i < run_pixels / 2; i++) {
            full[2 * i] = back * (half[i] - half[i - 1]) + half[i];
            full[2 * i + 1] = (back + 0.5F) * (half[i + 1] - half[i]) + half[i];
        }
        return full;
    }

    const ConvertParams& params_;
    int x_;
};

} // namespace cudavf

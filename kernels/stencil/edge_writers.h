// SPDX-License-Identifier: LGPL-2.1-or-later
// The two things a strip can do with a row of edge strengths: store them, or draw them over the source.
#pragma once

#include "edge_output_params.h"
#include "sample_loaders.h"

namespace cudavf {

// The `bits` of each word from one vector, and the others from another.
DEVICE Vector select_bits(Vector chosen, const Vector& other, uint32_t bits)
{
    UNROLL
    for (int i = 0; i < 4; i++)
        chosen.word[i] = (chosen.word[i] & bits) | (other.word[i] & ~bits);
    return chosen;
}

template <class Loader>
class EdgeWriter {
public:
    DEVICE EdgeWriter(const EdgeOutputParams& params, Strip strip)
        : dst_(params.planes[strip.plane].dst), encoding_(params.encoding),
          filtered_(params.filtered[strip.plane]), x_(strip.x)
    {
    }

    DEVICE void write_row(int y, const uint32_t (&codes)[Loader::count], const Vector& src) const
    {
        const Vector edges = Loader::pack_vector(codes, encoding_);
        // A plane of one component is filtered whole or not at all.
        constexpr bool is_single_component = Loader::pixel_bytes == Loader::sample_bytes;
        write_vector(dst_, x_, y, is_single_component ? edges : select_bits(edges, src, filtered_));
    }

private:
    Plane dst_;
    BitEncoding encoding_;
    uint32_t filtered_;
    int x_;
};

// Multiplies four 8-bit samples of a color by their alpha. They lie from byte x on in a plane that is
// subsampled by `shift`, or in packed RGB. `alpha` and `next_alpha` are the rows that they cover, and end at
// index `last`.
NOINLINE uint32_t premultiply_word(uint32_t color, uint32_t black, const uint8_t* alpha,
                                   const uint8_t* next_alpha, int last, int x, int shift, bool is_packed)
{
    uint32_t word = 0;
    NO_UNROLL
    for (int i = 0; i < 4; i++) {
        const int left = compute_min(is_packed ? x : (x + i) << shift, last);
        const int right = compute_min(left + shift, last);
        const uint32_t weight = load_scalar<1>(alpha + left) + load_scalar<1>(alpha + right) +
                                load_scalar<1>(next_alpha + left) + load_scalar<1>(next_alpha + right);
        const uint32_t sum = (color >> 8 * i & 0xff) * weight + (black >> 8 * i & 0xff) * (4 * 255 - weight);
        word |= (sum + 2 * 255) / (4 * 255) << 8 * i;
    }
    return word;
}

// Blends each sample toward the color by the edge's strength. A chroma sample takes the strongest edge
// among the pixels it covers, so that a line one pixel wide keeps its color.
template <class Loader, bool supports_premultiplied = true>
class OverlayWriter {
    using Traits = typename Loader::Traits;
    static constexpr int count = Traits::per_vector;
    static constexpr int samples_per_code = count / Loader::count;

public:
    DEVICE OverlayWriter(const EdgeOutputParams& params, Strip strip) : params_(params), x_(strip.x)
    {
        for_each_chroma_plane([&](const PlaneBlit& plane, int) {
            const int end =
                compute_min((strip.y + params.strips.rows) >> params.chroma_shift_y, plane.dst.height);
            NO_UNROLL
            for (int y = strip.y >> params.chroma_shift_y; y < end; y++)
                prefetch_line(get_row_address(plane.src, y - plane.top, x_ >> is_half_width()));
        });
    }

    DEVICE void write_row(int y, const uint32_t (&codes)[Loader::count], const Vector& src)
    {
        const PlaneBlit& luma = params_.planes[0];
        const int to_byte = Loader::sample_bytes == 1 ? 0 : params_.encoding.depth - 8;
        uint32_t weights[count];
        UNROLL
        for (int i = 0; i < count; i++)
            weights[i] = (codes[i / samples_per_code] >> to_byte) * params_.opacity >> 16;

        const Vector blended = blend_color(src, get_color(0, x_, y), weights);
        write_vector(luma.dst, x_, y,
                     samples_per_code == 1 ? blended : select_bits(blended, src, params_.filtered[0]));
        if constexpr (samples_per_code == 1)
            write_chroma(y, weights);
    }

private:
    // Interleaved chroma has half the pixels of luma, but as many bytes.
    DEVICE bool is_half_width() const { return params_.chroma_shift_x && params_.blended_plane_count == 3; }

    template <class Work>
    DEVICE void for_each_chroma_plane(Work work) const
    {
        NO_UNROLL
        for (int i = 1; samples_per_code == 1 && i < params_.blended_plane_count; i++)
            work(params_.planes[i], i);
    }

    DEVICE Vector get_color(int plane, int x, int y) const
    {
        Vector color = repeat_word(params_.planes[plane].color);
        const Plane& alpha = params_.alpha;
        if (supports_premultiplied && Loader::sample_bytes == 1 &&
            alpha.data) { // only 8-bit formats have alpha
            const int shift = plane > 0 ? params_.chroma_shift_x : 0;
            UNROLL
            for (int i = 0; i < 4; i++)
                color.word[i] = premultiply_word(
                    color.word[i], params_.black[plane], get_row_address(alpha, y << shift),
                    get_row_address(alpha, compute_min((y << shift) + shift, alpha.height - 1)),
                    alpha.width - 1, x + 4 * i, shift, samples_per_code > 1);
        }
        return color;
    }

    DEVICE Vector blend_color(const Vector& src, const Vector& color, const uint32_t (&weights)[count]) const
    {
        const int shift = Loader::sample_bytes == 1 ? 0 : params_.encoding.bit_shift;
        uint32_t values[count];
        UNROLL
        for (int i = 0; i < count; i++) {
            const uint32_t from = Traits::extract_sample(src, i) >> shift;
            const uint32_t to = Traits::extract_sample(color, i) >> shift;
            values[i] = (from * 256 + 128 + (to - from) * weights[i]) >> 8;
        }
        return Traits::pack_vector(values, shift);
    }

    DEVICE void write_chroma(int y, uint32_t (&weights)[count])
    {
        const Plane& luma = params_.planes[0].dst;
        const bool half_width = is_half_width();
        if (params_.chroma_shift_x) {
            const bool second_row = y & params_.chroma_shift_y;
            const int last = (luma.width - x_) / Loader::sample_bytes - 1;
            UNROLL
            for (int i = 0; i < count / 2; i++) {
                const uint32_t pair = compute_max(weights[2 * i], 2 * i == last ? 0 : weights[2 * i + 1]);
                strongest_[i] = compute_max(pair, second_row ? strongest_[i] : 0);
            }
            if (params_.chroma_shift_y && !second_row && y + 1 < luma.height)
                return;
            UNROLL
            for (int i = 0; i < count; i++)
                weights[i] = select_word(half_width, strongest_[i % (count / 2)], strongest_[i / 2]);
        }

        const int x = x_ >> half_width;
        y >>= params_.chroma_shift_y;
        for_each_chroma_plane([&](const PlaneBlit& plane, int index) {
            const Vector src =
                read_bytes(get_row_address(plane.src, y - plane.top), x - plane.left, plane.src.width, 0);
            store_bytes(get_row_address(plane.dst, y, x), blend_color(src, get_color(index, x, y), weights),
                        compute_min(plane.dst.width - x, vector_bytes >> half_width));
        });
    }

    const EdgeOutputParams& params_;
    int x_;
    uint32_t strongest_[count / 2] = {};
};

} // namespace cudavf

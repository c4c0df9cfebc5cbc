// SPDX-License-Identifier: LGPL-2.1-or-later
// Porter and Duff's "over". Each thread writes one vector of dst, which is a copy outside the layer.
#pragma once

#include "blend_params.h"
#include "kernels/common/samples.h"

namespace cudavf {

DEVICE Vector read_plane(const Plane& plane, int x, int y)
{
    return read_vector(get_row_address(plane, y), x, plane.width, 0);
}

// Only a backdrop with alpha needs a division, so it has a kernel of its own.
template <int bytes, bool backdrop_has_alpha, BlendPlaneKind kind>
class VectorBlender {
public:
    DEVICE VectorBlender(const BlendParams& params, const Strip& strip)
        : params_(params), plane_(strip.plane), x_(strip.x), y_(strip.y),
          layer_x_(x_ - params.covered_rects[plane_].x), layer_y_(y_ - params.covered_rects[plane_].y)
    {
    }

    DEVICE Vector blend_vector(const Vector& backdrop) const
    {
        const Vector layer = read_layer();
        const Alphas alphas = read_alphas(params_.layer[3], layer, layer_x_, layer_y_);
        const Alphas backdrop_alphas =
            backdrop_has_alpha ? read_alphas(params_.planes[3].src, backdrop, x_, y_) : Alphas{};

        const auto max_value = static_cast<float>(params_.encoding.max_value);
        const float unit = approximate_reciprocal(max_value * (1 << 2 * shift_x));
        const float black = params_.black[plane_];
        const float alpha_gain = params_.layer_has_alpha ? params_.opacity : 0;
        uint32_t codes[Traits::per_vector];
        UNROLL
        for (int pixel = 0; pixel < pixel_count; pixel++) {
            const float alpha =
                compute_fma(sum_alphas(alphas, pixel), unit * alpha_gain, params_.opacity - alpha_gain);
            const float backdrop_alpha = sum_alphas(backdrop_alphas, pixel) * unit;
            float layer_weight = params_.layer_is_premultiplied ? params_.opacity : alpha;
            float backdrop_weight = 1 - alpha;
            const float dst_alpha = backdrop_has_alpha ? alpha + backdrop_alpha * (1 - alpha) : 1;
            if (backdrop_has_alpha && !params_.backdrop_is_premultiplied && alpha > 0) {
                layer_weight *= approximate_reciprocal(dst_alpha);
                backdrop_weight *= backdrop_alpha * approximate_reciprocal(dst_alpha);
            }
            UNROLL
            for (int channel = 0; channel < channels; channel++) {
                const int i = pixel * channels + channel;
                float value =
                    compute_fma(get_sample(layer, i, black), layer_weight,
                                compute_fma(get_sample(backdrop, i, black), backdrop_weight, black + 0.5F));
                if (kind == BlendPlaneKind::alpha || channel == 3)
                    value = backdrop_has_alpha ? dst_alpha * max_value + 0.5F : get_sample(backdrop, i);
                codes[i] = Traits::clip_value(value, params_.encoding);
            }
        }
        return Traits::pack_vector(codes, params_.encoding.bit_shift);
    }

private:
    using Traits = SampleTraits<bytes>;
    static constexpr int channels = kind == BlendPlaneKind::packed       ? 4
                                    : kind == BlendPlaneKind::semiplanar ? 2
                                                                         : 1;
    static constexpr int shift_x = kind == BlendPlaneKind::subsampled || kind == BlendPlaneKind::semiplanar;
    static constexpr int pixel_count = Traits::per_vector / channels;

    // As they are stored, which takes the fewest registers. Chroma has those of two rows of pixels.
    struct Alphas {
        static constexpr int vector_count = kind == BlendPlaneKind::subsampled ? 2 : 1;
        Vector rows[1 + shift_x][vector_count];
    };

    DEVICE float get_sample(const Vector& v, int index, float origin = 0) const
    {
        const uint32_t word =
            v.word[index / Traits::per_word] & (bytes == 1 ? ~0U : params_.encoding.valid_mask);
        return Traits::unpack_sample(word, index % Traits::per_word, params_.encoding, origin);
    }

    DEVICE Vector read_layer() const
    {
        if (kind == BlendPlaneKind::alpha)
            return {};
        if (kind != BlendPlaneKind::semiplanar || !params_.layer[2].data)
            return read_plane(params_.layer[plane_], layer_x_, layer_y_);
        const Vector u = read_plane(params_.layer[1], layer_x_ / 2, layer_y_),
                     v = read_plane(params_.layer[2], layer_x_ / 2, layer_y_);
        Vector both;
        UNROLL
        for (int i = 0; i < 4; i++)
            both.word[i] = bytes == 1 ? permute_bytes(u.word[i / 2], v.word[i / 2], i % 2 ? 0x7362 : 0x5140)
                                      : interleave_pixels<2>(u.word[i / 2], v.word[i / 2], i % 2);
        return both;
    }

    // For the vector `own` at byte x and row y of its plane.
    DEVICE Alphas read_alphas(const Plane& plane, const Vector& own, int x, int y) const
    {
        if (kind == BlendPlaneKind::packed || !plane.data)
            return {{{own}}};
        Alphas alphas;
        const int top = shift_x ? y << params_.chroma_shift_y : y;
        UNROLL
        for (int row = 0; row <= shift_x; row++) {
            UNROLL
            for (int part = 0; part < Alphas::vector_count; part++) {
                const int start = x * Alphas::vector_count + part * vector_bytes;
                Vector& v = alphas.rows[row][part];
                v = read_plane(plane, start,
                               compute_min(top + row * params_.chroma_shift_y, plane.height - 1));
                if (shift_x && plane.width % (2 * bytes) && is_in_range(plane.width - start, vector_bytes))
                    v = repeat_last_sample(v, plane.width - start);
            }
        }
        return alphas;
    }

    // The last chroma sample of an odd width has only one column of pixels.
    static DEVICE Vector repeat_last_sample(Vector v, int end)
    {
        Vector shifted;
        UNROLL
        for (int i = 0; i < 4; i++)
            shifted.word[i] = v.word[i] << 8 * bytes;
        return splice_vector(shifted, v, end, end + bytes);
    }

    DEVICE float sum_alphas(const Alphas& alphas, int pixel) const
    {
        if constexpr (!shift_x)
            return get_sample(alphas.rows[0][0], pixel * channels + channels - 1);
        const int part = 2 * pixel / Traits::per_vector, index = 2 * pixel % Traits::per_vector;
        const Vector &top = alphas.rows[0][part], &bottom = alphas.rows[shift_x][part];
        if constexpr (bytes == 2)
            return get_sample(top, index) + get_sample(top, index + 1) + get_sample(bottom, index) +
                   get_sample(bottom, index + 1);
        // The sums of two chroma samples fit side by side in a word.
        const auto add_pairs = [&](const Vector& v) {
            const uint32_t word = v.word[index / 4];
            return (word & 0x00ff00ff) + permute_bytes(word, 0, 0x4341);
        };
        return unpack_biased_short(add_pairs(top) + add_pairs(bottom), pixel % 2) - short_bias;
    }

    const BlendParams& params_;
    int plane_;
    int x_, y_, layer_x_, layer_y_; // in bytes and rows of the plane
};

template <int bytes, bool backdrop_has_alpha>
DEVICE Vector blend_vector(const BlendParams& params, const Strip& strip, const Vector& backdrop)
{
    using enum BlendPlaneKind;
    const BlendPlaneKind kind = params.kinds[strip.plane];
    if (kind == subsampled)
        return VectorBlender<bytes, backdrop_has_alpha, subsampled>(params, strip).blend_vector(backdrop);
    if (!backdrop_has_alpha && kind == semiplanar)
        return VectorBlender<bytes, false, semiplanar>(params, strip).blend_vector(backdrop);
    if (bytes == 1 && kind == packed)
        return VectorBlender<1, backdrop_has_alpha, packed>(params, strip).blend_vector(backdrop);
    if (backdrop_has_alpha && kind == alpha)
        return VectorBlender<bytes, true, alpha>(params, strip).blend_vector(backdrop);
    return VectorBlender<bytes, backdrop_has_alpha, full>(params, strip).blend_vector(backdrop);
}

// Each read of a vector waits for the one before it, so all of the layer's are started at once.
DEVICE void prefetch_layer(const BlendParams& params, int plane, int x, int y)
{
    const auto prefetch_byte = [](const Plane& source, int column, int row) {
        if (is_in_range(column, source.width) && row < source.height)
            prefetch_line(get_row_address(source, row, column));
    };
    const BlendPlaneKind kind = params.kinds[plane];
    const bool interleaves = kind == BlendPlaneKind::semiplanar && params.layer[2].data;
    const bool is_subsampled = kind == BlendPlaneKind::semiplanar || kind == BlendPlaneKind::subsampled;
    // Neighboring threads share a cache line, so each takes one of the two rows or planes.
    const int parity = is_subsampled ? static_cast<int>(get_thread_index() % 2) : 0;
    prefetch_byte(params.layer[interleaves ? 1 + parity : plane], x >> interleaves, y);
    prefetch_byte(params.layer[3], x << (kind == BlendPlaneKind::subsampled),
                  is_subsampled ? (y << params.chroma_shift_y) + parity : y);
}

template <int bytes, bool backdrop_has_alpha>
DEVICE void blend_image(const BlendParams& params)
{
    const Strip strip = locate_strip(params.strips, get_block_index());
    const PlaneBlit& plane = params.planes[strip.plane];
    if (strip.y >= plane.dst.height)
        return;
    const Rect& covered = params.covered_rects[strip.plane];
    const int first = covered.x - strip.x, end = first + covered.width; // in bytes of the vector
    const bool is_covered =
        is_in_range(strip.y - covered.y, covered.height) && first < vector_bytes && end > 0;
    if (is_covered)
        prefetch_layer(params, strip.plane, -first, strip.y - covered.y);
    Vector v = read_plane(plane.src, strip.x, strip.y);
    if (is_covered) {
        const Vector blended = blend_vector<bytes, backdrop_has_alpha>(params, strip, v);
        v = first <= 0 && end >= vector_bytes ? blended : splice_vector(blended, v, first, end);
    }
    write_vector(plane.dst, strip.x, strip.y, bytes == 1 ? v : mask_vector(v, params.encoding.valid_mask));
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// The recursive filter of gblur. A thread computes one chunk of a line, and starts the recursion early enough
// that the samples before that have no effect.
#pragma once

#include "blur_params.h"
#include "kernels/common/samples.h"

namespace cudavf {

template <BlurPass pass, int pixel_bytes>
class BlurKernel {
public:
    DEVICE BlurKernel(const BlurParams& params, int line) : params_(params), line_(line) {}

    DEVICE void filter_chunk(int start)
    {
        const int first = start - compute_min(params_.support, start);
        UNROLL
        for (int c = 0; c < channel_count; c++)
            state_[c] = load_sample(first + c);
        float batch[batch_size];
        NO_UNROLL
        for (int index = first; index < start; index += batch_size)
            filter_forward(index, batch);

        float values[chunk_size];
        UNROLL
        for (int i = 0; i < chunk_size; i += batch_size)
            filter_forward(start + i, values + i);

        start_backward_recursion(start + chunk_size);
        UNROLL
        for (int i = chunk_size - 1; i >= 0; i--)
            values[i] = update_state(i, values[i]);
        store_chunk(start, values);
    }

private:
    static constexpr int batch_size = tuning::blur_batch_samples;
    static constexpr int chunk_size = tuning::blur_chunk_samples;
    static constexpr int sample_bytes = pixel_bytes == 2 ? 2 : 1;
    static constexpr int channel_count = pass == BlurPass::horizontal ? pixel_bytes / sample_bytes : 1;

    DEVICE float load_sample(int index) const
    {
        const int channel = index & (channel_count - 1);
        const int row =
            compute_min(compute_max(index, channel), params_.src.height - channel_count + channel);
        if constexpr (pass == BlurPass::horizontal)
            return as_float(load_scalar<4>(get_row_address(params_.src, row, 4 * line_)));
        const uint8_t* address = get_row_address(params_.src, row, sample_bytes * line_); // may be odd
        const uint32_t word =
            sample_bytes == 1
                ? load_scalar<1>(address)
                : (load_scalar<1>(address) | load_scalar<1>(address + 1) << 8) & params_.encoding.valid_mask;
        return SampleTraits<sample_bytes>::unpack_sample(word, 0, params_.encoding);
    }

    DEVICE float update_state(int index, float input)
    {
        float& state = state_[index % channel_count];
        return state = compute_fma(params_.gain, input - state, state);
    }

    // Past the end of the line the state is held, which is gblur's boundary condition.
    DEVICE void filter_forward(int index, float* values)
    {
        UNROLL
        for (int i = 0; i < batch_size; i++)
            values[i] = load_sample(index + i);
        UNROLL
        for (int i = 0; i < batch_size; i++)
            values[i] =
                update_state(i, index + i < params_.src.height ? values[i] : state_[i % channel_count]);
    }

    // The backward recursion is a weighted sum of the forward results from `first` on.
    DEVICE void start_backward_recursion(int first)
    {
        float sums[channel_count] = {};
        float remaining_weight = 1;
        NO_UNROLL
        for (int index = first; index < compute_min(first + params_.support, params_.src.height);
             index += batch_size) {
            float batch[batch_size];
            filter_forward(index, batch);
            UNROLL
            for (int i = 0; i < batch_size; i += channel_count) {
                const float weight = remaining_weight * params_.gain;
                remaining_weight -= weight;
                UNROLL
                for (int c = 0; c < channel_count; c++)
                    sums[c] = compute_fma(weight, batch[i + c], sums[c]);
            }
        }
        UNROLL
        for (int c = 0; c < channel_count; c++)
            state_[c] = compute_fma(remaining_weight, state_[c], sums[c]);
    }

    DEVICE void store_chunk(int start, const float (&values)[chunk_size]) const
    {
        constexpr int stored_bytes = pass == BlurPass::vertical ? 4 : sample_bytes;
        constexpr int per_vector = vector_bytes / stored_bytes;
        UNROLL
        for (int first = 0; first < chunk_size; first += per_vector) {
            uint32_t codes[per_vector];
            UNROLL
            for (int i = 0; i < per_vector; i++)
                codes[i] =
                    pass == BlurPass::vertical
                        ? as_bits(values[first + i])
                        : SampleTraits<sample_bytes>::clip_value(values[first + i] + 0.5F, params_.encoding);
            if (start + first >= params_.src.height)
                return;
            if constexpr (pass == BlurPass::vertical)
                write_vector(params_.dst, (start + first) * stored_bytes, line_,
                             {{codes[0], codes[1], codes[2], codes[3]}});
            else
                write_vector(params_.dst, (start + first) * stored_bytes, line_,
                             SampleTraits<sample_bytes>::pack_vector(codes, params_.encoding.bit_shift));
        }
    }

    const BlurParams& params_;
    int line_;
    float state_[channel_count] = {};
};

template <BlurPass pass, int pixel_bytes>
DEVICE void blur_lines(const BlurParams& params)
{
    const uint32_t thread = get_block_index() * tuning::block_threads + get_thread_index();
    const auto line_count = static_cast<uint32_t>(params.dst.height);
    if (const int start = static_cast<int>(thread / line_count) * tuning::blur_chunk_samples;
        start < params.src.height)
        BlurKernel<pass, pixel_bytes>(params, static_cast<int>(thread % line_count)).filter_chunk(start);
}

} // namespace cudavf

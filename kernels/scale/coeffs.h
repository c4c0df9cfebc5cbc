// SPDX-License-Identifier: LGPL-2.1-or-later
// Computes the scale kernel's weights, one a thread, so that a change of size costs the host almost nothing.
#pragma once

#include "coeff_params.h"
#include "kernels/common/rows.h"

namespace cudavf {

// Mitchell and Netravali's family of cubics.
DEVICE float evaluate_cubic(float b, float c, float x)
{
    if (x < 1)
        return ((12 - 9 * b - 6 * c) * x + (12 * b + 6 * c - 18)) * x * x + (6 - 2 * b);
    // Factored, because the expanded form loses its digits near the zero at 2.
    return (2 - x) * (2 - x) * (b * (2 - x) + 6 * c * (1 - x));
}

DEVICE float evaluate_lanczos(float x)
{
    const float angle = 3.14159265F * x;
    return x < 0x1p-10F ? 1 : 3 * approximate_sin(angle) * approximate_sin(angle / 3) / (angle * angle);
}

// The fraction of a blur that falls between its center and x sigmas from it. gblur, despite its name, falls
// off exponentially.
DEVICE float integrate_blur(float x)
{
    constexpr float exponent_per_sigma = 2.04027889F; // the root of 2, over the logarithm of 2
    const float weight_fraction = (1 - approximate_exp2(-exponent_per_sigma * compute_abs(x))) / 2;
    return x < 0 ? -weight_fraction : weight_fraction;
}

class CoeffGenerator {
public:
    DEVICE CoeffGenerator(const CoeffJob& job, int output)
        : job_(job), center_(output * job.decimation + (job.decimation - fixed_one) / 2),
          samples_(get_open_range(center_, job.blur_radius))
    {
    }

    DEVICE int get_first_input() const
    {
        return compute_min(clamp_index(get_support_range(samples_.first).first),
                           job_.last_input + 1 - job_.bank.tap_count);
    }

    DEVICE float compute_coeff(int input) const
    {
        float total = 0;
        float weight = 0;
        NO_UNROLL
        for (int sample = samples_.first; sample <= samples_.last; sample++) {
            const float weight_fraction = get_blur_weight(sample);
            total += weight_fraction;
            if (const Range support = get_support_range(sample);
                clamp_index(support.first) <= input && input <= clamp_index(support.last))
                weight += weight_fraction * get_filter_weight(sample, input);
        }
        return job_.gain * weight / total;
    }

private:
    struct Range {
        int first, last;
    };

    static DEVICE float to_float(Fixed value) { return static_cast<float>(value) / fixed_one; }

    static DEVICE Range get_open_range(Fixed center, Fixed radius)
    {
        return {static_cast<int>((center - radius) >> fixed_bits) + 1,
                static_cast<int>((center + radius - 1) >> fixed_bits)};
    }

    // Past the last sample the samples are mirrored, which is what gblur's two sweeps come to.
    DEVICE Fixed get_position(int sample) const
    {
        return job_.origin + compute_min(sample, 2 * job_.sample_count - 1 - sample) * job_.step;
    }

    DEVICE int clamp_index(int input) const
    {
        return compute_min(compute_max(input, job_.first_input), job_.last_input);
    }

    DEVICE Range get_support_range(int sample) const
    {
        const int nearest = static_cast<int>((get_position(sample) + fixed_one / 2) >> fixed_bits);
        return job_.filter == ScaleFilter::nearest ? Range{nearest, nearest}
                                                   : get_open_range(get_position(sample), job_.radius);
    }

    // Over the output's whole cell, or fine detail would alias into blotches.
    DEVICE float get_blur_weight(int sample) const
    {
        if (samples_.first == samples_.last)
            return 1;
        const float distance = to_float(sample * fixed_one - center_);
        const float half_decimation = to_float(job_.decimation) / 2;
        return integrate_blur((distance + half_decimation) / job_.sigma) -
               integrate_blur((distance - half_decimation) / job_.sigma);
    }

    DEVICE float get_filter_weight(int sample, int input) const
    {
        const Range support = get_support_range(sample);
        float total = 0;
        float matching = 0;
        NO_UNROLL
        for (int i = support.first; i <= support.last; i++) {
            const float height = evaluate_filter(compute_abs(to_float(i * fixed_one - get_position(sample))));
            total += height;
            matching += clamp_index(i) == input ? height : 0;
        }
        return matching / total;
    }

    DEVICE float evaluate_filter(float distance) const
    {
        const float x = distance / job_.filter_scale;
        switch (job_.filter) {
        case ScaleFilter::bilinear:
            return 1 - x;
        case ScaleFilter::bicubic:
            return evaluate_cubic(0, 0.6F, x);
        case ScaleFilter::lanczos:
            return evaluate_lanczos(x);
        case ScaleFilter::box:
            return compute_min(to_float(job_.radius) - distance, 1.0F);
        case ScaleFilter::spline:
            return evaluate_cubic(1, 0, x);
        case ScaleFilter::nearest:
            break;
        }
        return 1;
    }

    const CoeffJob job_;
    Fixed center_; // of the output, in samples
    Range samples_;
};

DEVICE void compute_all_coeffs(const CoeffParams& params)
{
    const int index = find_job(params.blocks, get_block_index());
    const CoeffJob& job = params.jobs[index];
    const FilterBank& bank = job.bank;
    const int item = static_cast<int>(
        (get_block_index() - params.blocks.first_block[index]) * tuning::block_threads + get_thread_index());
    if (item >= bank.get_coeff_count())
        return;

    const int output = item / tap_group % bank.outputs;
    const int tap = item / tap_group / bank.outputs * tap_group + item % tap_group;
    const CoeffGenerator generator(job, output);
    const int first = generator.get_first_input();
    if (tap == 0)
        store_scalar<4>(bank.offsets + output, first);
    store_scalar<4>(bank.coeffs + item, as_bits(generator.compute_coeff(first + tap)));
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "axis_mapping.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cudavf {
namespace {

constexpr double blur_radius = 2.5; // in sigmas

Fixed to_fixed(double value)
{
    return std::llround(value * fixed_one);
}

Fixed ceil_fixed(Fixed value)
{
    return (value + fixed_one - 1) >> fixed_bits;
}

} // namespace

AxisMapping AxisMapping::make_uniform(int inputs, int sample_count, ScaleFilter filter)
{
    const double step = static_cast<double>(inputs) / sample_count;
    return {inputs, sample_count, step / 2 - 0.5, step, filter};
}

double AxisMapping::get_filter_scale() const
{
    return antialiases ? std::max(step, 1.0) : 1;
}

double AxisMapping::get_filter_radius() const
{
    switch (filter) {
    case ScaleFilter::nearest:
        return 0.5;
    case ScaleFilter::bilinear:
        return get_filter_scale();
    case ScaleFilter::box:
        return (get_filter_scale() + 1) / 2;
    case ScaleFilter::lanczos:
        return 3 * get_filter_scale();
    case ScaleFilter::bicubic:
    case ScaleFilter::spline:
        break;
    }
    return 2 * get_filter_scale();
}

double AxisMapping::get_support() const
{
    const double blurred = std::min<double>(2 * blur_radius * sigma, sample_count);
    return std::min<double>(blurred * step + 2 * get_filter_radius(), inputs);
}

AxisMapping AxisMapping::split_off_reduction(double factor, ScaleFilter reduction_filter)
{
    // Only the inputs that the samples cover are kept. A blur repeats the first one at the border, so that
    // one is also kept unfiltered, at index 0.
    const double length = sample_count * step;
    const int kept = static_cast<int>(std::ceil(length / factor));
    const double kept_step = length / kept;
    const int leading_count = sigma > 0 ? 1 : 0;
    AxisMapping reduction{inputs, leading_count + kept, origin - step / 2 + (0.5 - leading_count) * kept_step,
                          kept_step, reduction_filter};
    reduction.first_input = std::exchange(first_input, 0);

    const AxisMapping rest = make_uniform(kept, sample_count);
    inputs = reduction.sample_count;
    origin = leading_count + rest.origin;
    step = rest.step;
    return reduction;
}

CoeffJob AxisMapping::make_coeff_job(double gain) const
{
    const bool copies = filter != ScaleFilter::spline && step == 1 && origin == std::floor(origin);
    CoeffJob job{};
    job.first_input = first_input;
    job.last_input = inputs - 1;
    job.sample_count = sample_count;
    job.filter = copies ? ScaleFilter::nearest : filter;
    job.origin = to_fixed(origin);
    job.step = to_fixed(step);
    job.radius = to_fixed(copies ? 0.5 : get_filter_radius());
    job.decimation = to_fixed(get_decimation());
    job.blur_radius = to_fixed(blur_radius * sigma + 0.5);
    job.filter_scale = static_cast<float>(get_filter_scale());
    job.sigma = static_cast<float>(sigma);
    job.gain = static_cast<float>(gain);

    const Fixed span = (ceil_fixed(2 * job.blur_radius) - 1) * job.step + 2 * job.radius;
    job.bank.tap_count = static_cast<int>(std::min<Fixed>(ceil_fixed(span), inputs - first_input));
    job.bank.outputs = outputs;
    return job;
}

int get_max_output_run(const CoeffJob& table, int inputs, int max_count)
{
    max_count = std::min(max_count, table.bank.outputs);
    if (table.last_input < inputs || table.step == 0)
        return max_count;
    const Fixed sample_count = (inputs - table.bank.tap_count) * fixed_one / table.step;
    return static_cast<int>(std::min<Fixed>(
        std::min<Fixed>(sample_count, table.sample_count) * fixed_one / table.decimation + 1, max_count));
}

} // namespace cudavf

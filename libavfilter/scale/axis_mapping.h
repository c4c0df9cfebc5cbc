// SPDX-License-Identifier: LGPL-2.1-or-later
// Maps one axis of an output plane onto its input, and derives the filter bank for that.
#pragma once

#include "kernels/scale/coeff_params.h"

namespace cudavf {

// Sample j is the input, filtered at the position `origin + j * step`, where input i is at position i.
// Without a blur, output k is sample k. With one, it is a Gaussian mean of the samples around
// `(k + 0.5) * get_decimation() - 0.5`.
struct AxisMapping {
    int inputs;
    int sample_count;
    double origin;
    double step;
    ScaleFilter filter = ScaleFilter::bicubic;
    bool antialiases = true; // by widening the filter when step > 1
    int first_input = 0;     // lower indices are clamped to it
    double sigma = 0;        // in samples
    int outputs = sample_count;

    // The samples span the same length as the inputs.
    static AxisMapping make_uniform(int inputs, int sample_count, ScaleFilter filter = ScaleFilter::bicubic);

    double get_decimation() const { return static_cast<double>(sample_count) / outputs; }

    // The approximate number of inputs that contribute to an output.
    double get_support() const;

    // Returns a first stage that downscales by `factor`, and changes this mapping to read its outputs.
    AxisMapping split_off_reduction(double factor, ScaleFilter reduction_filter);

    // Each output's coefficients sum to `gain`. The filter bank has no addresses yet.
    CoeffJob make_coeff_job(double gain) const;

private:
    double get_filter_scale() const;
    double get_filter_radius() const;
};

// The largest number of consecutive outputs, up to `max_count`, that never read more than `inputs` inputs.
int get_max_output_run(const CoeffJob& table, int inputs, int max_count);

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// From a window of samples to edge strengths, rounding at each step where the CPU filters do.
#pragma once

#include "gradient_params.h"
#include "kernels/stencil/operators.h"
#include "kernels/stencil/sample_loaders.h"
#include "square_roots.h"

namespace cudavf {

template <class Operator, Features features>
constexpr bool uses_integer_sqrt =
    (Operator::has_integer_weights && Operator::has_components && features == Features::fast_path);

template <class Operator, class Loader>
struct Norms {
    using Gradient = operators::Gradient;
    static constexpr int count = Loader::count;

    // Whole squares below 2^24 need no rounding, so the order of the steps is free.
    static constexpr bool exact_squares = Operator::has_integer_weights && Loader::sample_bytes == 1;

    static DEVICE float compute_square(Gradient g, float epsilon)
    {
        return compute_fma(g.x, g.x, compute_fma(g.y, g.y, epsilon));
    }

    template <Features features>
    static DEVICE float compute_l2(Gradient g)
    {
        if constexpr (!Operator::has_components)
            return g.x;
        const float sum = exact_squares
                              ? compute_square(g, exact_sqrt_epsilon)
                              : add_rounded(add_rounded(multiply_rounded(g.x, g.x), exact_sqrt_epsilon),
                                            multiply_rounded(g.y, g.y));
        const float inverse = approximate_rsqrt(sum);
        return exact_squares || features == Features::fast_path ? compute_fast_sqrt(sum, inverse)
                                                                : compute_exact_sqrt(sum, inverse);
    }

    // The choice is made once a row, outside the loops over its samples.
    template <Features features>
    static DEVICE void apply_norm(Norm norm, bool is_integer_enough, float max_value,
                                  const Gradient (&g)[count], float (&values)[count])
    {
        if (norm == Norm::l2 && is_integer_enough && Operator::has_integer_weights &&
            Operator::has_components) {
            UNROLL
            for (int i = 0; i < count; i++)
                values[i] = compute_integer_sqrt(compute_square(g[i], integer_sqrt_epsilon));
        } else if (norm == Norm::l2 || !Operator::has_components) {
            UNROLL
            for (int i = 0; i < count; i++)
                values[i] = compute_l2<features>(g[i]);
        } else if (norm == Norm::mean) {
            UNROLL
            for (int i = 0; i < count; i++)
                values[i] = 0.5F * (compute_min(compute_abs(g[i].x), max_value) +
                                    compute_min(compute_abs(g[i].y), max_value));
        } else if (norm == Norm::l1) {
            UNROLL
            for (int i = 0; i < count; i++)
                values[i] = compute_abs(g[i].x) + compute_abs(g[i].y);
        } else {
            const float x_weight = norm == Norm::y ? 0 : 1;
            const float y_weight = norm == Norm::y ? 1 : norm == Norm::sum ? -1 : 0;
            UNROLL
            for (int i = 0; i < count; i++)
                values[i] = x_weight * g[i].x + y_weight * g[i].y;
        }
    }

    static DEVICE void apply_scale(float (&values)[count], Norm norm, const GradientParams& params)
    {
        if (norm == Norm::mean) { // unscaled, the clip rounds it down
            UNROLL
            for (float& value : values)
                value = round_down(value);
        }
        UNROLL
        for (float& value : values)
            value = add_rounded(multiply_rounded(value, params.scale), params.delta);
    }

    template <Features features>
    static DEVICE void compute_edges(const typename Loader::Row (&rows)[3], const GradientParams& params,
                                     uint32_t (&codes)[count])
    {
        Gradient g[count];
        UNROLL
        for (int i = 0; i < count; i++)
            g[i] = Operator::apply_mask(Window<Loader>{rows, params.output.encoding, i});

        if constexpr (uses_integer_sqrt<Operator, features>) {
            constexpr float epsilon = integer_sqrt_epsilon * Loader::unit * Loader::unit;
            UNROLL
            for (int i = 0; i < count; i++)
                codes[i] = Loader::quantize_magnitude(compute_integer_sqrt(compute_square(g[i], epsilon)));
        } else {
            float values[count];
            constexpr bool modes = is_extended<features>;
            const Norm norm = modes ? params.norm : Norm::l2;
            const bool unscaled =
                features == Features::fast_path || (modes && params.scale == 1 && params.delta == 0);
            apply_norm<features>(norm, modes && unscaled && params.output.encoding.depth <= 10,
                                 static_cast<float>(params.output.encoding.max_value), g, values);
            if (!unscaled)
                apply_scale(values, norm, params);
            UNROLL
            for (int i = 0; i < count; i++)
                codes[i] = Loader::Traits::clip_value(values[i], params.output.encoding);
        }
    }
};

} // namespace cudavf

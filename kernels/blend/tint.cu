// SPDX-License-Identifier: LGPL-2.1-or-later
// Blends an image with one color, in the fixed-point arithmetic of the fade filter.
#include "kernels/common/samples.h"
#include "tint_params.h"

namespace cudavf {
namespace {

template <int bytes>
DEVICE void tint_vector(const TintParams& params, const Strip& strip)
{
    using Traits = SampleTraits<bytes>;
    const PlaneBlit& plane = params.planes[strip.plane];
    const Rect& excluded = params.exclude_rects[strip.plane];
    const int excluded_width = is_in_range(strip.y - excluded.y, excluded.height) ? excluded.width : 0;
    if (strip.x >= excluded.x && strip.x + vector_bytes <= excluded.x + excluded_width)
        return;
    const Vector v = read_vector(get_row_address(plane.src, strip.y), strip.x, plane.src.width, 0);
    uint32_t codes[Traits::per_vector];
    UNROLL
    for (int i = 0; i < Traits::per_vector; i++) {
        const TintTerms& terms = params.terms[strip.plane][i % 4];
        codes[i] = Traits::extract_sample(v, i) >> (bytes == 1 ? 0 : params.encoding.bit_shift);
        if (!is_in_range(strip.x + i * bytes - excluded.x, excluded_width))
            codes[i] = multiply_add(codes[i], terms.weight, terms.bias) >> TintTerms::fraction_bits;
    }
    write_vector(plane.dst, strip.x, strip.y, Traits::pack_vector(codes, params.encoding.bit_shift));
}

} // namespace
} // namespace cudavf

KERNEL(tint, cudavf::TintParams, cudavf::tuning::block_threads, cudavf::tuning::resident_blocks)
{
    const cudavf::Strip strip = cudavf::locate_strip(params.strips, cudavf::get_block_index());
    if (strip.y >= params.planes[strip.plane].dst.height)
        return;
    if (params.encoding.depth == 8)
        cudavf::tint_vector<1>(params, strip);
    else
        cudavf::tint_vector<2>(params, strip);
}

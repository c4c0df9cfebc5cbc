// SPDX-License-Identifier: LGPL-2.1-or-later
// Unpacks 24-bit RGB to four bytes a pixel, and 48-bit or float RGB to 16-bit planes.
#include "kernels/common/samples.h"
#include "unpack_params.h"

namespace cudavf {
namespace {

// Each function returns the vector of dst that starts at byte x.
DEVICE Vector unpack_three_bytes(const uint8_t* row, int x, int width)
{
    const Vector v = read_bytes(row, x / 4 * 3, width, 0);
    constexpr uint32_t opaque = 0xff000000;
    return {{v.word[0] | opaque, extract_word(v.word[0], v.word[1], 3) | opaque,
             extract_word(v.word[1], v.word[2], 2) | opaque, v.word[2] >> 8 | opaque}};
}

// `row` starts at the component's first sample.
DEVICE Vector unpack_three_shorts(const uint8_t* row, int x, int width)
{
    using Traits = SampleTraits<2>;
    Vector src[3];
    UNROLL
    for (int i = 0; i < 3; i++)
        src[i] = read_bytes(row, 3 * x + i * vector_bytes, width, 0);
    uint32_t samples[Traits::per_vector];
    UNROLL
    for (int i = 0; i < Traits::per_vector; i++)
        samples[i] = Traits::extract_sample(src[3 * i / Traits::per_vector], 3 * i % Traits::per_vector);
    return Traits::pack_vector(samples, 0);
}

DEVICE Vector unpack_floats(const uint8_t* row, int x, int width)
{
    const Vector src[2] = {read_bytes(row, 2 * x, width, 0), read_bytes(row, 2 * x + vector_bytes, width, 0)};
    uint32_t samples[8];
    UNROLL
    for (int i = 0; i < 8; i++)
        samples[i] = truncate_float<2>(compute_fma(as_float(src[i / 4].word[i % 4]), 65535, 0.5F));
    return SampleTraits<2>::pack_vector(samples, 0);
}

DEVICE void unpack_image(const UnpackParams& params)
{
    const auto [index, x, y] = locate_strip(params.strips, get_block_index());
    const PlaneBlit& plane = params.planes[index];
    if (y >= plane.dst.height)
        return;
    const uint8_t* row = get_row_address(plane.src, y);
    const int width = plane.src.width;
    write_vector(plane.dst, x, y,
                 params.layout == PackedLayout::three_bytes    ? unpack_three_bytes(row, x, width)
                 : params.layout == PackedLayout::three_shorts ? unpack_three_shorts(row, x, width)
                                                               : unpack_floats(row, x, width));
}

} // namespace
} // namespace cudavf

KERNEL(unpack, cudavf::UnpackParams, cudavf::tuning::block_threads, cudavf::tuning::resident_blocks)
{
    cudavf::unpack_image(params);
}

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "recursive_blur.h"

#include <cmath>

namespace cudavf {
namespace {

using KernelKey = std::pair<BlurPass, int>; // and the bytes of a pixel

#define LIST_VARIANT(name, family, pass, pixel_bytes) {{BlurPass::pass, pixel_bytes}, PTX(name)},
constexpr Variant<KernelKey> variants[] = {FOR_EACH_VARIANT_OF_blur(LIST_VARIANT)};

} // namespace

Status RecursiveBlur::blur_plane(const ImageView& src, const ImageView& dst, double sigma)
{
    const BitEncoding& encoding = src.pixel_format.encoding;
    const int pixel_bytes = src.pixel_format.planes[0].pixel_bytes;
    const int channel_count = pixel_bytes / src.pixel_format.get_sample_bytes();
    const int row_bytes = src.size.height * static_cast<int>(sizeof(float));
    Plane transposed{nullptr, FFALIGN(row_bytes, 128), row_bytes, src.size.width * channel_count};
    TRY(transposed_.reserve_bytes(static_cast<size_t>(transposed.pitch) * transposed.height));
    transposed.data = transposed_.get_pointer<uint8_t>();

    // A forward and a backward pass have the variance 2 * (1 - gain) / gain^2.
    const double gain = 2 / (1 + std::sqrt(1 + 2 * sigma * sigma));
    // At this distance, a sample changes the result by less than 1/128 of a code value.
    const int radius = static_cast<int>(std::ceil((encoding.depth + 7) / -std::log2(1 - gain)));
    const auto get_support = [&](int channels) {
        return FFALIGN(radius * channels, tuning::blur_batch_samples);
    };
    const auto rounded_gain = static_cast<float>(gain);
    TRY(launch_pass(BlurPass::vertical, pixel_bytes,
                    {src.planes[0], transposed, encoding, rounded_gain, get_support(1)}));
    return launch_pass(BlurPass::horizontal, pixel_bytes,
                       {transposed, dst.planes[0], encoding, rounded_gain, get_support(channel_count)});
}

Status RecursiveBlur::launch_pass(BlurPass pass, int pixel_bytes, const BlurParams& params)
{
    const int thread_count = params.dst.height * divide_ceil(params.src.height, tuning::blur_chunk_samples);
    return kernels_.launch_kernel(find_variant<KernelKey>(variants, {pass, pixel_bytes}),
                                  divide_ceil(thread_count, tuning::block_threads), params);
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "siti_calculator.h"

#include <cmath>

namespace cudavf {
namespace {

#define LIST_VARIANT(name, filter, bits) {bits / 8, PTX(name)},
constexpr Variant<int> variants[] = {FOR_EACH_VARIANT_OF_siti(LIST_VARIANT)};

// The square of a Sobel gradient of values from 0 to 1 stays below this.
constexpr double max_square = 32;

double compute_standard_deviation(const Moments& moments, double fixed_one, double count)
{
    const auto mean = [&](uint64_t sum) {
        return static_cast<double>(static_cast<int64_t>(sum)) / fixed_one / count;
    };
    return std::sqrt(std::max(mean(moments.sum_of_squares) - std::pow(mean(moments.sum), 2), 0.0));
}

} // namespace

SitiCalculator::SitiCalculator(KernelCache& kernels, ReadbackQueue& queue)
    : kernels_(kernels), device_(kernels.get_device()), history_{LumaHistory(device_), LumaHistory(device_)},
      sums_(kernels, queue), submissions_(queue)
{
}

Status SitiCalculator::upload_lookup_table(const LumaScale& scale, LumaHistory& history)
{
    if (history.scale == scale)
        return {};
    history.scale.reset();
    const int count = 1 << scale.depth;
    const auto values = make_array<float>(count);
    TRY(check_allocation(values));
    for (int sample = 0; sample < count; sample++)
        values[sample] = static_cast<float>(scale.map_sample(sample));
    TRY(history.values.reserve_bytes(count * sizeof(float)));
    TRY(CUDA_CALL(device_, cuMemcpyHtoDAsync, history.values.get_handle(), values.get(),
                  count * sizeof(float), device_.get_stream()));
    TRY(device_.synchronize_work());
    history.scale = scale;
    return {};
}

Status SitiCalculator::submit_image(ImageView image, const LumaScale& scale)
{
    LumaHistory& current = history_[current_index_];
    const LumaHistory& previous = history_[1 - current_index_];
    const Size size = image.size;
    image.pixel_format.plane_count = 1;
    TRY(upload_lookup_table(scale, current));
    current.luma = TRY_VALUE(current.memory.reserve_image(image.pixel_format, size));

    SitiParams params{};
    params.current = {image.planes[0], current.values.get_pointer<float>()};
    if (previous.luma.size == size && previous.luma.pixel_format.encoding == image.pixel_format.encoding)
        params.previous = {previous.luma.planes[0], previous.values.get_pointer<float>()};
    params.copy = current.luma.planes[0];
    params.encoding = image.pixel_format.encoding;
    params.strips = Strips::from_planes({image.make_blit(current.luma, 0)},
                                        tuning::get_siti_rows(image.pixel_format.get_byte_count(size)));
    const double pixels = static_cast<double>(size.width) * size.height;
    params.fixed_one = 0x1p62 / max_square / pixels;

    params.sums = TRY_VALUE(sums_.reset_results());
    TRY(kernels_.launch_kernel(find_variant<int>(variants, image.pixel_format.get_sample_bytes()),
                               params.strips.blocks.block_count, params));
    sums_.submit_results();
    submissions_.get_back() = {size, params.fixed_one, scale.get_unit(),
                               params.previous.plane.data != nullptr};
    current_index_ = 1 - current_index_;
    return {};
}

SitiValues SitiCalculator::get_values() const
{
    const SitiSums& sums = sums_.get_results().front();
    const auto& [size, fixed_one, unit, has_previous] = submissions_.get_front();
    SitiValues values{unit * compute_standard_deviation(sums.gradients, fixed_one,
                                                        (size.width - 2.0) * (size.height - 2.0)),
                      {}};
    if (has_previous)
        values.temporal = unit * compute_standard_deviation(sums.changes, fixed_one,
                                                            static_cast<double>(size.width) * size.height);
    return values;
}

} // namespace cudavf

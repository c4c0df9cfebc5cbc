// SPDX-License-Identifier: LGPL-2.1-or-later
#include "canny_detector.h"

#include <cmath>

namespace cudavf {
namespace {

using KernelKey = std::pair<CannyStep, Storage>;

#define LIST_VARIANT(name, filter, step, storage) {{CannyStep::step, Storage::storage}, PTX(name)},
constexpr Variant<KernelKey> variants[] = {FOR_EACH_VARIANT_OF_canny(LIST_VARIANT)};

} // namespace

Status CannyDetector::reserve_edge_map(Size size)
{
    const int column_count = divide_ceil(size.width, EdgeMask::pixels);
    const size_t count = static_cast<size_t>(column_count) * size.height;
    TRY(masks_.reserve_bytes(count * sizeof(EdgeMask)));
    TRY(parents_.reserve_bytes((1 + count * EdgeMap::max_run_count) * sizeof(uint32_t)));
    params_.map = {masks_.get_pointer<EdgeMask>(), parents_.get_pointer<uint32_t>(), column_count,
                   size.height};
    return {};
}

Status CannyDetector::launch_step(CannyStep step, const PixelFormatInfo& pixel_format, unsigned block_count)
{
    return kernels_.launch_kernel(find_variant<KernelKey>(variants, {step, get_storage(pixel_format)}),
                                  block_count, params_);
}

Status CannyDetector::detect_edges(const ImageView& image)
{
    TRY(reserve_edge_map(image.size));
    const PixelFormatInfo& pixel_format = image.pixel_format;
    const Plane& plane = params_.src = image.planes[0];
    params_.encoding = pixel_format.encoding;

    const auto scale_threshold = [&](double threshold) {
        threshold = std::ldexp(threshold, pixel_format.encoding.depth - 8);
        return static_cast<float>(std::floor(options_.is_l2 ? threshold * threshold : threshold));
    };
    params_.low = scale_threshold(std::min(options_.low, options_.high)); // OpenCV takes them in either order
    params_.high = scale_threshold(std::max(options_.low, options_.high));

    EdgeMap& map = params_.map;
    const int row_bytes = map.column_count * EdgeMask::pixels * pixel_format.planes[0].pixel_bytes;
    params_.warp_count_x = divide_ceil(row_bytes, tuning::suppression_lanes * vector_bytes);
    params_.rows = tuning::get_suppression_rows(params_.warp_count_x, plane.height);
    const int threads = params_.warp_count_x * divide_ceil(plane.height, params_.rows) * 32;
    TRY(launch_step(options_.is_l2 ? CannyStep::l2 : CannyStep::l1, pixel_format,
                    divide_ceil(threads, tuning::block_threads)));
    return kernels_.launch_kernel(PTX(hysteresis),
                                  divide_ceil(map.column_count * map.height, tuning::block_threads), map);
}

Status CannyDetector::draw_edges(const ImageFormat& format, const EdgeOutputParams& output)
{
    params_.dst = output;
    params_.dst.set_strip_height(tuning::drawing_rows);

    // In an overlay, the code values are blend weights.
    const bool is_overlay = options_.output == OutputMode::overlay;
    const RangeMapping range = is_overlay ? RangeMapping::for_luma(format.pixel_format.encoding.depth, true)
                                          : format.get_range_mapping();
    params_.edge_code = range.offset + range.scale;
    params_.background_code = range.offset;
    if (options_.invert)
        std::swap(params_.edge_code, params_.background_code);
    return launch_step(is_overlay ? CannyStep::overlay : CannyStep::edges, format.pixel_format,
                       params_.dst.strips.blocks.block_count);
}

} // namespace cudavf

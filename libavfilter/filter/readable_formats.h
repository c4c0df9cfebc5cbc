// SPDX-License-Identifier: LGPL-2.1-or-later
// Which formats of CUDA frames each filter reads.
#pragma once

#include "base/filter_registry.h"
#include "base/pixel_format.h"

namespace cudavf {

// For a filter of FFmpeg's own, this rules out only the formats that this project adds to CUDA frames.
inline bool can_read_format(const AVFilterContext& filter, const PixelFormatInfo& pixel_format)
{
    constexpr std::string_view compositing_filters[] = {
        "convert_cuda", "crop",      "crop_cuda",    "hwupload_cuda", "pad_cuda",    "tonemap_cuda", "ass",
        "subtitles",    "fade_cuda", "overlay_cuda", "hstack_cuda",   "vstack_cuda", "xstack_cuda"};
    const std::string_view name = get_filter_name(filter);
    if (std::ranges::count(compositing_filters, name) > 0)
        return pixel_format.is_supported();
    return pixel_format.is_native() && (name != "siti_cuda" || !pixel_format.is_rgb()) &&
           (!pixel_format.is_gray() || is_cudavf_filter(&filter));
}

// The format to which `format` is converted before it reaches the filter, if that is a CUDA filter.
inline AVPixelFormat get_readable_format(const AVFilterContext& filter, AVPixelFormat format)
{
    const PixelFormatInfo src(format);
    if (!is_cuda_filter(&filter) || !src.is_supported() || can_read_format(filter, src))
        return format;
    if (src.encoding.depth > 8)
        return AV_PIX_FMT_YUV444P16;
    const AVPixelFormat rgb = src.has_alpha() ? AV_PIX_FMT_RGB32 : AV_PIX_FMT_0RGB32;
    return src.is_rgb() && can_read_format(filter, PixelFormatInfo(rgb)) ? rgb : AV_PIX_FMT_YUV444P;
}

} // namespace cudavf

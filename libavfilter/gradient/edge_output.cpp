// SPDX-License-Identifier: LGPL-2.1-or-later
#include "edge_output.h"

namespace cudavf {
namespace {

// All the bits of each component that takes the edges.
ComponentValues get_component_masks(const EdgeStyle& style, const PixelFormatInfo& pixel_format)
{
    const uint32_t all = pixel_format.encoding.max_value;
    const int planes = style.planes.value_or(pixel_format.is_rgb() ? 7 : 1);
    const auto get_mask = [&](int plane) { return planes >> plane & 1 ? all : 0; };
    if (pixel_format.is_rgb()) // `planes` counts as in gbrap
        return {get_mask(2), get_mask(0), get_mask(1), get_mask(3)};
    return {get_mask(0), get_mask(1), get_mask(2), get_mask(3)};
}

Plane get_alpha_plane(const ImageView& image, int inset)
{
    const AVComponentDescriptor& alpha = image.pixel_format.descriptor->comp[3];
    Plane plane = get_subplane(image.planes[alpha.plane], alpha.step,
                               {inset, inset, image.size.width - 2 * inset, image.size.height - 2 * inset});
    plane.data += alpha.offset;
    plane.width -= alpha.offset;
    return plane;
}

} // namespace

Storage get_storage(const PixelFormatInfo& pixel_format)
{
    return pixel_format.is_rgb()                  ? Storage::rgb
           : pixel_format.get_sample_bytes() == 1 ? Storage::yuv8
                                                  : Storage::yuv16;
}

Result<ComponentValues> EdgeOutputPlanner::get_overlay_color(const EdgeStyle& style,
                                                             const ImageFormat& format)
{
    // The color's alpha is the opacity of the blend instead.
    return colors_.convert_color(log_, {style.color[0], style.color[1], style.color[2], 255}, format);
}

Status EdgeOutputPlanner::validate_color(const EdgeStyle& style, const ImageFormat& format)
{
    if (style.mode == OutputMode::overlay)
        TRY(get_overlay_color(style, format).get_status());
    return {};
}

Result<EdgeOutputParams> EdgeOutputPlanner::plan_output(const EdgeStyle& style, const ImageFormat& format,
                                                        const ImageView& src,
                                                        const std::optional<ImageView>& dst)
{
    const PixelFormatInfo& pixel_format = src.pixel_format;
    const bool is_overlay = style.mode == OutputMode::overlay;
    const int color_plane_count = pixel_format.descriptor->comp[2].plane + 1;
    const uint32_t neutral = (pixel_format.encoding.max_value + 1) / 2;
    const ComponentValues black{static_cast<uint32_t>(format.get_range_mapping().offset), neutral, neutral,
                                0};
    const ComponentValues color = is_overlay ? TRY_VALUE(get_overlay_color(style, format)) : black;
    const ComponentValues masks = get_component_masks(style, pixel_format);

    EdgeOutputParams params{};
    params.encoding = pixel_format.encoding;
    for (int i = 0; i < (dst ? pixel_format.plane_count : 1); i++) {
        PlaneBlit& plane = params.planes[i] = src.make_blit(dst.value_or(src), i);
        params.filtered[i] = pixel_format.pack_word(i, masks);
        plane.color = pixel_format.pack_word(i, color);
        if (!dst)
            plane.dst.data = nullptr;
        if (style.crops_border) {
            plane.left = -plane.pixel_bytes;
            plane.top = -1;
        }
        if (!is_overlay && !style.planes && i > 0 && i < color_plane_count)
            plane.src = {};
    }
    if (!is_overlay)
        return params;

    params.blended_plane_count = color_plane_count;
    params.chroma_shift_x = pixel_format.planes[1].shift_x;
    params.chroma_shift_y = pixel_format.planes[1].shift_y;
    params.opacity = av_rescale_rnd(style.color[3], 256 << 16, 255L * 255, AV_ROUND_UP);
    if (format.repr.is_premultiplied && pixel_format.has_alpha())
        params.alpha = get_alpha_plane(src, style.crops_border);
    for (int i = 0; i < color_plane_count; i++)
        params.black[i] = pixel_format.is_rgb() ? 0 : pixel_format.pack_word(i, black);
    return params;
}

} // namespace cudavf

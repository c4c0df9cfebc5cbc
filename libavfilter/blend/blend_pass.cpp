// SPDX-License-Identifier: LGPL-2.1-or-later
#include "blend_pass.h"

#include "compose/pass_context.h"
#include "kernels/blend/blend_params.h"
#include "kernels/blend/tint_params.h"

namespace cudavf {
namespace {

using BlendKey = std::pair<int, bool>; // the bytes of a sample, and whether the backdrop has alpha

#define LIST_VARIANT(name, family, bytes, has_alpha) {{bytes, has_alpha}, PTX(name)},
constexpr Variant<BlendKey> variants[] = {FOR_EACH_VARIANT_OF_blend(LIST_VARIANT)};

bool can_blend(const PixelFormatInfo& layer, const PixelFormatInfo& backdrop)
{
    if (layer.needs_unpacking() || layer.encoding != backdrop.encoding ||
        layer.is_rgb() != backdrop.is_rgb() || layer.is_packed_rgb() != backdrop.is_packed_rgb())
        return false;
    if (layer.is_packed_rgb())
        return layer.get_storage_index(0) == backdrop.get_storage_index(0);
    return backdrop.is_gray() ||
           (!layer.is_gray() && layer.get_chroma_alignment() == backdrop.get_chroma_alignment() &&
            (backdrop.is_semiplanar() || !layer.is_semiplanar()));
}

PixelFormatInfo add_alpha(const PixelFormatInfo& pixel_format)
{
    if (pixel_format.is_packed_rgb())
        return PixelFormatInfo(pixel_format.get_storage_index(0) == 0 ? AV_PIX_FMT_RGBA : AV_PIX_FMT_BGRA);
    PixelFormatInfo planar(pixel_format.is_rgb() ? AV_PIX_FMT_GBRAP : AV_PIX_FMT_YUVA444P);
    if (pixel_format.get_sample_bytes() == 2)
        planar = planar.with_16_bits();
    planar.encoding = pixel_format.encoding;
    return planar.with_chroma_alignment(pixel_format.get_chroma_alignment());
}

BlendPlaneKind get_plane_kind(const PixelFormatInfo& pixel_format, int plane)
{
    if (pixel_format.is_packed_rgb())
        return BlendPlaneKind::packed;
    if (pixel_format.planes[plane].shift_x)
        return pixel_format.is_semiplanar() ? BlendPlaneKind::semiplanar : BlendPlaneKind::subsampled;
    return plane == 3 ? BlendPlaneKind::alpha : BlendPlaneKind::full;
}

// In bytes and rows of the plane.
Rect get_byte_rect(const PlaneFormat& format, const Rect& rect)
{
    const auto [x, y, width, height] = format.get_plane_rect(rect);
    return {x * format.pixel_bytes, y, width * format.pixel_bytes, height};
}

} // namespace

ImageFormat get_blend_format(const ImageFormat& layer, const ImageFormat& backdrop)
{
    ImageFormat format = backdrop;
    const PixelFormatInfo unpacked(get_unpacked_format(backdrop.pixel_format.format));
    format.pixel_format = can_blend(layer.pixel_format, unpacked) ? layer.pixel_format
                          : layer.pixel_format.has_alpha()        ? add_alpha(unpacked)
                                                                  : unpacked;
    format.repr.is_premultiplied = layer.repr.is_premultiplied;
    if (backdrop.is_full_range())
        format.repr.range = AVCOL_RANGE_JPEG;
    if (layer.pixel_format.get_chroma_alignment() == unpacked.get_chroma_alignment())
        format.chroma_location = layer.chroma_location;
    return format;
}

Status BlendPass::launch_kernels(const PassContext& context) const
{
    const PixelFormatInfo &pixel_format = context.dst.pixel_format, &layer_format = context.src.pixel_format;
    BlendParams params{};
    for (int i = 0; i < pixel_format.plane_count; i++) {
        params.planes[i] = context.backdrop.make_blit(context.dst, i);
        if (!has_backdrop)
            params.planes[i].src.width = 0;
        params.covered_rects[i] = get_byte_rect(pixel_format.planes[i], dst_rect);
        params.kinds[i] = get_plane_kind(pixel_format, i);
        params.black[i] = static_cast<float>(backdrop_format.get_range_mapping(i).offset);
    }
    params.strips = Strips::from_planes(params.planes, 1);
    std::ranges::copy(context.src.planes, params.layer);
    params.chroma_shift_y = pixel_format.planes[1].shift_y;
    params.encoding = pixel_format.encoding;
    params.opacity = opacity;
    params.layer_has_alpha = layer_format.has_alpha();
    params.layer_is_premultiplied = layer_is_premultiplied;
    params.backdrop_is_premultiplied = backdrop_format.repr.is_premultiplied;
    const BlendKey key{pixel_format.get_sample_bytes(), pixel_format.has_alpha()};
    return context.kernels.launch_kernel(find_variant<BlendKey>(variants, key),
                                         params.strips.blocks.block_count, params);
}

Status TintPass::launch_kernels(const PassContext& context) const
{
    const PixelFormatInfo& pixel_format = context.dst.pixel_format;
    constexpr uint32_t one = 1 << TintTerms::fraction_bits;
    TintParams params{};
    for (int i = 0; i < pixel_format.plane_count; i++) {
        params.planes[i] = context.src.make_blit(context.dst, i);
        params.exclude_rects[i] = get_byte_rect(pixel_format.planes[i], exclude_rect);
        std::ranges::fill(params.terms[i], TintTerms{one, 0});
    }
    for (int c = 0; c < pixel_format.descriptor->nb_components; c++) {
        const AVComponentDescriptor& component = pixel_format.descriptor->comp[c];
        const bool is_chroma = !pixel_format.is_rgb() && (c == 1 || c == 2);
        const uint32_t half = is_chroma && component.depth == 8 ? one / 2 - 9 : one / 2; // as fade rounds
        const uint32_t weight = c == 3 ? tint.alpha_weight : tint.weight;
        const int bytes = pixel_format.get_sample_bytes();
        for (int i = component.offset / bytes; i < 4; i += component.step / bytes)
            params.terms[component.plane][i] = {weight, tint.color[c] * (one - weight) + half};
    }
    params.strips = Strips::from_planes(params.planes, 1);
    params.encoding = pixel_format.encoding;
    return context.kernels.launch_kernel(PTX(tint), params.strips.blocks.block_count, params);
}

Status GlyphPass::launch_kernels(const PassContext& context) const
{
    const PixelFormatInfo& pixel_format = context.dst.pixel_format;
    GlyphParams params{glyphs, {}, context.dst.size.width, context.dst.size.height, pixel_format.encoding};
    for (int c = 0; c < glyphs.component_count; c++) {
        const AVComponentDescriptor& component = pixel_format.descriptor->comp[c];
        const PlaneFormat& plane = pixel_format.planes[component.plane];
        params.components[c] = {context.dst.planes[component.plane], component.step, plane.shift_x,
                                plane.shift_y};
        params.components[c].plane.data += component.offset;
    }
    return context.kernels.launch_kernel(PTX(glyphs), glyphs.tile_count, params);
}

} // namespace cudavf

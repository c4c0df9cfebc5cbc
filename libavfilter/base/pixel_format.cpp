// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pixel_format.h"

#include <algorithm>

namespace cudavf {

PixelFormatInfo::PixelFormatInfo(AVPixelFormat software_format)
    : format(software_format), descriptor(av_pix_fmt_desc_get(software_format)),
      plane_count(av_pix_fmt_count_planes(software_format))
{
    for (int i = 0; i < descriptor->nb_components; i++) {
        const bool chroma = i == 1 || i == 2;
        planes[descriptor->comp[i].plane] = {descriptor->comp[i].step, chroma ? descriptor->log2_chroma_w : 0,
                                             chroma ? descriptor->log2_chroma_h : 0};
    }
    const AVComponentDescriptor& first = descriptor->comp[0];
    const uint32_t unused = (1U << first.shift) - 1;
    const int depth = std::min(first.depth, 16);
    encoding = {depth, (1U << depth) - 1, first.shift, ~(unused | unused << 16)};
}

bool PixelFormatInfo::is_supported() const
{
    constexpr uint64_t known_flags = AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA;
    if (needs_unpacking())
        return true;
    const AVComponentDescriptor* components = descriptor->comp;
    if ((descriptor->flags & ~known_flags) || components[0].depth < 8 || components[0].depth > 16 ||
        remove_range_alias(format) != format)
        return false;
    if (is_packed_rgb()) // green is the second byte if alpha is the last
        return planes[0].pixel_bytes == 4 && encoding.depth == 8 && components[1].offset == 1;
    const Size alignment = get_chroma_alignment();
    return planes[0].pixel_bytes == get_sample_bytes() && alignment.width <= 2 &&
           alignment.height <= alignment.width &&
           (!is_semiplanar() || (alignment.width == 2 && components[1].offset == 0));
}

int PixelFormatInfo::get_storage_index(int component) const
{
    const AVComponentDescriptor& stored = descriptor->comp[component];
    return is_packed_rgb() ? stored.offset / get_sample_bytes() : stored.plane;
}

PixelFormatInfo PixelFormatInfo::with_chroma_alignment(Size alignment) const
{
    PixelFormatInfo result = *this;
    for (int i = 1; i < std::min(plane_count, 3); i++) {
        result.planes[i].shift_x = av_log2(alignment.width);
        result.planes[i].shift_y = av_log2(alignment.height);
    }
    return result;
}

PixelFormatInfo PixelFormatInfo::with_16_bits() const
{
    PixelFormatInfo result = *this;
    for (PlaneFormat& plane : result.planes)
        plane.pixel_bytes *= 2 / get_sample_bytes();
    result.encoding = sixteen_bits;
    return result;
}

int64_t PixelFormatInfo::get_byte_count(Size size) const
{
    return int64_t{size.width} * size.height * av_get_padded_bits_per_pixel(descriptor) / 8;
}

uint32_t PixelFormatInfo::pack_word(int plane, const ComponentValues& pixel) const
{
    uint32_t result = 0;
    for (int i = 0; i < descriptor->nb_components; i++) {
        const AVComponentDescriptor& component = descriptor->comp[i];
        for (int byte = component.offset; component.plane == plane && byte < 4; byte += component.step)
            result |= pixel[i] << (8 * byte + component.shift);
    }
    return result;
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// The memory layout of a pixel format, derived from its pixel descriptor.
#pragma once

#include "compat.h"
#include "geometry.h"

#include <array>

namespace cudavf {

// Y, U, V, A or R, G, B, A.
using ComponentValues = std::array<uint32_t, 4>;

constexpr BitEncoding sixteen_bits{16, 65535, 0, ~0U};

inline bool is_yuv(AVPixelFormat format)
{
    const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(format);
    return descriptor.nb_components >= 3 && !(descriptor.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_XYZ));
}

// A format whose pixels have 1, 2 or 4 bytes of integers in each plane, and that holds the same values.
constexpr AVPixelFormat get_unpacked_format(AVPixelFormat format)
{
    return format == AV_PIX_FMT_RGB24                                       ? AV_PIX_FMT_RGB0
           : format == AV_PIX_FMT_BGR24                                     ? AV_PIX_FMT_BGR0
           : format == AV_PIX_FMT_RGB48LE || format == AV_PIX_FMT_GBRPF32LE ? AV_PIX_FMT_GBRP16LE
                                                                            : format;
}

// The yuvj formats are deprecated names for these at full range.
constexpr AVPixelFormat remove_range_alias(AVPixelFormat format)
{
    return format == AV_PIX_FMT_YUVJ420P   ? AV_PIX_FMT_YUV420P
           : format == AV_PIX_FMT_YUVJ422P ? AV_PIX_FMT_YUV422P
           : format == AV_PIX_FMT_YUVJ444P ? AV_PIX_FMT_YUV444P
                                           : format;
}

struct PlaneFormat {
    int pixel_bytes;
    int shift_x, shift_y; // log2 of the subsampling

    bool operator==(const PlaneFormat&) const = default;

    // Converts from pixels of the image to pixels of this plane, rounding the size up.
    Rect get_plane_rect(const Rect& rect) const
    {
        return {rect.x >> shift_x, rect.y >> shift_y, AV_CEIL_RSHIFT(rect.width, shift_x),
                AV_CEIL_RSHIFT(rect.height, shift_y)};
    }
};

// A scratch image may have a layout that no AVPixelFormat has. `descriptor` is then that of the format that
// it was derived from, and gives only the order of the components.
struct PixelFormatInfo {
    AVPixelFormat format = AV_PIX_FMT_NONE;
    const AVPixFmtDescriptor* descriptor = nullptr;
    int plane_count = 0;
    PlaneFormat planes[max_planes]{};
    BitEncoding encoding{}; // of a float format, that of its unpacked format

    PixelFormatInfo() = default;
    explicit PixelFormatInfo(AVPixelFormat software_format);

    bool operator==(const PixelFormatInfo&) const = default;

    // Whether the compositor reads and writes it. True of every format that FFmpeg 9.0 allows in CUDA frames.
    bool is_supported() const;

    // Only the convert pass writes these formats, and only the unpack pass reads them.
    bool needs_unpacking() const { return get_unpacked_format(format) != format; }

    // Whether the filters that do not use the compositor read it too.
    bool is_native() const { return is_supported() && !needs_unpacking() && is_rgb() == is_packed_rgb(); }

    const char* get_name() const { return descriptor->name; }
    bool is_rgb() const { return descriptor->flags & AV_PIX_FMT_FLAG_RGB; }
    bool is_packed_rgb() const { return is_rgb() && plane_count == 1; }
    bool is_float() const { return descriptor->flags & AV_PIX_FMT_FLAG_FLOAT; }
    bool is_gray() const { return descriptor->nb_components == 1; }
    bool has_alpha() const { return descriptor->flags & AV_PIX_FMT_FLAG_ALPHA; }
    bool is_semiplanar() const { return plane_count == 2; }
    int get_sample_bytes() const { return encoding.depth > 8 ? 2 : 1; }

    // The subsampling factors: a position must be a multiple of them to lie on a chroma sample.
    Size get_chroma_alignment() const { return {1 << planes[1].shift_x, 1 << planes[1].shift_y}; }

    PixelFormatInfo with_chroma_alignment(Size alignment) const;
    PixelFormatInfo with_16_bits() const;

    // The plane that holds the component, or in packed RGB its index within the pixel.
    int get_storage_index(int component) const;

    int64_t get_byte_count(Size size) const;

    // The plane's part of a pixel as it is stored, repeated to fill 32 bits.
    uint32_t pack_word(int plane, const ComponentValues& pixel) const;
};

} // namespace cudavf

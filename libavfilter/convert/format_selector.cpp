// SPDX-License-Identifier: LGPL-2.1-or-later
#include "format_selector.h"

#include "base/default_matrix.h"
#include "dynamic_range.h"
#include "link_colors.h"

namespace cudavf {
namespace {

bool implies_full_range(const PixelFormatInfo& pixel_format)
{
    return pixel_format.is_rgb() || pixel_format.is_gray();
}

// Lists the values below `count` that are allowed. Negotiation picks the input's if it is listed, else
// `first`.
template <class Predicate>
Status offer_values(int first, int count, Predicate is_allowed, AVFilterFormats*& list)
{
    int values[AVCOL_SPC_NB + 1];
    int size = 0;
    for (int i = 0; i < count; i++)
        if (const int value = (first + i) % count; is_allowed(value))
            values[size++] = value;
    values[size] = -1;
    return ff_formats_ref(ff_make_format_list(values), &list);
}

AVColorSpace get_usual_matrix(const ImageFormat& format)
{
    return format.space.primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
}

AVChromaLocation select_chroma_location(const ImageFormat& src, const PixelFormatInfo& dst,
                                        const Orientation& orientation)
{
    const AVChromaLocation location = rotate_chroma_location(src, orientation);
    const Size src_alignment = src.pixel_format.get_chroma_alignment(),
               dst_alignment = dst.get_chroma_alignment();
    if (src_alignment != dst_alignment && implies_full_range(dst))
        return AVCHROMA_LOC_UNSPECIFIED;
    // Vertical downsampling puts chroma halfway between two rows.
    if (dst_alignment.height > src_alignment.height && location != AVCHROMA_LOC_UNSPECIFIED)
        return ChromaLocation{ChromaLocation::from_enum(location).x}.to_enum();
    return location;
}

} // namespace

Status FormatSelector::query_color_formats(const ConversionOptions& options, AVFilterFormatsConfig& output)
{
    const std::optional<PixelFormatInfo> pixel_format =
        options.format == AV_PIX_FMT_NONE ? std::nullopt
                                          : std::optional(PixelFormatInfo(options.get_pixel_format()));
    // For RGB, the negotiated matrix is the one that a later conversion to YUV inherits.
    const auto allows_matrix = [&](int matrix) {
        if (options.get_output_matrix() != AVCOL_SPC_UNSPECIFIED)
            return matrix == options.get_output_matrix();
        return matrix != AVCOL_SPC_RESERVED &&
               (!pixel_format || pixel_format->is_rgb() || matrix != AVCOL_SPC_RGB);
    };
    // Full range is not required, or a later conversion back to YUV would inherit it.
    const auto allows_range = [&](int range) {
        if (pixel_format && implies_full_range(*pixel_format) && !options.out_range)
            return range != AVCOL_RANGE_MPEG;
        return !options.get_output_range() || range == options.get_output_range();
    };
    TRY(offer_values(AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_NB, allows_matrix, output.color_spaces));
    return offer_values(AVCOL_RANGE_UNSPECIFIED, AVCOL_RANGE_NB, allows_range, output.color_ranges);
}

Result<PixelFormatInfo> FormatSelector::get_output_pixel_format() const
{
    const PixelFormatInfo pixel_format = options_.format == AV_PIX_FMT_NONE
                                             ? context_.get_input().get_pixel_format()
                                             : PixelFormatInfo(options_.get_pixel_format());
    if (pixel_format.is_supported())
        return pixel_format;
    return log_invalid_argument(context_.get_filter(),
                                "Cannot convert to %s. Use nv12, p010le, a planar format of 8 to 16 bits, "
                                "bgr0, rgba, rgb24, rgb48le or gbrpf32le.\n",
                                pixel_format.get_name());
}

Result<Conversion> FormatSelector::configure_links()
{
    AVFilterLink& output = context_.get_output().get_link();
    input_repr_ = ColorRepr::from_link(context_.get_input().get_link());
    output_repr_ = ColorRepr::from_link(output);
    is_matrix_free_ = !options_.names_matrix() && !TRY_VALUE(is_matrix_constrained(output));
    auto [src, dst] = select_conversion(context_.get_input().describe_link());
    const AVColorSpace default_matrix = get_default_matrix({output.w, output.h});

    // The default replaces a matrix that negotiation has inherited from before the RGB frames.
    if (src.holds_rgb() && !dst.holds_rgb() && !dst.pixel_format.is_gray() &&
        options_.get_output_matrix() == AVCOL_SPC_UNSPECIFIED && is_matrix_free_ && !dst.space.is_hdr())
        dst.repr.matrix = default_matrix;

    // Untagged output of the scale filter is BT.601, which players assume only for SD.
    AVColorSpace yuv_matrix = dst.repr.matrix;
    if (dst.pixel_format.is_rgb()) {
        yuv_matrix = output.colorspace == AVCOL_SPC_RGB ? AVCOL_SPC_UNSPECIFIED : output.colorspace;
        if (yuv_matrix == AVCOL_SPC_UNSPECIFIED && default_matrix == AVCOL_SPC_BT709)
            yuv_matrix = default_matrix;
    }
    if (options_.are_given())
        TRY(propagate_colors(output, dst.repr, yuv_matrix));
    output_repr_ = ColorRepr::from_link(output);
    is_configured_ = true;
    drop_link_metadata({src, dst});
    if (src.repr.matrix != AVCOL_SPC_IPT_C2) // which needs each frame's metadata
        TRY(compute_matrices(context_.get_filter(), src, dst).get_status());
    return Conversion{src, dst};
}

void FormatSelector::drop_link_metadata(const Conversion& conversion) const
{
    if (options_.names_transfer() || loses_hdr(conversion))
        drop_hdr_side_data(context_.get_output().get_link(),
                           options_.names_transfer() ? conversion.dst.space.transfer : AVCOL_TRC_BT709);
}

Status FormatSelector::finish_frame(AVFrame& frame, const Conversion& conversion)
{
    const ImageFormat& dst = conversion.dst;
    dst.set_color_props(frame);
    if (options_.out_transfer == transfer_of_first_frame && !first_space_)
        first_space_ = ColorSpace{dst.space.primaries, dst.space.transfer, {}};
    const bool needs_lut = conversion.needs_lut();
    if (needs_lut)
        drop_color_side_data(frame);
    AVFilterLink& output = context_.get_output().get_link();
    const bool has_new_input = ColorRepr::from_link(context_.get_input().get_link()) != input_repr_;
    if (has_corrected_links_ || !(needs_lut || has_new_input))
        return {};
    has_corrected_links_ = true;
    return propagate_colors(output, dst.repr,
                            dst.pixel_format.is_rgb() ? get_usual_matrix(dst) : dst.repr.matrix);
}

void FormatSelector::select_color_space(Conversion& conversion) const
{
    auto& [src, dst] = conversion;
    const bool is_lossy = loses_hdr(conversion);
    const bool reshapes = src.space.hdr.dolby_vision && options_.in_transfer < 0 &&
                          (is_lossy || options_.names_transfer() || options_.names_primaries() ||
                           !have_same_matrix(src, dst) || src.is_full_range() != dst.is_full_range());
    const bool keeps_repr = dst.repr.matrix == src.repr.matrix;
    if (reshapes)
        select_reshaping(conversion);
    if (options_.names_transfer())
        set_output_transfer(conversion, static_cast<AVColorTransferCharacteristic>(options_.out_transfer));
    else if (first_space_ && (first_space_->is_hdr() || src.space.is_hdr()))
        dst.space = *first_space_;
    else if (src.space.is_hdr() && is_lossy)
        set_output_transfer(conversion, AVCOL_TRC_BT709);
    if (options_.names_primaries())
        dst.space.primaries = static_cast<AVColorPrimaries>(options_.out_primaries);

    if (!is_configured_ || dst.holds_rgb() || (!reshapes && src.space.is_hdr() == dst.space.is_hdr()))
        return;
    if ((is_matrix_free_ && (keeps_repr || src.holds_rgb())) || dst.is_untagged() ||
        dst.repr.matrix == AVCOL_SPC_IPT_C2)
        dst.repr.matrix = get_usual_matrix(dst);
    // A base layer's full range is part of its encoding, and says nothing about the output.
    if (reshapes && is_matrix_free_ && !options_.get_output_range() && !dst.pixel_format.is_gray() &&
        output_repr_.range == input_repr_.range)
        dst.repr.range = AVCOL_RANGE_MPEG;
}

// The output keeps each frame's properties, unless the options or a later filter require others.
ColorRepr FormatSelector::select_output_repr(const ImageFormat& src, const PixelFormatInfo& dst) const
{
    ColorRepr repr = src.repr;
    if (dst.is_rgb())
        return options_.are_given() ? ColorRepr{AVCOL_SPC_RGB, AVCOL_RANGE_JPEG, repr.is_premultiplied}
                                    : repr;

    const bool leaves_rgb = src.holds_rgb() && dst != src.pixel_format;
    if (options_.names_matrix() || output_repr_.matrix != input_repr_.matrix || leaves_rgb)
        repr.matrix = output_repr_.matrix;
    if (options_.get_named_range() || output_repr_.range != input_repr_.range || src.pixel_format.is_rgb())
        repr.range = output_repr_.range;
    if (dst.is_gray() && !options_.out_range)
        repr.range = AVCOL_RANGE_JPEG;
    if (leaves_rgb && repr.range == AVCOL_RANGE_UNSPECIFIED)
        repr.range = AVCOL_RANGE_MPEG;
    return repr;
}

Conversion FormatSelector::select_conversion(const ImageDesc& input, const Orientation& orientation) const
{
    Conversion conversion{input.format, {}};
    auto& [src, dst] = conversion;
    if (options_.in_matrix >= 0)
        src.repr.matrix = static_cast<AVColorSpace>(options_.in_matrix);
    if (options_.in_range)
        src.repr.range = static_cast<AVColorRange>(options_.in_range);
    if (options_.in_transfer >= 0)
        src.space.transfer = static_cast<AVColorTransferCharacteristic>(options_.in_transfer);
    if (options_.in_primaries >= 0)
        src.space.primaries = static_cast<AVColorPrimaries>(options_.in_primaries);

    dst = src;
    if (options_.format != AV_PIX_FMT_NONE && options_.get_pixel_format() != src.pixel_format.format)
        dst.pixel_format = PixelFormatInfo(options_.get_pixel_format());
    dst.repr = select_output_repr(src, dst.pixel_format);
    select_color_space(conversion);

    if (src.is_untagged() && !dst.is_untagged())
        src.repr.matrix = assume_matrix(src, input.size);
    else if (dst.is_untagged() && !src.is_untagged() && !dst.pixel_format.is_gray())
        dst.repr.matrix = assume_matrix(dst, context_.get_output().get_link_size());
    if (dst.pixel_format.is_rgb() && input.format.repr.matrix == AVCOL_SPC_UNSPECIFIED)
        assume_chroma_location(src);
    dst.chroma_location = select_chroma_location(src, dst.pixel_format, orientation);
    return conversion;
}

} // namespace cudavf

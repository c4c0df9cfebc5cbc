// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pad_geometry_cache.h"

namespace cudavf {

Result<PadLayout> PadGeometryCache::lay_out_link(const PixelFormatInfo& output_format)
{
    const AVFilterLink& link = *filter_.inputs[0];
    const AVFrameSideData* display_matrix = get_side_data(link, AV_FRAME_DATA_DISPLAYMATRIX);
    TRY(geometry_.parse_expressions());
    const Orientation orientation = TRY_VALUE(get_orientation(display_matrix));
    awaits_display_matrix_ = options_.transpose == transpose_by_matrix && !display_matrix;
    sizing_input_ = make_input(orientation, {link.w, link.h}, link.sample_aspect_ratio, output_format);
    const OutputSize output = TRY_VALUE(get_output_size(sizing_input_));

    // An image that does not fit may do so once it is rotated.
    const bool is_deferred = awaits_display_matrix_ && options_.fit == Fit::none &&
                             !contains_size(output.size, sizing_input_.size);
    const Rect dst_rect = is_deferred ? Rect{} : TRY_VALUE(get_dst_rect(sizing_input_, output));
    return PadLayout{orientation, sizing_input_, output.size, dst_rect};
}

Result<PadLayout> PadGeometryCache::lay_out_frame(const AVFrame& frame, Size src_size,
                                                  const PixelFormatInfo& output_format)
{
    const Orientation orientation =
        TRY_VALUE(get_orientation(av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX)));

    // A transposition makes columns of the fields. RGB and gray are not deinterlaced later, so they are
    // scaled as whole frames. After the first interlaced frame the alignment stays, or the image would jump
    // in a mixed stream.
    const int interlaced = options_.conversion.interlaced;
    const bool scales = options_.fit != Fit::none;
    const bool has_fields =
        options_.conversion.is_interlaced(frame) && (interlaced > 0 || !orientation.transposes);
    const bool scales_whole_frames =
        interlaced < 0 && scales && (output_format.is_rgb() || output_format.is_gray());
    has_seen_fields_ |= has_fields && !scales_whole_frames && (interlaced > 0 || scales);

    const bool evaluates_each_frame = options_.eval == Eval::frame;
    const AVRational sar =
        evaluates_each_frame || scales ? frame.sample_aspect_ratio : filter_.inputs[0]->sample_aspect_ratio;
    const PadInput input = make_input(orientation, src_size, sar, output_format);
    const bool resizes =
        (evaluates_each_frame && !scales) || (awaits_display_matrix_ && orientation.transposes);
    const OutputSize output = TRY_VALUE(get_output_size(resizes ? input : sizing_input_));
    const Rect dst_rect = TRY_VALUE(get_dst_rect(input, output));
    if (resizes)
        sizing_input_ = input;
    awaits_display_matrix_ = false;

    const bool merges_fields =
        has_fields && scales_whole_frames && (dst_rect.height != input.size.height || dst_rect.y % 2);
    return PadLayout{orientation, input, output.size, dst_rect, has_fields && !merges_fields, merges_fields};
}

AVRational PadGeometryCache::get_output_sar(const PadLayout& layout, AVRational input_sar) const
{
    if (keeps_aspect_ratio(options_.fit))
        return {1, 1};
    AVRational sar = layout.orientation.rotate_sar(input_sar);
    if (options_.fit == Fit::stretch && sar.num)
        av_reduce(&sar.num, &sar.den, int64_t{sar.num} * layout.input.size.width * layout.output_size.height,
                  int64_t{sar.den} * layout.input.size.height * layout.output_size.width, INT_MAX);
    return sar;
}

Result<Orientation> PadGeometryCache::get_orientation(const AVFrameSideData* display_matrix) const
{
    if (options_.transpose != transpose_by_matrix)
        return options_.transpose == no_transpose ? Orientation{}
                                                  : transpose_dirs[options_.transpose].orientation;
    if (!display_matrix || display_matrix->size < 9 * sizeof(int32_t))
        return Orientation{};
    const auto* matrix = reinterpret_cast<const int32_t*>(display_matrix->data);
    if (const std::optional<Orientation> orientation = Orientation::from_display_matrix(matrix))
        return *orientation;
    return log_invalid_argument(&filter_,
                                "transpose=auto rotates only by multiples of 90 degrees, and the display "
                                "matrix requests %.0f degrees.\n",
                                av_display_rotation_get(matrix));
}

PadInput PadGeometryCache::make_input(const Orientation& orientation, Size size, AVRational sar,
                                      const PixelFormatInfo& output_format) const
{
    sar = orientation.rotate_sar(get_sar_or_square(sar));
    return {orientation.rotate_size(size), sar.num, sar.den, output_format.get_chroma_alignment(),
            has_seen_fields_};
}

Result<OutputSize> PadGeometryCache::get_output_size(const PadInput& input)
{
    return output_size_.get_or_compute(input, [&] { return geometry_.compute_output_size(input); });
}

Result<Rect> PadGeometryCache::get_dst_rect(const PadInput& input, const OutputSize& output)
{
    return dst_rect_.get_or_compute({input, output},
                                    [&] { return geometry_.compute_dst_rect(input, output); });
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "convert_filter.h"

namespace cudavf {

Status ConvertFilter::config_output()
{
    OutputLink& output = context_.get_output();
    const PixelFormatInfo pixel_format = TRY_VALUE(formats_.get_output_pixel_format());
    TRY(output.configure_pool(pixel_format, context_.get_input().describe_link().size));
    return TRY_VALUE(formats_.configure_links()).changes_samples() ? Status{} : output.share_input_pool();
}

Result<FramePtr> ConvertFilter::filter_frame(FramePtr in)
{
    const ImageView src = context_.get_input().get_view(*in);
    ImageDesc input{ImageFormat::from_frame(src.pixel_format, *in), get_size(*in)};
    if (!applies_dolby_vision_)
        input.format.space.hdr = HdrMetadata::from_frame(*in, false);
    const Conversion conversion = formats_.select_conversion(input);
    if (!conversion.changes_samples()) {
        TRY(formats_.finish_frame(*in, conversion));
        return in;
    }
    const RenderTarget target{.desc = {conversion.dst, src.size},
                              .is_interlaced = options_.conversion.is_interlaced(*in)};
    const Layer layer{.src = {conversion.src, src.size},
                      .is_aligned = src.is_aligned(),
                      .dst_rect = make_rect(src.size),
                      .tone_map = options_.tone_map};
    FramePtr out = TRY_VALUE(context_.get_output().create_frame(*in, target.desc));
    TRY(compositor_.render_layer(target, layer, src, context_.get_output().get_view(*out)));
    TRY(formats_.finish_frame(*out, conversion));
    return out;
}

} // namespace cudavf

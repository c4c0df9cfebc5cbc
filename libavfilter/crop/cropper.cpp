// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cropper.h"

namespace cudavf {

Status Cropper::set_size(Size size)
{
    const ImageDesc input = context_.get_input().describe_link();
    OutputLink& output = context_.get_output();
    output.set_max_size(input.size);
    TRY(output.configure_pool(input.format.pixel_format, size));
    size_ = size;
    if (size != input.size)
        drop_geometric_side_data(output.get_link());
    return {};
}

Result<FramePtr> Cropper::crop_frame(const AVFrame& in, int x, int y)
{
    const Rect visible = get_visible_rect(in);
    if (x + size_.width > visible.width || y + size_.height > visible.height)
        return log_invalid_argument(context_.get_filter(),
                                    "Cannot crop %dx%d out of a %dx%d frame at %d,%d.\n", size_.width,
                                    size_.height, visible.width, visible.height, x, y);
    const Rect rect{visible.x + x, visible.y + y, size_.width, size_.height};
    const ImageView src = context_.get_input().get_view(in, rect);
    const ImageDesc desc{ImageFormat::from_frame(src.pixel_format, in), size_};
    FramePtr out = TRY_VALUE(context_.get_output().create_frame(in, desc, {rect, make_rect(size_)}));
    // A copy works at any alignment, so one plan serves all positions.
    const Layer layer{.src = desc, .is_aligned = false, .dst_rect = make_rect(size_)};
    TRY(compositor_.render_layer({desc}, layer, src, context_.get_output().get_view(*out)));
    return out;
}

} // namespace cudavf

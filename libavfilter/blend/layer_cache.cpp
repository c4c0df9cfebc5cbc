// SPDX-License-Identifier: LGPL-2.1-or-later
#include "layer_cache.h"

#include "convert/implicit_conversion.h"

namespace cudavf {

Result<LayerCache::Image> LayerCache::Stage::render_image(const Image& src, const ImageFormat& format,
                                                          bool is_interlaced, std::optional<float> opacity)
{
    const Size size = src.desc.size;
    const Image dst{{format, size}, TRY_VALUE(memory.reserve_image(format.pixel_format, size))};
    const Layer layer{.src = src.desc,
                      .is_aligned = src.view.is_aligned(),
                      .dst_rect = make_rect(size),
                      .opacity = opacity};
    TRY(compositor.render_layer({.desc = dst.desc, .is_interlaced = is_interlaced}, layer, src.view,
                                dst.view));
    return dst;
}

Result<LayerCache::Image> LayerCache::prepare_layer(const InputLink& input, const AVFrame& frame,
                                                    bool is_premultiplied, const ImageDesc& backdrop)
{
    Image image{input.describe_frame(frame), input.get_view(frame)};
    image.desc.format.repr.is_premultiplied = is_premultiplied && image.desc.format.pixel_format.has_alpha();
    auto [src, dst] = select_layer_conversion(image.desc, backdrop);
    dst = get_blend_format(src, dst);
    dst.space.hdr = {};
    image.desc.format = src;
    if (!Conversion{src, dst}.changes_samples())
        return image;

    const Key key{frame.data[0], frame.pts, dst};
    if (key_ == key)
        return image_;
    key_.reset();
    av_log(input.get_link().dst, AV_LOG_DEBUG, "Converting the overlay from %s.\n",
           src.pixel_format.get_name());
    // A transfer function applies to straight colors. Blending over nothing gives them.
    if (src.repr.is_premultiplied && Conversion{src, dst}.needs_lut()) {
        src.repr.is_premultiplied = dst.repr.is_premultiplied = false;
        image = TRY_VALUE(straightened_.render_image(image, src, false, 1));
    }
    image_ =
        TRY_VALUE(converted_.render_image(image, dst, frame.flags & AV_FRAME_FLAG_INTERLACED, std::nullopt));
    key_ = key;
    return image_;
}

} // namespace cudavf

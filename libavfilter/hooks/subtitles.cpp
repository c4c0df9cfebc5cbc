// SPDX-License-Identifier: LGPL-2.1-or-later
// Lets FFmpeg's ass and subtitles filters, which run libass, draw on CUDA frames.
#include "avfilter_hooks.h"
#include "blend/glyph_atlas.h"
#include "color/graphics_color.h"
#include "compose/main_input.h"

#if CONFIG_LIBASS
#include <ass/ass.h>

namespace cudavf {
namespace {

class SubtitleRenderer {
public:
    SubtitleRenderer(FilterContext& context, const FFDrawContext& draw)
        : context_(context), draw_(draw), atlas_(context.get_device()), compositor_(context.get_kernels())
    {
    }

    Result<FramePtr> draw_images(const AVFrame& in, const ASS_Image* images, bool has_changed)
    {
        if (has_changed)
            uploaded_for_.reset();
        TRY(context_.get_input().validate_frame(in));
        const MainInput main(context_, in);
        ImageDesc desc = main.get_output_desc();
        desc.format.space.hdr = {};
        if (uploaded_for_ != desc) {
            uploaded_for_.reset();
            glyphs_ = TRY_VALUE(upload_images(images, desc));
            uploaded_for_ = desc;
        }
        return main.render_alone(compositor_, std::nullopt, glyphs_);
    }

private:
    Result<GlyphList> upload_images(const ASS_Image* image, const ImageDesc& desc)
    {
        // A script may name the matrix and range that its colors were made for, but those are of SDR video.
        ImageFormat format = desc.format;
        if (!format.space.is_hdr() && !format.holds_rgb())
            format.repr = {draw_.csp, draw_.range};
        format.repr.is_premultiplied = false;

        DynamicArray<GlyphMask> masks;
        for (; image; image = image->next) {
            const Rect rect = clip_rect({image->dst_x, image->dst_y, image->w, image->h}, desc.size);
            const auto get_byte = [&](int index) { return static_cast<uint8_t>(image->color >> 8 * index); };
            const Rgba rgba{get_byte(3), get_byte(2), get_byte(1), static_cast<uint8_t>(255 - get_byte(0))};
            if (rect.width <= 0 || rect.height <= 0 || rgba[3] == 0)
                continue;
            const uint8_t* data =
                image->bitmap + ptrdiff_t{rect.y - image->dst_y} * image->stride + (rect.x - image->dst_x);
            const Rgba color{rgba[0], rgba[1], rgba[2], draws_alpha_twice ? rgba[3] : uint8_t{255}};
            TRY(masks.push_back({data, image->stride, rect,
                                 TRY_VALUE(convert_graphics_color(context_.get_filter(), color, format)),
                                 rgba[3]}));
        }
        av_log(context_.get_filter(), AV_LOG_DEBUG, "Uploading the masks of %zu images.\n", masks.size());
        const PixelFormatInfo& pixel_format = format.pixel_format;
        const bool skips_alpha = pixel_format.has_alpha() && !(draw_.flags & FF_DRAW_PROCESS_ALPHA);
        return atlas_.upload_masks(masks, desc.size, pixel_format.descriptor->nb_components - skips_alpha);
    }

    FilterContext& context_;
    const FFDrawContext& draw_;
    GlyphAtlas atlas_;
    GlyphList glyphs_{};
    std::optional<ImageDesc> uploaded_for_;
    Compositor compositor_;
};

} // namespace
} // namespace cudavf

using namespace cudavf;
using Instance = FilterInstance<SubtitleRenderer>;

AVFilterFormats* ff_cuda_append_format(AVFilterFormats* formats)
{
    return formats && ff_add_format(&formats, AV_PIX_FMT_CUDA) >= 0 ? formats : nullptr;
}

int ff_cuda_draw_subtitles(void** renderer, AVFilterContext* filter, const FFDrawContext* draw,
                           AVFrame* frame, const ASS_Image* images, int has_changed)
{
    const FramePtr in(frame);
    if (!*renderer) {
        auto instance = make_unique_ptr<Instance>(*filter, *draw);
        TRY(check_allocation(instance));
        TRY(instance->context.open_inputs());
        *renderer = instance.release();
    }
    FramePtr out = TRY_VALUE(static_cast<Instance*>(*renderer)->filter.draw_images(*in, images, has_changed));
    return ff_filter_frame(filter->outputs[0], out.release());
}

void ff_cuda_close_subtitles(void** renderer)
{
    UniquePtr<Instance>(static_cast<Instance*>(std::exchange(*renderer, nullptr))).reset();
}

#endif

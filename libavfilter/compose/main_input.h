// SPDX-License-Identifier: LGPL-2.1-or-later
// What the filters share that draw on their first input and keep its format.
#pragma once

#include "compositor.h"
#include "convert/implicit_conversion.h"
#include "filter/filter_context.h"

namespace cudavf {

// One validated frame of that input.
class MainInput {
public:
    MainInput(FilterContext& context, const AVFrame& frame)
        : context_(context), frame_(frame), view_(context.get_input().get_view(frame)),
          conversion_(select_main_conversion(context.get_input().describe_frame(frame).format))
    {
    }

    ImageDesc get_output_desc() const { return {conversion_.dst, view_.size}; }
    const ImageView& get_view() const { return view_; }
    Layer get_layer() const
    {
        return {{conversion_.src, view_.size}, view_.is_aligned(), make_rect(view_.size)};
    }

    // Renders into a new frame. The input is never written, as a decoder or another filter may still read it.
    Result<FramePtr> render_frame(Compositor& compositor, const Composition& composition,
                                  std::span<const ImageView> views) const
    {
        OutputLink& output = context_.get_output();
        FramePtr out = TRY_VALUE(output.create_frame(
            frame_, composition.target.desc, {get_visible_rect(frame_), composition.layers[0].dst_rect}));
        if (conversion_.needs_lut())
            drop_color_side_data(*out);
        TRY(compositor.render_composition(composition, views, output.get_view(*out)));
        return out;
    }

    // For a composition with no other layer. If it draws nothing, the frame is forwarded.
    Result<FramePtr> render_alone(Compositor& compositor, const std::optional<Tint>& tint = {},
                                  const GlyphList& glyphs = {}) const
    {
        const Layer layer = get_layer();
        if (tint || glyphs.tile_count || conversion_.changes_samples() || view_.size != get_size(frame_))
            return render_frame(compositor,
                                {{.desc = get_output_desc(), .tint = tint, .glyphs = glyphs}, {&layer, 1}},
                                {&view_, 1});
        FramePtr out(av_frame_clone(&frame_));
        TRY(check_allocation(out));
        return out;
    }

private:
    FilterContext& context_;
    const AVFrame& frame_;
    ImageView view_;
    Conversion conversion_;
};

// For such a filter's config_output().
inline Status configure_main_output(FilterContext& context)
{
    const auto [format, size] = context.get_input().describe_link();
    return context.get_output().configure_pool(format.pixel_format, size);
}

} // namespace cudavf

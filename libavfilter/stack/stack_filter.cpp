// SPDX-License-Identifier: LGPL-2.1-or-later
#include "stack_filter.h"

#include "base/graph_walk.h"
#include "color/graphics_color.h"
#include "compose/main_input.h"
#include "filter/expression.h"

extern "C" {
#include "libavutil/parseutils.h"
}

#include <string_view>

namespace cudavf {
namespace {

// Centers a length, on a multiple of the alignment.
int get_margin(int outer, int inner, int alignment)
{
    return (outer - inner) / 2 / alignment * alignment;
}

// The centered part of `src` that stays within the tile when `src` is scaled to `scaled`.
Rect get_shown_rect(const Rect& src, Size scaled, Size tile, Size alignment)
{
    const auto get_length = [](int length, int scaled_length, int limit) {
        return std::max(static_cast<int>(av_rescale(length, std::min(scaled_length, limit), scaled_length)),
                        1);
    };
    const int width = get_length(src.width, scaled.width, tile.width),
              height = get_length(src.height, scaled.height, tile.height);
    return {src.x + get_margin(src.width, width, alignment.width),
            src.y + get_margin(src.height, height, 2 * alignment.height), width, height};
}

} // namespace

AVRational StackFilter::get_relative_sar(AVRational sar) const
{
    return av_div_q(get_sar_or_square(sar),
                    get_sar_or_square(context_.get_output().get_link().sample_aspect_ratio));
}

Status StackFilter::config_output()
{
    if (options_.fill && std::string_view(options_.fill) != "none")
        TRY(av_parse_color(fill_.data(), options_.fill, -1, context_.get_filter()));
    OutputLink& output = context_.get_output();
    // A tile size is that of square pixels.
    output.get_link().sample_aspect_ratio =
        options_.tile_size == Size{} ? context_.get_input().get_link().sample_aspect_ratio : AVRational{1, 1};
    DynamicArray<StackInput> inputs;
    for (const AVFilterLink* link : get_inputs(*context_.get_filter()))
        TRY(inputs.push_back({{link->w, link->h}, get_relative_sar(link->sample_aspect_ratio)}));
    const PixelFormatInfo& pixel_format = context_.get_input().get_pixel_format();
    layout_ = TRY_VALUE(
        lay_out_stack(context_.get_filter(), kind_, options_, inputs, pixel_format.get_chroma_alignment()));
    drop_geometric_side_data(output.get_link());
    return output.configure_pool(pixel_format, layout_.size);
}

Result<bool> StackFilter::add_layer(size_t index, const AVFrame& frame, const ImageDesc& target)
{
    const InputLink& input = context_.get_input(index);
    const ImageDesc desc = input.describe_frame(frame);
    const Rect& tile = layout_.tiles[index];
    const Size alignment = target.format.pixel_format.get_chroma_alignment();
    const bool is_exact = options_.tile_size == Size{} && desc.size == get_size(tile);
    const Size scaled = is_exact ? desc.size
                                 : fit_size(desc.size, get_relative_sar(frame.sample_aspect_ratio),
                                            get_size(tile), options_.fit, alignment);
    const Size size{std::min(scaled.width, tile.width), std::min(scaled.height, tile.height)};
    const Rect dst_rect{tile.x + get_margin(tile.width, size.width, alignment.width),
                        tile.y + get_margin(tile.height, size.height, alignment.height), size.width,
                        size.height};
    ImageView view = input.get_view(frame, get_shown_rect(get_visible_rect(frame), scaled, get_size(tile),
                                                          desc.format.pixel_format.get_chroma_alignment()));

    // Downscaling by 2 or more blends the fields. Short of that they would comb, so only one is used.
    const bool is_scaled = scaled != desc.size;
    if (is_scaled && (frame.flags & AV_FRAME_FLAG_INTERLACED) && 2 * size.height > view.size.height)
        view = view.get_field(0);

    const ImageFormat format = select_layer_conversion(desc, target).src;
    TRY(layers_.push_back(
        {{format, view.size}, view.is_aligned(), dst_rect, {}, {get_scale_filter(options_.interpolation)}}));
    TRY(views_.push_back(view));
    return is_scaled;
}

Result<FramePtr> StackFilter::filter_frames(std::span<const AVFrame* const> frames)
{
    const MainInput first(context_, *frames[0]);
    const ImageDesc desc{first.get_output_desc().format, layout_.size};
    const RenderTarget target{
        {complete_format(desc), desc.size},
        {BorderMode::color, TRY_VALUE(convert_graphics_color(context_.get_filter(), fill_, desc.format))}};

    layers_.clear();
    views_.clear();
    bool is_scaled = false;
    for (size_t i = 0; i < frames.size(); i++)
        is_scaled |= TRY_VALUE(add_layer(i, *frames[i], desc));
    FramePtr out = TRY_VALUE(first.render_frame(compositor_, {target, layers_}, views_));
    desc.format.set_color_props(*out);
    out->sample_aspect_ratio = context_.get_output().get_link().sample_aspect_ratio;
    if (is_scaled)
        out->flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
    return out;
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// pad_cuda: places the input on a canvas, optionally rotated, scaled and converted, and fills the padding.
#include "compose/compositor.h"
#include "convert/format_selector.h"
#include "cropdetect/autocropper.h"
#include "filter/adapter.h"
#include "pad/pad_geometry_cache.h"

namespace cudavf {
namespace {

class PadFilter {
public:
    using Options = PadOptions;
    static constexpr const char* name = "pad_cuda";
    static constexpr auto& option_table = pad_option_table;

    PadFilter(FilterContext& context, const Options& options)
        : options_(options), context_(context), formats_(context, options.conversion),
          geometry_(*context.get_filter(), options),
          autocropper_(context.get_kernels(), context.get_readback_queue()),
          compositor_(context.get_kernels())
    {
    }

    static Status query_color_formats(const Options& options, AVFilterFormatsConfig& output)
    {
        return options.conversion.are_given()
                   ? FormatSelector::query_color_formats(options.conversion, output)
                   : Status{};
    }

    Status config_output()
    {
        if (options_.autocrop && options_.fit == Fit::none)
            return log_invalid_argument(
                context_.get_filter(),
                "autocrop needs a fit, such as fit=contain, to keep the output's size.\n");
        OutputLink& output = context_.get_output();
        const PixelFormatInfo pixel_format = TRY_VALUE(formats_.get_output_pixel_format());
        const PadLayout layout = TRY_VALUE(geometry_.lay_out_link(pixel_format));
        TRY(output.configure_pool(pixel_format, layout.output_size));
        const Conversion conversion = TRY_VALUE(formats_.configure_links());
        TRY(get_background(layout, conversion.dst).get_status());

        const AVFilterLink& input = context_.get_input().get_link();
        const Size input_size{input.w, input.h};
        output.get_link().sample_aspect_ratio = geometry_.get_output_sar(layout, input.sample_aspect_ratio);
        if (options_.transpose == transpose_by_matrix)
            remove_side_data(output.get_link(), AV_FRAME_DATA_DISPLAYMATRIX);
        if (options_.autocrop || !layout.is_identity(input_size, make_rect(input_size)))
            drop_geometric_side_data(output.get_link());
        else if (options_.passthrough && !conversion.changes_samples())
            return output.share_input_pool();
        return {};
    }

    Result<FramePtr> filter_frame(FramePtr in)
    {
        if (!options_.autocrop)
            return render_frame(*in, get_visible_rect(*in));

        TRY(autocropper_.submit_frame(context_.get_input(), *in));
        return in;
    }

    Result<FramePtr> complete_frame(FramePtr in)
    {
        TRY(context_.get_input().validate_frame(*in)); // later frames may have had another format
        return render_frame(
            *in, TRY_VALUE(autocropper_.find_crop_rect(*in, options_.conversion.is_interlaced(*in))));
    }

private:
    Result<FramePtr> render_frame(const AVFrame& in, const Rect& src_rect)
    {
        const ImageView src = context_.get_input().get_view(in, src_rect);
        const PixelFormatInfo pixel_format = TRY_VALUE(formats_.get_output_pixel_format());
        const PadLayout layout = TRY_VALUE(geometry_.lay_out_frame(in, src.size, pixel_format));
        const Conversion conversion = formats_.select_conversion(
            {ImageFormat::from_frame(src.pixel_format, in), get_size(in)}, layout.orientation);
        OutputLink& output = context_.get_output();

        FramePtr out;
        if (options_.passthrough && layout.is_identity(get_size(in), src_rect) &&
            !conversion.changes_samples()) {
            TRY(output.configure_pool(pixel_format, layout.output_size));
            out.reset(av_frame_clone(&in));
            TRY(check_allocation(out));
        } else {
            const RenderTarget target{{conversion.dst, layout.output_size},
                                      TRY_VALUE(get_background(layout, conversion.dst)),
                                      layout.is_interlaced,
                                      TRY_VALUE(get_tint(conversion.dst))};
            const Layer layer{{conversion.src, src.size},
                              src.is_aligned(),
                              layout.dst_rect,
                              layout.orientation,
                              {get_scale_filter(options_.interpolation), options_.antialias != 0}};
            out = TRY_VALUE(
                output.create_frame(in, target.desc, {src_rect, layout.dst_rect, layout.orientation}));
            TRY(compositor_.render_layer(target, layer, src, output.get_view(*out)));
        }
        TRY(formats_.finish_frame(*out, conversion));
        set_geometry_props(*out, layout);
        return out;
    }

    Result<Background> get_background(const PadLayout& layout, const ImageFormat& format)
    {
        if (options_.fill == BorderMode::color)
            return Background{options_.fill, TRY_VALUE(colors_.convert_color(context_.get_filter(),
                                                                             options_.color, format))};
        if (options_.fill == BorderMode::blur)
            return Background{
                options_.fill, {}, geometry_.get_blur_rect(layout), options_.sigma, options_.sigma};
        return Background{options_.fill};
    }

    // A translucent color dims a blurred background.
    Result<std::optional<Tint>> get_tint(const ImageFormat& format)
    {
        const auto [red, green, blue, alpha] = options_.color;
        if (options_.fill != BorderMode::blur || alpha == 255)
            return std::optional<Tint>();
        return std::optional(
            Tint{TRY_VALUE(colors_.convert_color(context_.get_filter(), {red, green, blue, 255}, format)),
                 Tint::full_weight * (255 - alpha) / 255, Tint::full_weight, true});
    }

    void set_geometry_props(AVFrame& frame, const PadLayout& layout) const
    {
        frame.sample_aspect_ratio = geometry_.get_output_sar(layout, frame.sample_aspect_ratio);
        if (layout.merges_fields)
            frame.flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
        if (options_.transpose == transpose_by_matrix)
            av_frame_remove_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    }

    const Options& options_;
    FilterContext& context_;
    FormatSelector formats_;
    PadGeometryCache geometry_;
    FillColorCache colors_;
    Autocropper autocropper_;
    Compositor compositor_;
};

} // namespace
} // namespace cudavf

extern "C" constinit const cudavf::FilterDefinition ff_vf_pad_cuda =
    cudavf::FilterAdapter<cudavf::PadFilter>::make_definition(
        "Pad, and optionally rotate, scale and convert, the input video using CUDA.");

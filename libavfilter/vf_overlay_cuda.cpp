// SPDX-License-Identifier: LGPL-2.1-or-later
// overlay_cuda: blends the second input over the first.
#include "blend/layer_cache.h"
#include "compose/main_input.h"
#include "filter/adapter.h"
#include "filter/expression.h"

namespace cudavf {
namespace {

enum class AlphaMode : int { automatic, straight, premultiplied };

struct OverlayOptions {
    const AVClass* av_class;
    char *x, *y, *opacity;
    int eof_action, shortest, repeat_last;
    int evaluates_each_frame;
    int format; // has no effect
    AlphaMode alpha_mode;
};

constexpr auto overlay_option_table = [] {
    using namespace option;
    using O = OverlayOptions;
    constexpr const char* format_names[] = {"yuv420",    "yuv420p10", "yuv422", "yuv422p10", "yuv444",
                                            "yuv444p10", "rgb",       "gbrp",   "auto"};
    std::array<AVOption, std::size(format_names) + 1> formats{
        make_enum_option("format", "ignored; the output has the first input's format", offsetof(O, format),
                         std::size(format_names) - 1, FLAGS)};
    for (size_t i = 0; i < std::size(format_names); i++)
        formats[i + 1] = make_constant("format", format_names[i], "ignored", i, FLAGS);
    return make_table(
        std::array{
            make_string_option("x", "left edge of the overlay", offsetof(O, x), "0", RUNTIME_FLAGS),
            make_string_option("y", "top edge of the overlay", offsetof(O, y), "0", RUNTIME_FLAGS),
            make_enum_option("eof_action", "what to do when the overlay ends", offsetof(O, eof_action),
                             EOF_ACTION_PASS, FLAGS),
            make_constant("eof_action", "repeat", "repeat its last frame", EOF_ACTION_REPEAT, FLAGS),
            make_constant("eof_action", "endall", "end the output", EOF_ACTION_ENDALL, FLAGS),
            make_constant("eof_action", "pass", "pass the main input through", EOF_ACTION_PASS, FLAGS),
            with_default(make_enum_option("eval", "when to evaluate x and y",
                                          offsetof(O, evaluates_each_frame), 1, FLAGS),
                         1),
            make_constant("eval", "init", "once, and after a command", 0, FLAGS),
            make_constant("eval", "frame", "for each frame", 1, FLAGS),
            make_bool_option("shortest", "end with the shorter input", offsetof(O, shortest), false, FLAGS),
            make_bool_option("repeatlast", "repeat the overlay's last frame", offsetof(O, repeat_last), true,
                             FLAGS),
        },
        formats,
        std::array{
            make_enum_option("alpha", "how to read the overlay's colors", offsetof(O, alpha_mode),
                             AlphaMode::premultiplied, FLAGS),
            make_named_option("alpha_format", "the same as alpha", offsetof(O, alpha_mode), 0, 2, "alpha",
                              FLAGS),
            make_constant("alpha", "auto", "as each frame is tagged", AlphaMode::automatic, FLAGS),
            make_constant("alpha", "unknown", "the same", AlphaMode::automatic, FLAGS),
            make_constant("alpha", "straight", "not multiplied by alpha", AlphaMode::straight, FLAGS),
            make_constant("alpha", "premultiplied", "multiplied by alpha", AlphaMode::premultiplied, FLAGS),
            make_string_option("opacity", "from 0 to 1, evaluated for each frame", offsetof(O, opacity), "1",
                               RUNTIME_FLAGS),
        });
}();

// As in overlay, a position is truncated and then rounded down to a chroma sample. NaN is outside every
// frame.
int round_position(double position, int alignment)
{
    constexpr double limit = 1 << 24;
    return static_cast<int>(std::isnan(position) ? limit : std::clamp(position, -limit, limit)) & -alignment;
}

class OverlayFilter {
public:
    using Options = OverlayOptions;
    static constexpr const char* name = "overlay_cuda";
    static constexpr auto& option_table = overlay_option_table;

    OverlayFilter(FilterContext& context, const Options& options)
        : options_(options), context_(context), layer_cache_(context.get_kernels()),
          compositor_(context.get_kernels())
    {
    }

    static Result<int> get_input_count(void*, const Options&) { return 2; }
    static SyncOptions get_sync_options(const Options& options)
    {
        return {true, options.eof_action, options.shortest, options.repeat_last};
    }

    Status config_output()
    {
        TRY(configure_main_output(context_));
        set_sizes(context_.get_input(0).describe_link(), context_.get_input(1).describe_link().size);
        return process_command();
    }

    Status process_command()
    {
        const auto parse = [&](const char* option, const char* text) {
            return Expression::parse_option(context_.get_filter(), option, text, Expression::Scope::overlay);
        };
        Expression x = TRY_VALUE(parse("x", options_.x)), y = TRY_VALUE(parse("y", options_.y));
        opacity_ = TRY_VALUE(parse("opacity", options_.opacity));
        x_ = std::move(x);
        y_ = std::move(y);
        if (!options_.evaluates_each_frame)
            evaluate_position(x_, y_, variables_);
        return {};
    }

    Result<FramePtr> filter_frames(std::span<const AVFrame* const> frames)
    {
        const MainInput main(context_, *frames[0]);
        if (!frames[1] || context_.get_filter()->is_disabled)
            return main.render_alone(compositor_);
        const ImageDesc desc = main.get_output_desc();
        const Rect rect = evaluate_rect(desc, *frames[0], get_size(get_visible_rect(*frames[1])));
        const double opacity = opacity_.evaluate_with(variables_);
        if (!(opacity > 0) || !do_rects_overlap(rect, make_rect(desc.size)))
            return main.render_alone(compositor_);

        const bool premultiplied = options_.alpha_mode == AlphaMode::automatic
                                       ? is_premultiplied(*frames[1])
                                       : options_.alpha_mode == AlphaMode::premultiplied;
        const auto overlay =
            TRY_VALUE(layer_cache_.prepare_layer(context_.get_input(1), *frames[1], premultiplied, desc));
        const Layer layers[] = {
            main.get_layer(),
            {.src = overlay.desc, .is_aligned = false, .dst_rect = rect, .opacity = std::min(opacity, 1.0)}};
        return main.render_frame(compositor_, {{desc}, layers}, std::array{main.get_view(), overlay.view});
    }

private:
    void set_sizes(const ImageDesc& main, Size overlay)
    {
        const Size alignment = main.format.pixel_format.get_chroma_alignment();
        std::tie(variables_.in_w, variables_.in_h) = std::tuple(main.size.width, main.size.height);
        std::tie(variables_.out_w, variables_.out_h) = std::tuple(overlay.width, overlay.height);
        std::tie(variables_.hsub, variables_.vsub) = std::tuple(alignment.width, alignment.height);
    }

    Rect evaluate_rect(const ImageDesc& main, const AVFrame& frame, Size size)
    {
        AVFilterLink& link = context_.get_input().get_link();
        set_sizes(main, size);
        variables_.n = static_cast<double>(ff_filter_link(&link)->frame_count_out);
        variables_.t =
            frame.pts == AV_NOPTS_VALUE ? NAN : static_cast<double>(frame.pts) * av_q2d(link.time_base);
        if (options_.evaluates_each_frame)
            evaluate_position(x_, y_, variables_);
        const Size alignment = main.format.pixel_format.get_chroma_alignment();
        return {round_position(variables_.x, alignment.width), round_position(variables_.y, alignment.height),
                size.width, size.height};
    }

    const Options& options_;
    FilterContext& context_;
    Expression x_, y_, opacity_;
    ExpressionVariables variables_;
    LayerCache layer_cache_;
    Compositor compositor_;
};

} // namespace
} // namespace cudavf

extern "C" constinit const cudavf::FilterDefinition ff_vf_overlay_cuda =
    cudavf::FilterAdapter<cudavf::OverlayFilter>::make_definition(
        "Overlay one video on top of another using CUDA.", cudavf::Timeline::supported);

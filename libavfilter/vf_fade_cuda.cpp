// SPDX-License-Identifier: LGPL-2.1-or-later
// fade_cuda: fades from or to a color, or fades the alpha.
#include "color/graphics_color.h"
#include "compose/main_input.h"
#include "filter/adapter.h"

namespace cudavf {
namespace {

enum class FadeType : int { in, out };

struct FadeOptions {
    const AVClass* av_class;
    FadeType type;
    int start_frame, frame_count;
    int fades_alpha;
    int64_t start_time, duration; // in microseconds
    Rgba color;
};

constexpr auto fade_option_table = [] {
    using namespace option;
    using O = FadeOptions;
    const auto type =
        make_enum_option("type", "the direction of the fade", offsetof(O, type), FadeType::out, FLAGS);
    return make_table(
        add_alias(type, "t"),
        std::array{make_constant("type", "in", "from the color", FadeType::in, FLAGS),
                   make_constant("type", "out", "to the color", FadeType::out, FLAGS)},
        add_alias(make_int_option("start_frame", "the index of the fade's first frame",
                                  offsetof(O, start_frame), 0, 0, INT_MAX, FLAGS),
                  "s"),
        add_alias(make_int_option("nb_frames", "the fade's length in frames", offsetof(O, frame_count), 25, 1,
                                  INT_MAX, FLAGS),
                  "n"),
        std::array{make_bool_option("alpha", "fade only the alpha, if the input has one",
                                    offsetof(O, fades_alpha), false, FLAGS)},
        add_alias(make_duration_option("start_time", "the timestamp at which the fade starts",
                                       offsetof(O, start_time), FLAGS),
                  "st"),
        add_alias(make_duration_option("duration", "the fade's length in time; 0 uses nb_frames",
                                       offsetof(O, duration), FLAGS),
                  "d"),
        add_alias(
            make_color_option("color", "the color to fade from or to", offsetof(O, color), "black", FLAGS),
            "c"));
}();

// The progress of a fade-in, from 0 to max_progress, with the integer steps of the fade filter.
class FadeClock {
public:
    static constexpr int64_t max_progress = Tint::full_weight - 1;

    FadeClock(const FadeOptions& options, AVRational time_base)
        : start_index_(options.start_frame), frame_count_(options.frame_count),
          start_pts_(av_rescale_q(options.start_time, {1, AV_TIME_BASE}, time_base)),
          duration_(av_rescale_q(options.duration, {1, AV_TIME_BASE}, time_base))
    {
    }

    int64_t advance_to(int64_t index, int64_t pts)
    {
        if (!has_started_ && (pts < start_pts_ || index < start_index_))
            return 0;
        // A start that is given in one unit is needed in the other too.
        if (!std::exchange(has_started_, true) && (start_pts_ == 0) != (start_index_ == 0))
            std::tie(start_pts_, start_index_) =
                start_pts_ == 0 ? std::pair(pts, start_index_) : std::pair(start_pts_, index);
        has_ended_ |= duration_ ? pts - start_pts_ > duration_ : index - start_index_ > frame_count_;
        if (has_ended_)
            return max_progress;
        const int64_t progress =
            duration_ ? av_rescale_rnd(pts - start_pts_, max_progress, duration_, AV_ROUND_DOWN)
                      : (index - start_index_) * (Tint::full_weight / frame_count_);
        return std::clamp<int64_t>(progress, 0, max_progress);
    }

private:
    int64_t start_index_, frame_count_, start_pts_, duration_;
    bool has_started_ = false, has_ended_ = false;
};

class FadeFilter {
public:
    using Options = FadeOptions;
    static constexpr const char* name = "fade_cuda";
    static constexpr auto& option_table = fade_option_table;

    FadeFilter(FilterContext& context, const Options& options)
        : options_(options), context_(context), clock_(options, context.get_filter()->inputs[0]->time_base),
          compositor_(context.get_kernels())
    {
    }

    Status config_output() { return configure_main_output(context_); }

    Result<FramePtr> filter_frame(FramePtr in)
    {
        const MainInput main(context_, *in);
        const int64_t index = ff_filter_link(&context_.get_input().get_link())->frame_count_out - 1;
        const int64_t progress = clock_.advance_to(index, std::max<int64_t>(in->pts, -1));
        const auto weight = static_cast<uint32_t>(
            options_.type == FadeType::in ? progress : FadeClock::max_progress - progress);
        if (weight == FadeClock::max_progress)
            return main.render_alone(compositor_);
        return main.render_alone(compositor_, TRY_VALUE(get_tint(main.get_output_desc().format, weight)));
    }

    Result<FramePtr> filter_disabled_frame(FramePtr in)
    {
        return MainInput(context_, *in).render_alone(compositor_);
    }

private:
    Result<Tint> get_tint(const ImageFormat& format, uint32_t weight) const
    {
        const bool fades_alpha = options_.fades_alpha && format.pixel_format.has_alpha();
        const Rgba& color = options_.color;
        const Rgba rgba = fades_alpha ? Rgba{} : Rgba{color[0], color[1], color[2], 255};
        return Tint{TRY_VALUE(convert_graphics_color(context_.get_filter(), rgba, format)),
                    fades_alpha && !format.repr.is_premultiplied ? Tint::full_weight : weight,
                    fades_alpha ? weight : Tint::full_weight};
    }

    const Options& options_;
    FilterContext& context_;
    FadeClock clock_;
    Compositor compositor_;
};

} // namespace
} // namespace cudavf

extern "C" constinit const cudavf::FilterDefinition ff_vf_fade_cuda =
    cudavf::FilterAdapter<cudavf::FadeFilter>::make_definition("Fade the input video in or out using CUDA.",
                                                               cudavf::Timeline::supported);

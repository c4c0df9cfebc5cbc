// SPDX-License-Identifier: LGPL-2.1-or-later
// crop_cuda: copies a rectangle of the input into a new frame.
#include "crop/cropper.h"
#include "filter/adapter.h"
#include "filter/expression.h"

namespace cudavf {
namespace {

struct CropOptions {
    const AVClass* av_class;
    char *width, *height, *x, *y;
    int keep_aspect;
    int exact;
};

constexpr auto crop_option_table = [] {
    using namespace option;
    using O = CropOptions;
    return make_table(std::array{
        make_string_option("out_w", "width expression", offsetof(O, width), "iw", RUNTIME_FLAGS),
        make_string_option("w", "width expression", offsetof(O, width), "iw", RUNTIME_FLAGS),
        make_string_option("out_h", "height expression", offsetof(O, height), "ih", RUNTIME_FLAGS),
        make_string_option("h", "height expression", offsetof(O, height), "ih", RUNTIME_FLAGS),
        make_string_option("x", "left edge, evaluated for each frame", offsetof(O, x), "(in_w-out_w)/2",
                           RUNTIME_FLAGS),
        make_string_option("y", "top edge, evaluated for each frame", offsetof(O, y), "(in_h-out_h)/2",
                           RUNTIME_FLAGS),
        make_bool_option("keep_aspect", "keep the display aspect ratio", offsetof(O, keep_aspect), false,
                         FLAGS),
        make_bool_option("exact", "do not round down to the chroma subsampling", offsetof(O, exact), false,
                         FLAGS),
    });
}();

class CropFilter {
public:
    using Options = CropOptions;
    static constexpr const char* name = "crop_cuda";
    static constexpr auto& option_table = crop_option_table;

    CropFilter(FilterContext& context, const Options& options)
        : options_(options), context_(context), cropper_(context)
    {
    }

    Status config_output() { return process_command(); }

    Status process_command()
    {
        const auto parse_option = [&](const char* option, const char* text) {
            return Expression::parse_option(context_.get_filter(), option, text,
                                            Expression::Scope::per_frame);
        };
        const Expression width = TRY_VALUE(parse_option("w", options_.width));
        const Expression height = TRY_VALUE(parse_option("h", options_.height));
        Expression x = TRY_VALUE(parse_option("x", options_.x));
        Expression y = TRY_VALUE(parse_option("y", options_.y));

        const auto [format, input] = context_.get_input().describe_link();
        ExpressionVariables v = make_variables(input);
        v.out_w = width.evaluate_with(v);
        v.out_h = height.evaluate_with(v);
        v.out_w = width.evaluate_with(v);
        // As in crop, a length need only fit once it is rounded.
        const auto round_length = [](double requested, int alignment) {
            return requested > 0 && requested < INT_MAX ? align_down(requested, alignment) : 0;
        };
        const Size size{round_length(v.out_w, get_alignment().width),
                        round_length(v.out_h, get_alignment().height)};
        if (size.width == 0 || size.height == 0 || !contains_size(input, size))
            return log_invalid_argument(context_.get_filter(), "Cannot crop %gx%g out of a %dx%d %s image.\n",
                                        v.out_w, v.out_h, input.width, input.height,
                                        format.pixel_format.get_name());

        TRY(cropper_.set_size(size));
        x_ = std::move(x);
        y_ = std::move(y);
        previous_ = v;
        rect_ = {(input.width - size.width) / 2, (input.height - size.height) / 2, size.width, size.height};
        context_.get_output().get_link().sample_aspect_ratio =
            get_output_sar(get_input_link().sample_aspect_ratio, input);
        return {};
    }

    Result<FramePtr> filter_frame(FramePtr in)
    {
        const Size size = get_size(get_visible_rect(*in));
        update_position(*in, size);
        in->sample_aspect_ratio = get_output_sar(in->sample_aspect_ratio, size);
        return cropper_.crop_frame(*in, rect_.x, rect_.y);
    }

private:
    AVFilterLink& get_input_link() const { return context_.get_input().get_link(); }
    Size get_chroma_alignment() const
    {
        return context_.get_input().get_pixel_format().get_chroma_alignment();
    }
    Size get_alignment() const { return options_.exact ? Size{1, 1} : get_chroma_alignment(); }

    static int align_down(double value, int alignment)
    {
        return static_cast<int>(std::lrint(value)) & -alignment;
    }

    ExpressionVariables make_variables(Size input) const
    {
        ExpressionVariables v(input, get_input_link().sample_aspect_ratio, get_chroma_alignment());
        v.a = static_cast<float>(input.width) / static_cast<float>(input.height); // the precision of crop
        v.dar = v.a * v.sar;
        return v;
    }

    AVRational get_output_sar(AVRational sar, Size input) const
    {
        if (options_.keep_aspect) {
            const AVRational dar = av_mul_q(get_sar_or_square(sar), {input.width, input.height});
            av_reduce(&sar.num, &sar.den, int64_t{dar.num} * rect_.height, int64_t{dar.den} * rect_.width,
                      INT_MAX);
        }
        return sar;
    }

    // x and y can read their previous values. A result of NaN keeps the previous position.
    void update_position(const AVFrame& frame, Size input)
    {
        ExpressionVariables v = make_variables(input);
        v.out_w = previous_.out_w;
        v.out_h = previous_.out_h;
        v.x = previous_.x;
        v.y = previous_.y;
        v.n = static_cast<double>(ff_filter_link(&get_input_link())->frame_count_out - 1);
        v.t = frame.pts == AV_NOPTS_VALUE
                  ? NAN
                  : static_cast<double>(frame.pts) * av_q2d(get_input_link().time_base);
        evaluate_position(x_, y_, v);
        previous_ = v;

        const auto clamp_offset = [](double requested, int previous, int max_offset, int alignment) {
            return align_down(
                std::clamp<double>(std::isnan(requested) ? previous : requested, 0, std::max(max_offset, 0)),
                alignment);
        };
        rect_.x = clamp_offset(v.x, rect_.x, input.width - rect_.width, get_alignment().width);
        rect_.y = clamp_offset(v.y, rect_.y, input.height - rect_.height, get_alignment().height);
    }

    const Options& options_;
    FilterContext& context_;
    Cropper cropper_;
    Expression x_, y_;
    ExpressionVariables previous_;
    Rect rect_{}; // relative to the frame's visible rectangle
};

} // namespace
} // namespace cudavf

extern "C" constinit const cudavf::FilterDefinition ff_vf_crop_cuda =
    cudavf::FilterAdapter<cudavf::CropFilter>::make_definition("Crop the input video using CUDA.");

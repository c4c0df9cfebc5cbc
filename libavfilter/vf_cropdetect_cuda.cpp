// SPDX-License-Identifier: LGPL-2.1-or-later
// cropdetect_cuda: detects black borders, and reports it as cropdetect does.
#include "cropdetect/black_detector.h"
#include "cropdetect/border_detector.h"
#include "filter/adapter.h"
#include "filter/metadata.h"

#include <cinttypes>
#include <cmath>

namespace cudavf {
namespace {

enum class Mode : int { black, borders };

struct CropdetectOptions {
    const AVClass* av_class;
    float limit;
    int round, skip, reset_count, max_outliers;
    Mode mode;
    int async_depth;
};

constexpr auto cropdetect_option_table = [] {
    using namespace option;
    using O = CropdetectOptions;
    return make_table(
        std::array{
            make_float_option(
                "limit", "a line whose mean is above this is content; below 1, a fraction of the maximum",
                offsetof(O, limit), 24.0 / 255, 0, 65535, RUNTIME_FLAGS),
            make_int_option("round", "make the size a multiple of this; by default 16, or 2 with mode=bars",
                            offsetof(O, round), 0, 0, 1 << 20, FLAGS),
            make_int_option("reset", "reset the detection after this many frames; 0 is never",
                            offsetof(O, reset_count), 0, 0, INT_MAX, FLAGS),
            make_int_option("skip", "skip this many frames at the start; by default 2, or 0 with mode=bars",
                            offsetof(O, skip), -1, -1, INT_MAX, FLAGS),
            make_int_option("reset_count", "reset the detection after this many frames; 0 is never",
                            offsetof(O, reset_count), 0, 0, INT_MAX, FLAGS),
            make_int_option("max_outliers", "ignore this many bright lines on each side",
                            offsetof(O, max_outliers), 0, 0, INT_MAX, FLAGS),
            make_enum_option("mode", "how borders are detected", offsetof(O, mode), Mode::borders, FLAGS),
            make_constant("mode", "black", "by a line's mean, as cropdetect does", Mode::black, FLAGS),
            make_constant("mode", "bars", "as flat, dark regions that end at a straight line", Mode::borders,
                          FLAGS),
        },
        make_async_depth_options(offsetof(O, async_depth)));
}();

struct Span {
    int start, length;
};

// Both keep the start even and the span centered.
Span shrink_to_multiple(int first, int last, int step)
{
    const int start = FFALIGN(first, 2);
    const int excess = (last + 1 - start) % step;
    return {start + FFALIGN(excess / 2, 2), last + 1 - start - excess};
}

Span expand_to_multiple(int first, int last, int step, int size)
{
    const int needed = last + 1 - (first & ~1);
    const int length = divide_ceil(needed, step) * step;
    const int start =
        std::max(std::min((first & ~1) - ((length - needed) / 2 & ~1), (size - length) & ~1), 0);
    return start + length > last && length <= size ? Span{start, length} : Span{start, size - start};
}

class CropdetectFilter {
public:
    using Options = CropdetectOptions;
    static constexpr const char* name = "cropdetect_cuda";
    static constexpr auto& option_table = cropdetect_option_table;

    CropdetectFilter(FilterContext& context, const Options& options)
        : options_(options), context_(context),
          line_stats_(context.get_kernels(), context.get_readback_queue()),
          frames_to_skip_(options.skip >= 0   ? options.skip
                          : detects_borders() ? 0
                                              : 2)
    {
    }

    static Status config_output() { return {}; }

    Status process_command()
    {
        // Results under another limit are invalid.
        if (std::exchange(limit_, options_.limit) != options_.limit && !detects_borders()) {
            black_ = {};
            frame_count_ = 0;
        }
        return {};
    }

    Result<FramePtr> filter_frame(FramePtr in)
    {
        if (frames_to_skip_ > 0) {
            frames_to_skip_--;
            return in;
        }
        const ImageView image = context_.get_input().get_view(*in);
        TRY(line_stats_.submit_image(image, ImageFormat::from_frame(image.pixel_format, *in).holds_rgb()));
        return in;
    }

    Result<FramePtr> complete_frame(FramePtr in)
    {
        const ImageView& image = line_stats_.get_image();
        const bool is_reset_due =
            options_.reset_count && frame_count_ > 0 && frame_count_ % options_.reset_count == 0;
        if (is_reset_due || image.size != size_) {
            black_ = {};
            borders_ = {};
        }
        size_ = image.size;
        frame_count_++;

        if (detects_borders())
            TRY(borders_.update_state(line_stats_));
        TRY(report_margins(*in, detects_borders()
                                    ? borders_.get_margins()
                                    : black_.update_state(line_stats_, get_limit(image.pixel_format.encoding),
                                                          options_.max_outliers)));
        return in;
    }

private:
    bool detects_borders() const { return options_.mode == Mode::borders; }

    // In code values. A limit below black could never detect a border, so it is taken as an 8-bit value.
    float get_limit(const BitEncoding& encoding) const
    {
        const float limit = options_.limit;
        const auto unit = static_cast<float>(1 << (encoding.depth - 8));
        if (limit < 1)
            return std::rint(limit * static_cast<float>(encoding.max_value));
        return limit == std::floor(limit) && limit < 16 * unit ? limit * unit : std::rint(limit);
    }

    Status report_margins(AVFrame& frame, const Margins& margins) const
    {
        const int x1 = margins[left_side], x2 = size_.width - 1 - margins[right_side];
        const int y1 = margins[top_side], y2 = size_.height - 1 - margins[bottom_side];
        const int requested = options_.round > 1 ? options_.round : detects_borders() ? 2 : 16;
        const int step = requested % 2 ? 2 * requested : requested;
        const auto [x, w] = detects_borders() ? expand_to_multiple(x1, x2, step, size_.width)
                                              : shrink_to_multiple(x1, x2, step);
        const auto [y, h] = detects_borders() ? expand_to_multiple(y1, y2, step, size_.height)
                                              : shrink_to_multiple(y1, y2, step);

#define KEY(name) std::pair<const char*, int>("lavfi.cropdetect." #name, name)
        for (const auto& [key, value] : {KEY(x1), KEY(x2), KEY(y1), KEY(y2), KEY(w), KEY(h), KEY(x), KEY(y)})
            TRY(set_metadata(frame, key, "%d", value));
        TRY(set_metadata(frame, "lavfi.cropdetect.limit", "%f", options_.limit));

        const double seconds =
            frame.pts == AV_NOPTS_VALUE
                ? -1
                : static_cast<double>(frame.pts) * av_q2d(context_.get_input().get_link().time_base);
        av_log(context_.get_filter(), AV_LOG_INFO,
               "x1:%d x2:%d y1:%d y2:%d w:%d h:%d x:%d y:%d pts:%" PRId64 " t:%f limit:%f crop=%d:%d:%d:%d\n",
               x1, x2, y1, y2, w, h, x, y, frame.pts, seconds, options_.limit, w, h, x, y);
        return {};
    }

    const Options& options_;
    FilterContext& context_;
    RowColumnStats line_stats_;
    BlackDetector black_;
    BorderDetector borders_;
    int frames_to_skip_;
    float limit_ = options_.limit;
    int64_t frame_count_ = 0;
    Size size_{};
};

} // namespace
} // namespace cudavf

extern "C" constinit const cudavf::FilterDefinition ff_vf_cropdetect_cuda =
    cudavf::FilterAdapter<cudavf::CropdetectFilter>::make_definition("Detect black borders using CUDA.",
                                                                     cudavf::Timeline::supported);

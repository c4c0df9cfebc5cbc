// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scale_plan.h"

#include "base/scratch_allocator.h"

#include <bit>
#include <cmath>
#include <utility>

namespace cudavf {
namespace {

// A job whose support would exceed `max_support` input samples is split in two.
struct SplitRule {
    double max_support, max_remaining_support;
    double max_reduction;
    ScaleFilter filter;
};

// Only so that a tile fits in shared memory.
constexpr SplitRule scale_split_rule{72, 24, 16, ScaleFilter::bicubic};

// A blur has few outputs, so long sums would leave most of the GPU waiting for a few threads.
constexpr SplitRule blur_split_rule{24, 12, 12, ScaleFilter::box};

// From this sigma on, a blur is computed at a lower resolution and upscaled, at a constant cost.
constexpr double min_decimated_sigma = 3.5;
constexpr double max_decimation = 0.85; // in sigmas
constexpr int min_output_count = 32;    // however wide a blur is, it keeps a slope at the edges

// One axis of a plane.
struct AxisSamples {
    int first, count;
    int shift;           // log2 of the subsampling
    int chroma_location; // as in ChromaLocation

    // Where sample 0 lies, in pixels from the edge.
    double get_offset() const { return 0.5 + shift * chroma_location / 256.0; }
};

// Maps the `dst` samples onto `src`, whose `src_length` pixels are scaled to [start, start + length) of dst.
AxisMapping map_axis(const AxisSamples& src, int src_length, const AxisSamples& dst, int start, int length,
                     const ScaleParams& scale_params)
{
    double step = static_cast<double>(src_length) / length;
    if (scale_params.filter ==
        ScaleFilter::nearest) // swscale's precision, which decides between two equally near
        step = std::round(step * 65536) / 65536;
    const double src_position = ((dst.first << dst.shift) + dst.get_offset() - start) * step;
    return {src.count,
            dst.count,
            (src_position - src.get_offset()) / (1 << src.shift),
            std::ldexp(step, dst.shift - src.shift),
            scale_params.filter,
            scale_params.antialiases};
}

void add_blur(AxisMapping& axis, double sigma)
{
    if (sigma == 0)
        return;
    axis.sigma = sigma;
    // The part outside dst is cropped before the blur.
    axis.first_input = std::clamp(static_cast<int>(std::lround(axis.origin)), 0, axis.inputs - 1);
    if (sigma < min_decimated_sigma)
        return;
    axis.outputs = std::max(static_cast<int>(std::ceil(axis.sample_count / (max_decimation * sigma))),
                            std::min(min_output_count, axis.sample_count));
    // The decimation and the upscaling spline add the rest of the variance.
    axis.sigma =
        std::sqrt(sigma * sigma - axis.get_decimation() * axis.get_decimation() * (1.0 / 12 + 1.0 / 3));
}

AxisMapping split_axis(AxisMapping& axis, const SplitRule& rule)
{
    return axis.split_off_reduction(
        std::clamp(axis.get_support() / rule.max_remaining_support, 1.0, rule.max_reduction), rule.filter);
}

// In pixels. When downscaling, 16 input samples keep a thread busy, unless one output needs most of the
// block's inputs. A tile's inputs start on a vector boundary, so up to one vector of them is unused.
int choose_tile_width(const ResampleJob& job, const CoeffJob& columns, int launch)
{
    const bool upscales = columns.last_input < columns.bank.outputs;
    int span = tuning::block_threads / tuning::tile_rows * (launch ? 8 : 16); // later passes have few tiles
    const int tile_count =
        (columns.last_input << job.channel_shift) / span * (job.rows.outputs / tuning::tile_rows);
    while (span < tuning::tile_span && (span < 3 * (columns.bank.tap_count << job.channel_shift) ||
                                        upscales || tile_count > tuning::many_tiles))
        span *= 2;
    return get_max_output_run(columns, (span - vector_bytes) >> job.channel_shift,
                              tuning::tile_span >> job.channel_shift);
}

class PlanePlanner {
public:
    PlanePlanner(const ScaleRequest& request, int plane, ScalePlan& plan)
        : request_(request), src_(request.src), dst_(request.dst), plane_(plane), plan_(plan),
          exclude_rect_(get_dst_plane_rect(request.dst_rect))
    {
    }

    void add_background()
    {
        const Background& background = request_.background;
        if (background.mode == BorderMode::blur)
            add_layer(background.blur_rect, {}, background.sigma_x, background.sigma_y).params.exclude_rect =
                exclude_rect_;
        if (background.mode != BorderMode::color)
            return;
        ResampleJob& job = add_job(JobKind::fill, 0, make_rect(dst_.get_plane_size(plane_))).params;
        job.exclude_rect = exclude_rect_;
        job.color = dst_.pixel_format.pack_word(plane_, background.color);
        job.tile_width = tuning::tile_span >> job.channel_shift;
    }

    void add_foreground()
    {
        const Rect& rect = request_.dst_rect;
        const bool copies = src_.pixel_format == dst_.pixel_format && get_size(rect) == src_.size &&
                            clip_rect(rect, dst_.size) == rect &&
                            contains_size(src_.get_plane_size(plane_), get_size(get_copied_rect()));
        if (!copies) {
            add_layer(rect, request_.scale_params, 0, 0);
            return;
        }
        if (get_copied_rect().width <= 0 || get_copied_rect().height <= 0)
            return;
        ResampleJob& job = add_job(JobKind::copy, 0, get_copied_rect()).params;
        job.columns.outputs *= dst_.pixel_format.planes[plane_].pixel_bytes;
        job.tile_width = copy_tile_bytes;
    }

private:
    // All samples that the rectangle touches.
    Rect get_dst_plane_rect(const Rect& rect) const
    {
        const PlaneFormat& format = dst_.pixel_format.planes[plane_];
        Rect clipped = clip_rect(rect, dst_.size);
        clipped.width += clipped.x % (1 << format.shift_x);
        clipped.height += clipped.y % (1 << format.shift_y);
        return clip_rect(format.get_plane_rect(clipped), dst_.get_plane_size(plane_));
    }

    // As in xstack, chroma that starts between two samples is copied to the second.
    Rect get_copied_rect() const
    {
        const PlaneFormat& format = dst_.pixel_format.planes[plane_];
        Rect rect = request_.dst_rect;
        rect.x = FFALIGN(rect.x, 1 << format.shift_x);
        rect.y = FFALIGN(rect.y, 1 << format.shift_y);
        return clip_rect(format.get_plane_rect(rect), dst_.get_plane_size(plane_));
    }

    // Returns the last of its jobs. As with gblur, a sigma is in samples of the plane.
    PlaneJob& add_layer(const Rect& layer, const ScaleParams& scale_params, double sigma_x, double sigma_y)
    {
        const PlaneFormat& src_format = src_.pixel_format.planes[plane_];
        const PlaneFormat& dst_format = dst_.pixel_format.planes[plane_];
        const Size inputs = src_.get_plane_size(plane_);
        const Rect dst = get_dst_plane_rect(layer);
        AxisMapping x =
            map_axis({0, inputs.width, src_format.shift_x, src_.chroma_location.x}, src_.size.width,
                     {dst.x, dst.width, dst_format.shift_x, dst_.chroma_location.x}, layer.x, layer.width,
                     scale_params);
        AxisMapping y =
            map_axis({0, inputs.height, src_format.shift_y, src_.chroma_location.y}, src_.size.height,
                     {dst.y, dst.height, dst_format.shift_y, dst_.chroma_location.y}, layer.y, layer.height,
                     scale_params);
        add_blur(x, sigma_x);
        add_blur(y, sigma_y);

        int launch = 0;
        const SplitRule& rule = sigma_x < min_decimated_sigma ? scale_split_rule : blur_split_rule;
        while (std::max(x.get_support(), y.get_support()) > rule.max_support)
            add_filter(launch++, split_axis(x, rule), split_axis(y, rule), std::nullopt);
        if (x.outputs != x.sample_count || y.outputs != y.sample_count) {
            add_filter(launch++, x, y, std::nullopt);
            x = AxisMapping::make_uniform(x.outputs, x.sample_count, ScaleFilter::spline);
            y = AxisMapping::make_uniform(y.outputs, y.sample_count, ScaleFilter::spline);
        }
        return add_filter(launch, x, y, dst);
    }

    // Without `dst`, it writes full-scale 16-bit samples for the next job.
    PlaneJob& add_filter(int launch, const AxisMapping& x, const AxisMapping& y,
                         const std::optional<Rect>& dst)
    {
        PlaneJob& step = add_job(JobKind::filter, launch, dst.value_or(Rect{0, 0, x.outputs, y.outputs}));
        ResampleJob& job = step.params;
        const BitEncoding& src_encoding = src_.pixel_format.encoding;
        const BitEncoding& dst_encoding = dst_.pixel_format.encoding;
        step.writes_dst = dst.has_value();
        job.src_encoding = launch ? sixteen_bits : src_encoding;
        job.dst_encoding = dst ? dst_encoding : sixteen_bits;
        job.dithers = dst && dst_encoding.depth < src_encoding.depth;

        const double max_value =
            dst ? std::ldexp(src_encoding.max_value, dst_encoding.depth - src_encoding.depth)
                : sixteen_bits.max_value;
        step.coeff_jobs[0] = x.make_coeff_job(max_value / job.src_encoding.max_value);
        step.coeff_jobs[1] = y.make_coeff_job(1);
        for (int i = 0; i < 2; i++) {
            const FilterBank& bank = step.coeff_jobs[i].bank;
            step.bank_offsets[i] = allocate_scratch(
                plan_.scratch_bytes, bank.get_coeff_count() * sizeof(float) + bank.outputs * sizeof(int));
        }
        job.tile_width = choose_tile_width(job, step.coeff_jobs[0], launch);
        if (dst)
            return step;

        // Whole vectors, so that no thread takes the slow path at the end of a row.
        const int pitch = FFALIGN((x.outputs * 2) << job.channel_shift, vector_bytes);
        job.dst = {nullptr, pitch, pitch, y.outputs};
        step.scratch_offset = allocate_scratch(plan_.scratch_bytes, static_cast<size_t>(pitch) * y.outputs);
        return step;
    }

    PlaneJob& add_job(JobKind kind, int launch, const Rect& dst)
    {
        const PixelFormatInfo& pixel_format = dst_.pixel_format;
        PlaneJob& step = plan_.jobs[plan_.job_count++] = {};
        step.plane = plane_;
        step.launch = launch;
        step.writes_dst = true;
        step.dst_rect = dst;
        step.params.kind = kind;
        step.params.columns.outputs = dst.width;
        step.params.rows.outputs = dst.height;
        step.params.channel_shift = std::countr_zero(
            static_cast<unsigned>(pixel_format.planes[plane_].pixel_bytes / pixel_format.get_sample_bytes()));
        step.params.src_encoding = src_.pixel_format.encoding;
        step.params.dst_encoding = pixel_format.encoding;
        plan_.launch_count = std::max(plan_.launch_count, launch + 1);
        return step;
    }

    const ScaleRequest& request_;
    const ImageShape &src_, &dst_;
    int plane_;
    ScalePlan& plan_;
    Rect exclude_rect_; // what the foreground covers
};

} // namespace

ScalePlan plan_scaling(const ScaleRequest& request)
{
    ScalePlan plan{};
    // Blocks start in this order. The blur and chroma have the fewest and longest tiles, so they go first.
    for (const auto add : {&PlanePlanner::add_background, &PlanePlanner::add_foreground})
        for (int plane = request.src.pixel_format.plane_count - 1; plane >= 0; plane--)
            (PlanePlanner(request, plane, plan).*add)();
    return plan;
}

} // namespace cudavf

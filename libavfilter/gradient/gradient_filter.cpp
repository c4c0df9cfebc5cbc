// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gradient_filter.h"

#include "filter/metadata.h"

namespace cudavf {

GradientFilter::GradientFilter(FilterContext& context, const Options& options, GradientVariants variants)
    : options_(options), context_(context), variants_(variants), output_planner_(context.get_filter()),
      sums_(context.get_kernels(), context.get_readback_queue()), stats_scales_(context.get_readback_queue()),
      preemptive_launcher_(context.get_kernels()), crops_border_(options.get_edge_style().crops_border)
{
}

Status GradientFilter::config_output()
{
    TRY(configure_pool(context_.get_input().describe_link()));
    TRY(process_command());
    if (crops_border_)
        drop_geometric_side_data(context_.get_output().get_link());
    return options_.output == OutputMode::source ? context_.get_output().share_input_pool() : Status{};
}

Status GradientFilter::process_command()
{
    if (crops_border_ != options_.get_edge_style().crops_border)
        return log_invalid_argument(
            context_.get_filter(),
            "border=crop changes the frame's size, so a command cannot turn it on or off.\n");
    const ImageFormat format = context_.get_input().describe_link().format;
    TRY(validate_options(context_.get_filter(), options_, format.pixel_format));
    TRY(output_planner_.validate_color(options_.get_edge_style(), format));
    const Rect region = TRY_VALUE(parse_region(context_.get_filter(), options_));
    TRY(validate_region(region));
    region_ = region;
    return {};
}

Status GradientFilter::configure_pool(const ImageDesc& input)
{
    const Size size{input.size.width - 2 * crops_border_, input.size.height - 2 * crops_border_};
    if (size.width < 1 || size.height < 1)
        return log_invalid_argument(context_.get_filter(),
                                    "border=crop needs an image of at least 3x3, not %dx%d.\n",
                                    input.size.width, input.size.height);
    return context_.get_output().configure_pool(input.format.pixel_format, size);
}

Status GradientFilter::validate_region(const Rect& region) const
{
    const Size size = context_.get_output().get_link_size();
    if (contains_size(size, {region.x + region.width, region.y + region.height}))
        return {};
    return log_invalid_argument(context_.get_filter(), "region=%s does not lie within the %dx%d image.\n",
                                options_.region, size.width, size.height);
}

Result<FramePtr> GradientFilter::create_frame(const AVFrame& in)
{
    OutputLink& output = context_.get_output();
    const Size size = output.get_link_size();
    const Rect visible = get_visible_rect(in);
    return output.create_frame(
        in, {context_.get_input().describe_frame(in).format, size},
        {{visible.x + crops_border_, visible.y + crops_border_, size.width, size.height}, make_rect(size)});
}

Result<FramePtr> GradientFilter::filter_disabled_frame(FramePtr in)
{
    const ImageDesc src = context_.get_input().describe_frame(*in);
    TRY(configure_pool(src));
    if (!crops_border_)
        return in;
    FramePtr out = TRY_VALUE(create_frame(*in));
    const EdgeStyle copy{.mode = OutputMode::edges, .color = {}, .planes = 0, .crops_border = true};
    const GradientParams params = plan_gradient(
        options_, src,
        TRY_VALUE(output_planner_.plan_output(copy, src.format, context_.get_input().get_view(*in),
                                              context_.get_output().get_view(*out))));
    const Kernel kernel = find_variant(variants_, {get_storage(src.format.pixel_format), Features::extended});
    TRY(context_.get_kernels().launch_kernel(kernel, params.output.strips.blocks.block_count, params));
    return out;
}

Result<FramePtr> GradientFilter::filter_frame(FramePtr in)
{
    const ImageDesc src = context_.get_input().describe_frame(*in);
    const bool writes_frame = options_.output != OutputMode::source;
    TRY(validate_options(context_.get_filter(), options_, src.format.pixel_format));
    TRY(configure_pool(src));
    if (!writes_frame && !options_.stats)
        return in;

    TRY(validate_region(region_));
    const ImageView src_view = context_.get_input().get_view(*in);
    FramePtr out = writes_frame ? TRY_VALUE(create_frame(*in)) : std::move(in);
    const EdgeOutputParams output = TRY_VALUE(output_planner_.plan_output(
        options_.get_edge_style(), src.format, src_view,
        writes_frame ? std::optional(context_.get_output().get_view(*out)) : std::nullopt));
    TRY(run_kernel(find_variant(variants_, choose_variant(options_, src.format)),
                   plan_gradient(options_, src, output), *out));
    return out;
}

// Synchronizes only for a quantum, whose result becomes metadata of `frame`.
Status GradientFilter::run_kernel(const Kernel& kernel, GradientParams params, AVFrame& frame)
{
    if (options_.stats) {
        params.stats_region = region_.width ? region_ : make_rect(context_.get_output().get_link_size());
        params.sums = TRY_VALUE(sums_.reset_results());
        stats_scales_.get_back() = {static_cast<double>(params.stats_region.width) *
                                        params.stats_region.height,
                                    static_cast<int>(params.nominal_range)};
    }
    const unsigned block_count = params.output.strips.blocks.block_count;
    if (options_.quantum) {
        const int suspension_count =
            TRY_VALUE(preemptive_launcher_.run_kernel(kernel, block_count, params, options_.quantum));
        TRY(set_metadata(frame, "lavfi.sobel.suspensions", "%d", suspension_count));
    } else {
        TRY(context_.get_kernels().launch_kernel(kernel, block_count, params));
    }
    if (options_.stats)
        sums_.submit_results();
    return {};
}

// In the notation of signalstats.
Result<FramePtr> GradientFilter::complete_frame(FramePtr frame)
{
    const EdgeSums& sums = sums_.get_results().front();
    const StatsScale& scale = stats_scales_.get_front();
    const auto get_mean = [&](uint64_t sum) { return static_cast<double>(sum) / scale.pixel_count; };
    TRY(set_metadata(*frame, "lavfi.sobel.mean", "%g", get_mean(sums.sum)));
    // Limited range leaves headroom for stronger edges than full range does, so both are clipped at white.
    TRY(set_metadata(*frame, "lavfi.sobel.mean8", "%g",
                     get_mean(sums.sum - sums.excess) * RangeMapping::for_luma(8, false).scale /
                         scale.nominal_range));
    TRY(set_metadata(*frame, "lavfi.sobel.max", "%u", sums.maximum));
    if (options_.threshold >= 0)
        TRY(set_metadata(*frame, "lavfi.sobel.density", "%g", get_mean(sums.above_threshold)));
    return frame;
}

} // namespace cudavf

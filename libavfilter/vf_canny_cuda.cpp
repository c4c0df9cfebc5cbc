// SPDX-License-Identifier: LGPL-2.1-or-later
// canny_cuda: thin, connected edges, as OpenCV's Canny finds them.
#include "blur/recursive_blur.h"
#include "canny/canny_detector.h"
#include "cuda/scratch_image.h"
#include "filter/adapter.h"

namespace cudavf {
namespace {

class CannyFilter {
public:
    using Options = CannyOptions;
    static constexpr const char* name = "canny_cuda";
    static constexpr auto& option_table = canny_option_table;

    CannyFilter(FilterContext& context, const Options& options)
        : options_(options), context_(context), output_planner_(context.get_filter()),
          blurred_(context.get_device()), blur_(context.get_kernels()),
          detector_(context.get_kernels(), options)
    {
    }

    Status config_output()
    {
        const ImageDesc input = context_.get_input().describe_link();
        TRY(context_.get_output().configure_pool(input.format.pixel_format, input.size));
        return process_command();
    }

    Status process_command()
    {
        return output_planner_.validate_color(get_edge_style(), context_.get_input().describe_link().format);
    }

    Result<FramePtr> filter_frame(FramePtr in)
    {
        const ImageDesc desc = context_.get_input().describe_frame(*in);
        const ImageView src = context_.get_input().get_view(*in);
        FramePtr out = TRY_VALUE(context_.get_output().create_frame(*in, desc));
        const EdgeOutputParams output = TRY_VALUE(output_planner_.plan_output(
            get_edge_style(), desc.format, src, context_.get_output().get_view(*out)));
        TRY(detector_.detect_edges(options_.sigma == 0 ? src : TRY_VALUE(blur_first_plane(src))));
        TRY(detector_.draw_edges(desc.format, output));
        return out;
    }

private:
    EdgeStyle get_edge_style() const { return {options_.output, options_.color}; }

    Result<ImageView> blur_first_plane(ImageView src)
    {
        src.pixel_format.plane_count = 1;
        const ImageView blurred = TRY_VALUE(blurred_.reserve_image(src.pixel_format, src.size));
        TRY(blur_.blur_plane(src, blurred, options_.sigma));
        return blurred;
    }

    const Options& options_;
    FilterContext& context_;
    EdgeOutputPlanner output_planner_;
    ScratchImage blurred_;
    RecursiveBlur blur_;
    CannyDetector detector_;
};

} // namespace
} // namespace cudavf

extern "C" constinit const cudavf::FilterDefinition ff_vf_canny_cuda =
    cudavf::FilterAdapter<cudavf::CannyFilter>::make_definition(
        "Detect edges with the Canny algorithm using CUDA.", cudavf::Timeline::supported);

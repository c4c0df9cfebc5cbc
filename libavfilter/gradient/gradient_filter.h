// SPDX-License-Identifier: LGPL-2.1-or-later
// The filter behind sobel_cuda and the related filters, which differ only in their kernels.
#pragma once

#include "cuda/readback.h"
#include "filter/filter_context.h"
#include "gradient_plan.h"
#include "preemption/preemptive_launcher.h"

namespace cudavf {

using GradientVariants = std::span<const Variant<GradientKey>>;

class GradientFilter {
public:
    using Options = GradientOptions;

    GradientFilter(FilterContext& context, const Options& options, GradientVariants variants);

    Status config_output();
    Status process_command();
    Result<FramePtr> filter_frame(FramePtr in);

    Result<FramePtr> complete_frame(FramePtr frame);

    // With border=crop, the output has the same size as when the filter is enabled.
    Result<FramePtr> filter_disabled_frame(FramePtr in);

private:
    struct StatsScale {
        double pixel_count;
        int nominal_range;
    };

    Status configure_pool(const ImageDesc& input);
    Status validate_region(const Rect& region) const;
    Result<FramePtr> create_frame(const AVFrame& in);
    Status run_kernel(const Kernel& kernel, GradientParams params, AVFrame& frame);

    const Options& options_;
    FilterContext& context_;
    GradientVariants variants_;
    EdgeOutputPlanner output_planner_;
    Readback<EdgeSums> sums_;
    PendingValues<StatsScale> stats_scales_;
    PreemptiveLauncher preemptive_launcher_;
    Rect region_{};
    bool crops_border_;
};

} // namespace cudavf

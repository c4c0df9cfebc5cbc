// SPDX-License-Identifier: LGPL-2.1-or-later
// Renders compositions. It plans again only when the composition changes.
#pragma once

#include "cuda/resources.h"
#include "pass_context.h"
#include "planner.h"

namespace cudavf {

class Compositor {
public:
    explicit Compositor(KernelCache& kernels) : kernels_(kernels), scratch_(kernels.get_device()) {}

    // `inputs` has one view for each layer.
    Status render_composition(const Composition& composition, std::span<const ImageView> inputs,
                              const ImageView& dst);

    Status render_layer(const RenderTarget& target, const Layer& layer, const ImageView& src,
                        const ImageView& dst)
    {
        return render_composition({target, {&layer, 1}}, {&src, 1}, dst);
    }

private:
    Status update_plan(const Composition& composition);
    Status update_luts(const Composition& composition);
    ImageView resolve_image(const ImageRef& image, std::span<const ImageView> inputs,
                            const ImageView& dst) const;

    KernelCache& kernels_;
    DeviceBuffer scratch_;
    RenderPlan plan_;
    std::optional<RenderTarget> planned_target_; // with planned_layers_, the key of plan_
    DynamicArray<Layer> planned_layers_;
    DynamicArray<LutParams> luts_;  // what the plan's tables hold
    DynamicArray<float> lut_peaks_; // the HdrMetadata::peak of each
};

} // namespace cudavf

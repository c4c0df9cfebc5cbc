// SPDX-License-Identifier: LGPL-2.1-or-later
// Blurs one plane as gblur does, in two launches.
#pragma once

#include "base/image_view.h"
#include "cuda/kernel_cache.h"
#include "cuda/resources.h"
#include "kernels/blur/blur_params.h"

namespace cudavf {

class RecursiveBlur {
public:
    explicit RecursiveBlur(KernelCache& kernels) : kernels_(kernels), transposed_(kernels.get_device()) {}

    // The first plane of each image. They have one format and size.
    Status blur_plane(const ImageView& src, const ImageView& dst, double sigma);

private:
    Status launch_pass(BlurPass pass, int pixel_bytes, const BlurParams& params);

    KernelCache& kernels_;
    DeviceBuffer transposed_;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs Canny's three kernels, and owns their intermediate buffers.
#pragma once

#include "canny_options.h"
#include "cuda/kernel_cache.h"
#include "cuda/resources.h"
#include "kernels/canny/canny_params.h"

namespace cudavf {

class CannyDetector {
public:
    CannyDetector(KernelCache& kernels, const CannyOptions& options)
        : options_(options), kernels_(kernels), masks_(kernels.get_device()), parents_(kernels.get_device())
    {
    }

    // Non-maximum suppression and hysteresis, on the first plane.
    Status detect_edges(const ImageView& image);

    // Writes the edges that were detected last.
    Status draw_edges(const ImageFormat& format, const EdgeOutputParams& output);

private:
    Status reserve_edge_map(Size size);
    Status launch_step(CannyStep step, const PixelFormatInfo& pixel_format, unsigned block_count);

    const CannyOptions& options_;
    KernelCache& kernels_;
    DeviceBuffer masks_, parents_;
    CannyParams params_{};
};

} // namespace cudavf

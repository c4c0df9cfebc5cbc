// SPDX-License-Identifier: LGPL-2.1-or-later
// Plans how edges are written: as a gray image, into some components, or as an overlay.
#pragma once

#include "base/fill_color.h"
#include "base/image_view.h"
#include "kernels/gradient/variants.h"
#include "kernels/stencil/edge_output_params.h"

#include <optional>

namespace cudavf {

enum class OutputMode : int { edges, overlay, source };

struct EdgeStyle {
    OutputMode mode;
    Rgba color; // of an overlay
    std::optional<int>
        planes{};              // the components that take their own edges; without it, luma alone takes them
    bool crops_border = false; // the output is one pixel smaller on each side
};

Storage get_storage(const PixelFormatInfo& pixel_format);

class EdgeOutputPlanner {
public:
    explicit EdgeOutputPlanner(void* log) : log_(log) {}

    Status validate_color(const EdgeStyle& style, const ImageFormat& format);

    // Without `dst`, nothing is written. The strips are not set.
    Result<EdgeOutputParams> plan_output(const EdgeStyle& style, const ImageFormat& format,
                                         const ImageView& src, const std::optional<ImageView>& dst);

private:
    Result<ComponentValues> get_overlay_color(const EdgeStyle& style, const ImageFormat& format);

    void* log_;
    FillColorCache colors_;
};

} // namespace cudavf

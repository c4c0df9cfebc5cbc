// SPDX-License-Identifier: LGPL-2.1-or-later
// Plans the launches that scale an image. It is a pure function, and needs no device.
#pragma once

#include "axis_mapping.h"
#include "base/image_shape.h"
#include "compose/composition.h"

#include <span>

namespace cudavf {

// The two pixel formats have the same planes, but may differ in depth and subsampling.
struct ScaleRequest {
    ImageShape src, dst;
    Rect dst_rect; // may exceed dst
    ScaleParams scale_params;
    Background background; // none, color or blur
};

// One plane in one launch. Offsets are into the plan's scratch memory.
struct PlaneJob {
    int plane;
    int launch;             // launch 0 reads src; a later one reads the scratch plane of the previous job
    ResampleJob params;     // without addresses
    CoeffJob coeff_jobs[2]; // horizontal and vertical
    size_t bank_offsets[2];
    bool writes_dst;
    Rect dst_rect; // in pixels of the plane
    size_t scratch_offset;
};

struct ScalePlan {
    // The largest frame is downscaled in at most 6 launches, and a blur adds 2.
    static constexpr int max_job_count = 2 * 8 * max_planes;

    PlaneJob jobs[max_job_count];
    int job_count = 0;
    int launch_count = 0;
    size_t scratch_bytes = 0; // for filter banks and intermediate planes

    std::span<const PlaneJob> get_jobs() const { return {jobs, static_cast<size_t>(job_count)}; }
};

ScalePlan plan_scaling(const ScaleRequest& request);

} // namespace cudavf

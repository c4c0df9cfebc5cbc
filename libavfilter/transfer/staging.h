// SPDX-License-Identifier: LGPL-2.1-or-later
// Uploads a frame in pageable memory through a pinned one.
#pragma once

#include "pinned_pool.h"

namespace cudavf {

// The filter's slice threads copy `in` to `staging`, and each chunk is queued for `out` as soon as it is
// there, so that the bus is busy while they work. The filter has been idle for the given time since its last
// frame.
Status stage_upload(AVFilterContext& filter, const PinnedPool& pool, const AVFrame& out,
                    const AVFrame& staging, const AVFrame& in, CUstream stream, int64_t idle_microseconds);

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Tabulates a change of transfer function and primaries, for the convert pass to look up.
#pragma once

#include "base/errors.h"
#include "base/image_desc.h"
#include "tone_map_options.h"

namespace cudavf {

class KernelCache;

// Everything but the table's address. It is a pure function.
Result<LutParams> plan_lut(void* log, const ImageFormat& src, const ImageFormat& dst,
                           const ToneMapOptions& options);

Status launch_lut_kernel(KernelCache& kernels, const LutParams& params);

} // namespace cudavf

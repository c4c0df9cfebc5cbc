// SPDX-License-Identifier: LGPL-2.1-or-later
// How HDR becomes SDR. All zeros is the default.
#pragma once

#include "kernels/color/lut_params.h"

namespace cudavf {

struct ToneMapOptions {
    ToneCurve curve;
    ToneMode mode;
    float peak;      // in units of 10 cd/m^2; 0 takes it from the metadata
    float parameter; // 0 is the curve's default
    float desaturation;

    bool operator==(const ToneMapOptions&) const = default;
};

} // namespace cudavf

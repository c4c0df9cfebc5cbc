// SPDX-License-Identifier: LGPL-2.1-or-later
// Maps luma code values to the scale on which spatial and temporal information are measured.
#pragma once

#include "base/image_desc.h"

namespace cudavf {

// Of ITU-T P.910. The siti filter follows the one of 2008.
enum class Edition : int { of_2008 = 2008, of_2022 = 2022 };

struct LumaScale {
    Edition edition;
    int depth;
    RangeMapping range;
    AVColorTransferCharacteristic transfer;

    bool operator==(const LumaScale&) const = default;

    // From 0 to 1.
    double map_sample(int sample) const;

    // The reported metrics are multiplied by this.
    double get_unit() const { return edition == Edition::of_2022 ? 255 : 1 << depth; }
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Assigns offsets in a block of scratch memory that is allocated later.
#pragma once

#include "compat.h"

#include <utility>

namespace cudavf {

// Returns the offset, and adds to `total_bytes`.
inline size_t allocate_scratch(size_t& total_bytes, size_t bytes)
{
    constexpr size_t alignment = 256;
    return std::exchange(total_bytes, total_bytes + FFALIGN(bytes, alignment));
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Compiled once for each variant: NAME is its name, and VARIANT the family, the bytes of a sample, and
// whether the backdrop has alpha.
#include "blend.h"

#define BLEND_KERNEL(family, bytes, has_alpha)                                                               \
    KERNEL(NAME, cudavf::BlendParams, cudavf::tuning::block_threads,                                         \
           cudavf::tuning::get_resident_blend_blocks(has_alpha))                                             \
    {                                                                                                        \
        cudavf::blend_image<bytes, has_alpha>(params);                                                       \
    }

WITH_VARIANT(BLEND_KERNEL, VARIANT)

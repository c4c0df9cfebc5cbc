// SPDX-License-Identifier: LGPL-2.1-or-later
// Compiled once for each variant: NAME is its name, and VARIANT the family, a BlurPass and the bytes of a
// pixel.
#include "blur.h"

#define BLUR_KERNEL(family, pass, pixel_bytes)                                                               \
    KERNEL(NAME, cudavf::BlurParams, cudavf::tuning::block_threads, cudavf::tuning::resident_blur_blocks)    \
    {                                                                                                        \
        cudavf::blur_lines<cudavf::BlurPass::pass, pixel_bytes>(params);                                     \
    }

WITH_VARIANT(BLUR_KERNEL, VARIANT)

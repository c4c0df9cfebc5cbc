// SPDX-License-Identifier: LGPL-2.1-or-later
// Compiled once for each variant: NAME is its name, and VARIANT the filter and the bits that hold a sample.
#include "siti.h"

#define SITI_KERNEL(filter, bits)                                                                            \
    KERNEL(NAME, cudavf::SitiParams, cudavf::tuning::block_threads, cudavf::tuning::resident_siti_blocks)    \
    {                                                                                                        \
        cudavf::SitiKernel<bits / 8>(params).measure_strip();                                                \
    }

WITH_VARIANT(SITI_KERNEL, VARIANT)

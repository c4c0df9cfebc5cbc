// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pad.h"

KERNEL(pad, cudavf::PadParams, cudavf::tuning::block_threads, cudavf::tuning::resident_blocks)
{
    cudavf::pad_image(params);
}

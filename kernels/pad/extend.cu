// SPDX-License-Identifier: LGPL-2.1-or-later
#include "extend.h"

KERNEL(extend, cudavf::PadParams, cudavf::tuning::block_threads, cudavf::tuning::resident_blocks)
{
    cudavf::extend_borders(params);
}

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hysteresis.h"

KERNEL(hysteresis, cudavf::EdgeMap, cudavf::tuning::block_threads, cudavf::tuning::resident_search_blocks)
{
    cudavf::link_edges(params);
}

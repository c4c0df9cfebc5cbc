// SPDX-License-Identifier: LGPL-2.1-or-later
#include "transpose.h"

KERNEL(transpose, cudavf::TransposeParams, cudavf::tuning::block_threads, cudavf::tuning::resident_blocks)
{
    cudavf::transpose_image(params);
}

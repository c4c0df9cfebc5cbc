// SPDX-License-Identifier: LGPL-2.1-or-later
#include "collect_params.h"
#include "kernels/common/bytes.h"
#include "kernels/common/tuning.h"

KERNEL(collect, cudavf::CollectParams, cudavf::tuning::block_threads, cudavf::tuning::resident_blocks)
{
    using namespace cudavf;
    const CollectJob& job = params.jobs[get_block_index() / params.blocks_per_job];
    const uint32_t i = get_block_index() % params.blocks_per_job * tuning::block_threads + get_thread_index();
    if (i < job.word_count) {
        store_scalar<4>(job.on_host + i, load_volatile(job.results + i));
        store_scalar<4>(job.results + i, 0);
    }
}

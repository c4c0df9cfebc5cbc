// SPDX-License-Identifier: LGPL-2.1-or-later
// Each job in the forest waits for memory several times, and a few threads would have most of them. So a
// block lists its jobs first, and then distributes them.
#pragma once

#include "union_find.h"

namespace cudavf {

// Every thread of the block must make the list and finish it.
template <class Job, uint32_t capacity>
class JobList {
public:
    DEVICE explicit JobList(const UnionFind& sets) : sets_(sets)
    {
        if (get_thread_index() == 0)
            get_shared_list().count = 0;
        sync_threads();
    }

    DEVICE void add_job(const Job& job) const
    {
        if (const uint32_t index = fetch_add_shared(get_shared_list().count, 1); index < capacity)
            get_shared_list().jobs[index] = job;
        else
            job.run_job(sets_);
    }

    DEVICE void run_jobs() const
    {
        sync_threads();
        for (uint32_t i = get_thread_index(); i < compute_min(get_shared_list().count, capacity);
             i += tuning::block_threads)
            Job{get_shared_list().jobs[i]}.run_job(sets_);
    }

private:
    struct List {
        Job jobs[capacity];
        uint32_t count;
    };

    static DEVICE List& get_shared_list()
    {
        SHARED List list;
        return list;
    }

    const UnionFind& sets_;
};

} // namespace cudavf

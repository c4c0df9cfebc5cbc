// SPDX-License-Identifier: LGPL-2.1-or-later
#include "readback_queue.h"

#include <algorithm>

namespace cudavf {

Status ReadbackQueue::record_work(CUstream stream)
{
    Slot& slot = get_back();
    TRY(slot.event.record_on(stream));
    slot.done = slot.event.get_handle();
    slot.state = State::in_flight;
    return {};
}

void ReadbackQueue::defer_collection(Collector collector, KernelCache& kernels)
{
    collector_ = collector;
    kernels_ = &kernels;
    get_back().state = State::uncollected;
}

int ReadbackQueue::count_uncollected_frames() const
{
    return static_cast<int>(std::ranges::count(slots_, State::uncollected, &Slot::state));
}

Status ReadbackQueue::collect_results(int min_count)
{
    if (count_uncollected_frames() < min_count)
        return {};
    TRY(collector_(*kernels_, slots_));
    // The newest slot is the last to be reused, so the others can share its event.
    Event& event = slots_[(front_ + std::max(size_, 1) - 1) % capacity_].event;
    TRY(event.record_on(device_.get_stream()));
    for (Slot& slot : slots_) {
        if (slot.state == State::uncollected) {
            slot.done = event.get_handle();
            slot.state = State::in_flight;
        }
    }
    return {};
}

void ReadbackQueue::mark_arrival(CUevent event)
{
    for (Slot& slot : slots_)
        if (slot.state == State::in_flight && slot.done == event)
            slot.state = State::arrived;
}

Result<bool> ReadbackQueue::is_front_done()
{
    const Slot& front = get_front();
    if (front.state == State::in_flight && TRY_VALUE(device_.poll_until_idle(0, front.done)))
        mark_arrival(front.done);
    return front.state == State::no_work || front.state == State::arrived;
}

Status ReadbackQueue::wait_for_front()
{
    const Slot& front = get_front();
    if (front.state == State::uncollected)
        TRY(collect_results());
    if (front.state == State::in_flight) {
        TRY(device_.synchronize_work(front.done));
        mark_arrival(front.done);
    }
    return {};
}

} // namespace cudavf

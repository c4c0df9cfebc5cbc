// SPDX-License-Identifier: LGPL-2.1-or-later
// Frames whose results are on their way from the device to the host, in the order of their submission.
#pragma once

#include "resources.h"

#include <array>
#include <span>

namespace cudavf {

class KernelCache;

class ReadbackQueue {
public:
    static constexpr int max_depth = 16;

    enum class State {
        no_work,     // the frame only waits for those before it
        uncollected, // its results stay on the device until a launch collects those of several frames
        in_flight,
        arrived,
    };

    struct Slot {
        explicit Slot(const Device& device) : device_results(device), results(device), event(device) {}

        bool has_work() const { return state != State::no_work; }

        FramePtr frame;
        FramePtr source; // that the pending work reads
        DeviceBuffer device_results;
        size_t dirty_bytes = 0; // the rest of device_results is zero
        PinnedBuffer results;
        size_t result_bytes = 0;
        State state = State::no_work;
        Event event;
        CUevent done = nullptr; // its own event, or that of a later slot
    };

    // Enqueues the move of all uncollected results to the host.
    using Collector = Status (*)(KernelCache& kernels, std::span<Slot> slots);

    explicit ReadbackQueue(const Device& device)
        : ReadbackQueue(device, std::make_index_sequence<max_depth>{})
    {
    }

    // While it is empty.
    void set_capacity(int capacity) { capacity_ = capacity; }

    int get_size() const { return size_; }
    int get_front_index() const { return front_; }
    int get_back_index() const { return (front_ + size_) % capacity_; }
    Slot& get_front() { return slots_[front_]; }

    // The slot of the frame that is being submitted. It is not in the queue until push_frame().
    Slot& get_back() { return slots_[get_back_index()]; }

    // Marks the end of that frame's work.
    Status record_work(CUstream stream);

    // The same for work whose results `collector` must still move.
    void defer_collection(Collector collector, KernelCache& kernels);

    int count_uncollected_frames() const;

    // Does nothing while fewer than `min_count` frames have uncollected results.
    Status collect_results(int min_count = 1);

    void push_frame(FramePtr frame)
    {
        get_back().frame = std::move(frame);
        size_++;
    }

    Result<bool> is_front_done();
    Status wait_for_front();

    void pop_front()
    {
        clear_slot(get_front());
        front_ = --size_ ? (front_ + 1) % capacity_ : 0; // so that a shallow queue allocates only one slot
    }

    static void clear_slot(Slot& slot)
    {
        slot.frame.reset();
        slot.source.reset();
        slot.state = State::no_work;
    }

private:
    template <size_t... indices>
    ReadbackQueue(const Device& device, std::index_sequence<indices...>)
        : device_(device), slots_{(static_cast<void>(indices), Slot(device))...}
    {
    }

    void mark_arrival(CUevent event);

    const Device& device_;
    std::array<Slot, max_depth> slots_;
    int capacity_ = 1, front_ = 0, size_ = 0;
    Collector collector_ = nullptr;
    KernelCache* kernels_ = nullptr;
};

// What a filter must remember of a frame from its submission until its completion.
template <class T>
class PendingValues {
public:
    explicit PendingValues(const ReadbackQueue& queue) : queue_(queue) {}

    T& get_back() { return values_[queue_.get_back_index()]; }
    const T& get_front() const { return values_[queue_.get_front_index()]; }

private:
    const ReadbackQueue& queue_;
    T values_[ReadbackQueue::max_depth]{};
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// A queue that does its work as late as it may, so that a missing wait gives a wrong picture.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>

namespace mock_cuda {

class Stream {
public:
    void push(std::function<void()> work)
    {
        queue_.push_back(std::move(work));
        if (queue_.size() > longest_queue)
            run_until(done_ + 1);
    }

    uint64_t end() const { return done_ + queue_.size(); }
    bool has_reached(uint64_t point) const { return done_ >= point; }
    bool is_idle() const { return queue_.empty(); }

    void run_until(uint64_t point)
    {
        while (done_ < point) {
            const std::function<void()> work = std::move(queue_.front());
            queue_.pop_front();
            done_++;
            work();
        }
        polls_ = 0;
    }

    void finish() { run_until(end()); }

    // Whoever keeps asking sees the work done in the end.
    bool poll(uint64_t point)
    {
        if (!has_reached(point) && ++polls_ > max_poll_count)
            run_until(point);
        return has_reached(point);
    }

private:
    static constexpr size_t longest_queue = 256;
    static constexpr int max_poll_count = 500;

    std::deque<std::function<void()>> queue_;
    uint64_t done_ = 0;
    int polls_ = 0;
};

// What an event records.
struct Mark {
    std::shared_ptr<Stream> stream;
    uint64_t point = 0;

    void reach() const
    {
        if (stream)
            stream->run_until(point);
    }
};

} // namespace mock_cuda

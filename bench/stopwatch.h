// SPDX-License-Identifier: LGPL-2.1-or-later
// Times work that is queued on a stream.
#pragma once

#include "tests/support/gpu.h"

#include <chrono>

namespace bench {

using Clock = std::chrono::steady_clock;

inline double get_microseconds_since(Clock::time_point start)
{
    return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

double compute_percentile(std::vector<double> values, size_t percent);

// Two events round what `work` queues, in the context that is current.
class Interval {
public:
    Interval(CUstream stream, const std::function<void()>& work);

    // Waits for the second.
    double microseconds() const;

private:
    std::shared_ptr<CUevent_st> start_, end_;
};

// Medians, in microseconds a frame.
struct Times {
    double gpu;  // with all frames queued before the first may start, so that the host cannot hold it up
    double host; // to queue a frame
    double wall; // with nothing held back
};

// Work that waits for the GPU cannot be queued ahead, and gets only a wall time.
Times time_frames(const support::Gpu& gpu, const std::function<void()>& frame, bool waits = false);

} // namespace bench

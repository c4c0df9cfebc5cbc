// SPDX-License-Identifier: LGPL-2.1-or-later
#include "stopwatch.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <semaphore>

namespace bench {
namespace {

using support::Gpu;
using support::require_success;

constexpr int frames_a_round = 100;
constexpr int rounds = 5;

// Not for ever: the host would never open it if the driver's queue filled up.
void wait_for_release(CUstream, CUresult, void* gate)
{
    if (!static_cast<std::binary_semaphore*>(gate)->try_acquire_for(std::chrono::seconds(5)))
        std::abort();
}

std::shared_ptr<CUevent_st> record(CUstream stream)
{
    CUevent event = nullptr;
    require_success(Gpu::api().cuEventCreate(&event, 0));
    require_success(Gpu::api().cuEventRecord(event, stream));
    return {event, Gpu::api().cuEventDestroy};
}

} // namespace

double compute_percentile(std::vector<double> values, size_t percent)
{
    std::ranges::sort(values);
    return values[values.size() * percent / 100];
}

Interval::Interval(CUstream stream, const std::function<void()>& work) : start_(record(stream))
{
    work();
    end_ = record(stream);
}

double Interval::microseconds() const
{
    float milliseconds = 0;
    require_success(Gpu::api().cuEventSynchronize(end_.get()));
    require_success(Gpu::symbol<CUresult(float*, CUevent, CUevent)>("cuEventElapsedTime")(
        &milliseconds, start_.get(), end_.get()));
    return 1000.0 * milliseconds;
}

Times time_frames(const Gpu& gpu, const std::function<void()>& frame, bool waits)
{
    const auto current = gpu.enter();
    std::binary_semaphore gate(0);

    // Gives the time between the events, and the time to queue what lies between them.
    const auto round = [&](bool held_back) {
        if (held_back)
            require_success(Gpu::api().cuStreamAddCallback(gpu.stream(), wait_for_release, &gate, 0));
        double to_queue = 0;
        const Interval interval(gpu.stream(), [&] {
            const auto start = Clock::now();
            for (int i = 0; i < frames_a_round; i++)
                frame();
            to_queue = get_microseconds_since(start);
        });
        if (held_back)
            gate.release();
        return std::pair{interval.microseconds() / frames_a_round, to_queue / frames_a_round};
    };

    round(false);
    std::vector<double> on_gpu, on_host, on_wall;
    for (int i = 0; i < rounds; i++) {
        on_wall.push_back(round(false).first);
        const auto [between_events, to_queue] = waits ? std::pair{0.0, 0.0} : round(true);
        on_gpu.push_back(between_events);
        on_host.push_back(to_queue);
    }
    return {compute_percentile(on_gpu, 50), compute_percentile(on_host, 50), compute_percentile(on_wall, 50)};
}

} // namespace bench

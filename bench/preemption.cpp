// SPDX-License-Identifier: LGPL-2.1-or-later
#include "preemption.h"

#include "baselines.h"
#include "tests/support/launch_hook.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

namespace bench {
namespace {

constexpr auto duration = std::chrono::milliseconds(150);

// The longest of the launches that `work` makes, in microseconds.
double time_longest_launch(const Gpu& gpu, const std::function<void()>& work)
{
    std::vector<Interval> launches;
    const LaunchHook hook(
        gpu, [&](const Launch& launch) { launches.emplace_back(launch.stream, [&] { launch.proceed(); }); });
    work();
    double longest = 0;
    for (const Interval& launch : launches)
        longest = std::max(longest, launch.microseconds());
    return longest;
}

// Launches an empty kernel of full blocks on a stream of the highest priority, again and again, and gives how
// long each took to finish.
std::vector<double> time_urgent_kernels(const Gpu& gpu)
{
    const CudaFunctions& cu = Gpu::api();
    const auto current = gpu.enter();
    const EmptyKernel kernel;
    CUstream stream = nullptr;
    require_success(Gpu::symbol<CUresult(CUstream*, unsigned, int)>("cuStreamCreateWithPriority")(
        &stream, CU_STREAM_NON_BLOCKING, -100));
    std::vector<double> waits;
    for (const auto end = Clock::now() + duration; Clock::now() < end;) {
        const auto start = Clock::now();
        kernel.launch(128, 1024, stream);
        while (cu.cuStreamQuery(stream) == CUDA_ERROR_NOT_READY) {
        }
        waits.push_back(get_microseconds_since(start));
        std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
    require_success(cu.cuStreamDestroy(stream));
    return waits;
}

} // namespace

void time_preemption(const Workload& workload, const std::string& label, int quantum)
{
    const Gpu& gpu = workload.gpu();
    const auto current = gpu.enter();
    const Gradient sobel{.quantum = quantum};

    std::vector<double> longest, suspensions;
    std::optional<Graph> timed;
    for (int i = 0; i < 21; i++) {
        longest.push_back(time_longest_launch(gpu, [&] {
            const Frame out =
                (timed ? *timed : timed.emplace(sobel.filter(), workload.frame())).filter(workload.frame());
            const AVDictionaryEntry* count =
                av_dict_get(out->metadata, "lavfi.sobel.suspensions", nullptr, 0);
            suspensions.push_back(count ? std::stod(count->value) : 0);
        }));
    }

    Graph graph(sobel.filter(), workload.frame());
    if (const std::string fault =
            make_exact_check(sobel.expected(workload.source()))(download(graph.filter(workload.frame())));
        !fault.empty())
        throw std::runtime_error(sobel.filter() + ": " + fault);
    const double frame_time = time_frames(gpu, [&] { graph.filter(workload.frame()); }, true).wall;

    std::vector<double> waits;
    std::atomic<bool> done = false;
    std::thread rival([&] {
        waits = time_urgent_kernels(gpu);
        done = true;
    });
    while (!done) {
        graph.filter(workload.frame());
        while (Gpu::api().cuStreamQuery(gpu.stream()) == CUDA_ERROR_NOT_READY) {
        }
    }
    rival.join();

    std::printf(
        R"({"group": "preemption", "case": "%s", "quantum": %d, "frame": %.1f, "suspensions": %.0f, "longest launch": %.1f, )"
        R"("median wait": %.1f, "99%% wait": %.1f, "idle wait": %.1f})"
        "\n",
        label.c_str(), quantum, frame_time, compute_percentile(suspensions, 50),
        compute_percentile(longest, 50), compute_percentile(waits, 50), compute_percentile(waits, 99),
        compute_percentile(time_urgent_kernels(gpu), 50));
}

} // namespace bench

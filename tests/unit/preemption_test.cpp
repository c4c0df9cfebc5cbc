// SPDX-License-Identifier: LGPL-2.1-or-later
#include "fixture.h"

#include "kernels/gradient/gradient_params.h"
#include "tests/support/launch_hook.h"

namespace {

class Preemption : public OnGpu {
protected:
    // Checks the image and the stats, and returns the number of suspensions.
    static int count_suspensions(Graph& graph, const Gradient& gradient, const Image& image, const Frame& in,
                                 int stride = 1)
    {
        const Frame out = graph.filter(in);
        EXPECT_EQ(difference(download(out), gradient.expected(image), {gradient.tolerance(image), stride}),
                  "");
        if (gradient.stats) {
            EXPECT_EQ(metadata(*out, "lavfi.sobel.mean"),
                      (std::ostringstream() << gradient.scores(image).mean).str());
        }
        return std::stoi(metadata(*out, "lavfi.sobel.suspensions"));
    }
};

TEST_F(Preemption, AtEveryWave)
{
    unsigned wave_count = 0;
    const LaunchHook raise_flag_first(gpu(), [&](const Launch& launch) {
        if (launch.kernel == "collect")
            return launch.proceed();
        const auto& params = *static_cast<cudavf::GradientParams*>(launch.arguments[0]);
        wave_count = (params.output.strips.blocks.block_count + launch.blocks - 1) / launch.blocks;
        require_success(Gpu::api().cuMemcpyHtoDAsync(
            reinterpret_cast<CUdeviceptr>(&params.preemption.state->stop_requested),
            &params.preemption.launch_id, sizeof params.preemption.launch_id, launch.stream));
        launch.proceed();
    });
    for (const auto& [format, size] : {std::pair{nv12, Size{512, 256}}, {p010, {1024, 512}}}) {
        const Image image = make_test_pattern(format, size);
        const Frame in = upload(image);
        for (const Gradient& gradient : {Gradient{.quantum = 1000000},
                                         Gradient{.output = "overlay", .stats = true, .quantum = 1000000}}) {
            Graph graph(gradient.filter(), in);
            const int count = count_suspensions(graph, gradient, image, in);
            EXPECT_EQ(count, wave_count - 1);
            EXPECT_GE(wave_count, cudavf::tuning::min_wave_count);
        }
    }
}

TEST_F(Preemption, WhenTheQuantumIsOver)
{
    // Large enough that a GPU is still busy when the flag arrives.
    const Image image =
        make_test_pattern(AV_PIX_FMT_YUV444P16, get_mock_driver() ? Size{256, 128} : Size{4096, 4096});
    const Frame in = upload(image);
    const Gradient gradient{.quantum = 1};
    Graph graph(gradient.filter(), in);
    EXPECT_GT(count_suspensions(graph, gradient, image, in, 7) +
                  count_suspensions(graph, gradient, image, in, 7),
              0);
    ASSERT_GE(graph.command("quantum", "10000000"), 0);
    EXPECT_EQ(count_suspensions(graph, gradient, image, in, 7), 0);
}

} // namespace

// SPDX-License-Identifier: LGPL-2.1-or-later
// Parts of the kernels by themselves, and the launch shapes that only large frames get.
#include "fixture.h"
#include "kernels/gradient/gradient_params.h"
#include "test_kernels.h"
#include "tests/support/launch_hook.h"
#include "tests/support/roots.h"

#include <filesystem>
#include <fstream>

namespace {

class Kernel : public OnGpu {
protected:
    // Runs a kernel of test_kernels.cu. `results` is the member of its parameters that points to zeroed
    // memory.
    template <class Params>
    static std::vector<uint64_t> run(const char* name, unsigned blocks, Params params,
                                     uint64_t* Params::* results, size_t count)
    {
        const CudaFunctions& cu = Gpu::api();
        const auto current = gpu().enter();
        std::string ptx;
        std::getline(
            std::ifstream(
                std::filesystem::read_symlink("/proc/self/exe").replace_filename("test_kernels.ptx")),
            ptx, '\0');
        CUmodule module = nullptr;
        CUfunction function = nullptr;
        require_success(cu.cuModuleLoadData(&module, ptx.c_str()));
        require_success(cu.cuModuleGetFunction(&function, module, name));

        std::vector<uint64_t> values(count);
        const Buffer memory = gpu().allocate(count * sizeof(uint64_t));
        gpu().fill(memory->data, 0, memory->size);
        params.*results = reinterpret_cast<uint64_t*>(memory->data);
        void* arguments[] = {&params};
        require_success(
            cu.cuLaunchKernel(function, blocks, 1, 1, 256, 1, 1, 0, gpu().stream(), arguments, nullptr));
        std::memcpy(values.data(), gpu().read(memory->data, memory->size).data(), memory->size);
        require_success(cu.cuModuleUnload(module));
        return values;
    }
};

// A GPU tries every input. The mock driver, whose approximations are not the GPU's anyway, tries a sample.
TEST_F(Kernel, RootsEqualTheCorrectlyRoundedOnes)
{
    const uint32_t stride = get_mock_driver() ? 101 : 1;
    const std::vector<uint64_t> counts =
        run("try_roots", 256, RootsParams{nullptr, stride}, &RootsParams::counts, 2);
    EXPECT_GE(counts[0], ((56U << 23) + 2 * 4092 * 4092) / stride);
    EXPECT_EQ(counts[1], 0);
}

TEST_F(Kernel, RootsHoldForEveryErrorThatACardMayMake)
{
    for (const auto& [trials, least] :
         {std::pair{try_whole_roots(), 2L << 20}, {try_newton_roots(), 2L << 24}}) {
        EXPECT_GT(trials.tried, least);
        EXPECT_EQ(trials.wrong, 0);
    }
}

TEST_F(Kernel, ReducesOverEveryThreadOfABlock)
{
    constexpr uint64_t threads = reduction_threads;
    const std::vector<uint64_t> results =
        run("try_reductions", 3, ReductionParams{}, &ReductionParams::results, 6 * threads);
    for (uint64_t thread = 0; thread < 3 * threads; thread++) {
        uint64_t sum = 0;
        uint64_t maximum = 0;
        for (uint64_t other = thread / threads * threads; other < (thread / threads + 1) * threads; other++) {
            sum += other * other * 0x1234567 % 0x9876543210;
            maximum = std::max(maximum, other * other * 0x1234567 % 0x9876543210);
        }
        ASSERT_EQ(std::pair(results[2 * thread], results[2 * thread + 1]), std::pair(sum, maximum)) << thread;
    }
}

TEST_F(Kernel, GradientsAreRightInStripsOfEveryHeight)
{
    for (const auto& height : cudavf::tuning::strip_heights) {
        const LaunchHook hook(gpu(), [&](const Launch& launch) {
            if (launch.kernel == "collect")
                return launch.proceed();
            auto& params = *static_cast<cudavf::GradientParams*>(launch.arguments[0]);
            params.output.set_strip_height(height.rows);
            launch.proceed_with(params.output.strips.blocks.block_count);
        });
        for (const AVPixelFormat format :
             {nv12, p010, AV_PIX_FMT_YUVA420P, AV_PIX_FMT_YUV444P16, AV_PIX_FMT_0RGB32}) {
            for (const Gradient& g :
                 {Gradient{}, Gradient{.scale = 0.3F}, Gradient{.border = "crop"},
                  Gradient{.output = "overlay", .threshold = 99}, Gradient{.gray = true, .stats = true}}) {
                const Image image = make_test_pattern(format, {75, 19 + static_cast<int>(random() % 6)});
                SCOPED_TRACE(testing::Message()
                             << height.rows << " rows, " << image.descriptor().name << " " << g.filter());
                const Image out = apply_filters(g.filter(), upload(image));
                EXPECT_EQ(difference(out, g.expected(image)), "");
                if (g.stats) {
                    EXPECT_NEAR(std::stod(metadata(*out.frame(), "lavfi.sobel.mean")) / g.scores(image).mean,
                                1, 1e-5);
                }
            }
        }
    }
}

} // namespace

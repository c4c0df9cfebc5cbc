// SPDX-License-Identifier: LGPL-2.1-or-later
// Fails each driver call in turn, then each allocation. The mock driver ends the process on a leak of its own
// objects, and AddressSanitizer on one of memory.
#include "fixture.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <atomic>

namespace {

// Allocations that may still succeed before one fails; negative for all.
std::atomic<long> allocations_left = -1;

bool allocation_fails()
{
    return allocations_left >= 0 && allocations_left-- == 0;
}

} // namespace

// The linker sends FFmpeg's two allocating calls here.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
int __real_posix_memalign(void** memory, size_t alignment, size_t bytes);
void* __real_realloc(void* memory, size_t bytes);

int __wrap_posix_memalign(void** memory, size_t alignment, size_t bytes)
{
    return allocation_fails() ? ENOMEM : __real_posix_memalign(memory, alignment, bytes);
}

void* __wrap_realloc(void* memory, size_t bytes)
{
    return allocation_fails() ? nullptr : __real_realloc(memory, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier)

namespace {

struct Job {
    const char* chain;
    Size size;
    size_t frame_count = 2; // every later frame makes the calls of the second
};

// Between them these make every driver call that the filters have.
const Job jobs[] = {
    {"hwupload_cuda,sobel_cuda,crop_cuda=40:20,pad_cuda=64:48,hwdownload,format=nv12", {48, 32}},
    {"hwupload_cuda,sobel_cuda=stats=1:quantum=10000000,pad_cuda=40:8:fit=contain:fill=blur:sigma=4,"
     "hwdownload,"
     "format=nv12",
     {16, 16}},
    {"hwupload_cuda,crop=14:12,convert_cuda=yuv444p,pad_cuda=20:36:fit=contain:fill=mirror:transpose=clock:"
     "format=rgb24,hwdownload,format=rgb24",
     {16, 16}},
    {"hwupload_cuda,siti_cuda,canny_cuda=sigma=1,hwdownload,format=nv12", {16, 16}},
    {"hwupload_cuda,pad_cuda=16:48:0:16,cropdetect_cuda,pad_cuda=16:16:fit=cover:autocrop=1,hwdownload,"
     "format=nv12",
     {16, 16}},
    {"hwupload_cuda,split=3[a][b][c];[b]convert_cuda=rgba,fade_cuda=out:alpha=1[d];[a][d]overlay_cuda=2:2[e];"
     "[e][c]hstack_cuda=height=8,hwdownload,format=nv12",
     {16, 16}},
    {"hwupload_cuda,hwdownload,format=nv12", {800, 450}, 3},
};

std::string copy_pixels(const AVFrame& frame)
{
    const auto format = static_cast<AVPixelFormat>(frame.format);
    std::string bytes(av_image_get_buffer_size(format, frame.width, frame.height, 1), 0);
    require_success(av_image_copy_to_buffer(reinterpret_cast<uint8_t*>(bytes.data()),
                                            static_cast<int>(bytes.size()), frame.data, frame.linesize,
                                            format, frame.width, frame.height, 1));
    return bytes;
}

class Fault : public OnGpu {
protected:
    struct Outcome {
        int error = 0;
        std::vector<Frame> frames;
    };

    static Outcome
    run(const Job& job, const std::vector<Image>& inputs, const std::function<void()>& after_parsing = [] {})
    {
        Outcome outcome;
        Graph graph;
        outcome.error = graph.parse(job.chain, *inputs[0].frame(), 2);
        after_parsing();
        if (outcome.error >= 0)
            outcome.error = graph.configure();
        for (size_t i = 0; i < inputs.size() && outcome.error >= 0; i++) {
            Frame out;
            inputs[i].frame()->pts = static_cast<int64_t>(i);
            outcome.error = graph.try_filter(inputs[i].frame(), out);
            if (outcome.error >= 0)
                outcome.frames.push_back(out);
        }
        return outcome;
    }

    // `arm` sets the nth failure; `disarm` says whether it came, and checks how it was reported.
    void sweep(const std::function<void(long)>& arm, const std::function<bool(int error)>& disarm)
    {
        for (const Job& job : jobs) {
            std::vector<Image> inputs;
            while (inputs.size() < job.frame_count)
                inputs.push_back(make_test_pattern(nv12, job.size));
            std::vector<std::string> expected;
            for (const Frame& frame : run(job, inputs).frames)
                expected.push_back(copy_pixels(*frame));
            ASSERT_EQ(expected.size(), inputs.size());
            const long contexts = get_mock_driver()->live_contexts();

            long nth = 0;
            for (bool struck = true; struck && !HasFailure(); nth++) {
                SCOPED_TRACE(std::string(job.chain) + ", failure " + std::to_string(nth));
                // FFmpeg's parser drops an option in silence when it runs out of memory.
                Outcome outcome = run(job, inputs, [&] { arm(nth); });
                for (size_t i = 0; i < outcome.frames.size(); i++)
                    EXPECT_TRUE(copy_pixels(*outcome.frames[i]) == expected[i]) << "frame " << i;
                outcome.frames.clear();
                struck = disarm(outcome.error);
                EXPECT_EQ(get_mock_driver()->pushed_contexts(), 0);
                EXPECT_EQ(get_mock_driver()->live_contexts(), contexts);
            }
            EXPECT_GT(nth, 30);
        }
    }
};

TEST_F(Fault, OfEachDriverCall)
{
    NEEDS_MOCK_DRIVER();
    sweep([](long nth) { get_mock_driver()->fail_call(nullptr, nth, CUDA_ERROR_UNKNOWN); },
          [](int error) {
              const char* struck = get_mock_driver()->stop_failing();
              const std::string errors = take_errors();
              const std::string function = struck ? std::string(struck, std::strcspn(struck, "_")) : "";
              // These two may fail harmlessly: there is a slower way round each.
              const bool has_way_round = function == "cuMemHostAlloc" || function == "cuPointerGetAttributes";
              if (error < 0 || (struck && !has_way_round)) {
                  EXPECT_THAT(errors, testing::AllOf(HasSubstr(function), HasSubstr("CUDA_ERROR_UNKNOWN")));
              }
              return struck != nullptr;
          });
}

TEST_F(Fault, OfEachAllocation)
{
    NEEDS_MOCK_DRIVER();
    sweep([](long nth) { allocations_left = nth; },
          [](int error) {
              const bool struck = allocations_left.exchange(-1) < 0;
              const std::string errors = take_errors();
              EXPECT_TRUE(error >= 0 || (struck && (error == AVERROR(ENOMEM) || !errors.empty()))) << error;
              return struck;
          });
}

TEST_F(Fault, LeavesNothingInTheScoresOfTheNextFrame)
{
    NEEDS_MOCK_DRIVER();
    const Frame in = upload(make_test_pattern(nv12, {16, 16}));
    Graph graph("sobel_cuda=stats=1", in);
    const std::string mean = metadata(*graph.filter(in), "lavfi.sobel.mean");
    get_mock_driver()->fail_call("cuLaunchKernel", 1, CUDA_ERROR_UNKNOWN); // the one that collects them
    Frame out;
    EXPECT_LT(graph.try_filter(in, out), 0);
    EXPECT_THAT(take_errors(), HasSubstr("cuLaunchKernel"));
    EXPECT_TRUE(get_mock_driver()->stop_failing());
    EXPECT_EQ(metadata(*graph.filter(in), "lavfi.sobel.mean"), mean);
}

TEST_F(Fault, OfADriverTooOldOrACardTooFull)
{
    NEEDS_MOCK_DRIVER();
    const Frame in = upload(make_test_pattern(nv12, {16, 16}));
    for (const auto& [function, code, cause] : {std::tuple{"cuModuleLoadData", 222, "update the driver"},
                                                {"cuMemAlloc", 2, "CUDA_ERROR_OUT_OF_MEMORY"}}) {
        Graph graph("sobel_cuda", in);
        get_mock_driver()->fail_call(function, 0, code);
        Frame out;
        EXPECT_LT(graph.try_filter(in, out), 0);
        EXPECT_THAT(take_errors(), HasSubstr(cause));
        EXPECT_TRUE(get_mock_driver()->stop_failing());
    }
}

} // namespace

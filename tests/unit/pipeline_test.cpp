// SPDX-License-Identifier: LGPL-2.1-or-later
// async_depth, as a program that embeds libavfilter sees it.
#include "fixture.h"
#include "tests/support/launch_hook.h"

extern "C" {
#include <libavfilter/buffersink.h>
}

namespace {

class Pipeline : public OnGpu {
protected:
    // Sends a frame with the next timestamp, and returns the error of doing so or of receiving.
    int send_frame(Graph& graph, const Frame& in)
    {
        in->pts = sent_count_++;
        Frame out;
        const int result = graph.try_filter(in, out);
        if (result >= 0)
            received.push_back(out);
        return result >= 0 ? receive_frames(graph) : result;
    }

    int receive_frames(Graph& graph)
    {
        for (;;) {
            const Frame out = adopt_pointer(av_frame_alloc());
            if (const int result = av_buffersink_get_frame(graph.sink(), out.get()); result < 0)
                return result;
            EXPECT_EQ(out->pts, std::ssize(received));
            received.push_back(out);
        }
    }

    std::vector<Frame> received;

private:
    int sent_count_ = 0;
};

TEST_F(Pipeline, HoldsNoFrameByDefault)
{
    const Frame in = upload(make_test_pattern(nv12, {32, 32}));
    Graph graph("siti_cuda,sobel_cuda=stats=1,cropdetect_cuda,pad_cuda=fit=contain:autocrop=1,hwdownload",
                in);
    for (size_t count = 1; count < 30; count++) {
        EXPECT_EQ(send_frame(graph, in), AVERROR(EAGAIN));
        EXPECT_EQ(received.size(), count);
    }
}

TEST_F(Pipeline, HoldsFewerFramesThanItsDepthUntilItIsDrained)
{
    const Frame in = upload(make_test_pattern(nv12, {32, 32}));
    Graph graph("siti_cuda=async_depth=4", in);
    for (size_t count = 1; count <= 10; count++) {
        EXPECT_EQ(send_frame(graph, in), AVERROR(EAGAIN));
        EXPECT_THAT(count - received.size(), testing::AllOf(testing::Gt(0U), testing::Lt(4U)));
    }
    EXPECT_EQ(graph.command("drain", ""), 1);
    receive_frames(graph);
    EXPECT_EQ(received.size(), 10U);
    EXPECT_EQ(graph.command("drain", ""), 0);
}

TEST_F(Pipeline, ReportsWhetherItMayHoldFrames)
{
    const Frame in = upload(make_test_pattern(nv12, {32, 32}));
    for (const char* chain : {"siti_cuda", "sobel_cuda=stats=1", "sobel_cuda=async_depth=2", "hwdownload",
                              "pad_cuda=fit=contain:autocrop=1"})
        EXPECT_EQ(Graph(chain, in).command("pipeline", ""), 1) << chain;
    for (const char* chain : {"siti_cuda=async_depth=1", "sobel_cuda", "pad_cuda"})
        EXPECT_EQ(Graph(chain, in).command("pipeline", ""), 0) << chain;
}

TEST_F(Pipeline, CollectsTheResultsOfEarlyFramesTogether)
{
    int collect_count = 0;
    const LaunchHook hook(gpu(), [&](const Launch& launch) {
        collect_count += launch.kernel == "collect";
        launch.proceed();
    });
    const Frame in = upload(make_test_pattern(nv12, {32, 32}));
    Graph graph("setpts=N*10/TB,sobel_cuda=stats=1", in);
    require_success(graph.command("pipeline", ""));
    constexpr int frame_count = 400;
    for (int i = 0; i < frame_count; i++) {
        Frame out;
        graph.try_filter(in, out);
    }
    EXPECT_LT(collect_count, frame_count);
}

TEST_F(Pipeline, DrainsBeforeACommand)
{
    const Frame in = upload(make_test_pattern(nv12, {32, 32}));
    Graph graph("sobel_cuda=stats=1:async_depth=8", in);
    send_frame(graph, in);
    require_success(graph.command("threshold", "10"));
    send_frame(graph, in);
    require_success(graph.command("drain", ""));
    receive_frames(graph);
    ASSERT_EQ(received.size(), 2U);
    EXPECT_EQ(av_dict_count(received[0]->metadata), 3);
    EXPECT_EQ(av_dict_count(received[1]->metadata), 4);
}

TEST_F(Pipeline, GivesTheEarlierFramesBeforeAnError)
{
    const Frame in = upload(make_test_pattern(nv12, {32, 32}));
    Graph graph("siti_cuda=async_depth=8", in);
    for (int i = 0; i < 3; i++)
        send_frame(graph, in);
    in->crop_left = 31;
    EXPECT_EQ(send_frame(graph, in), AVERROR(EINVAL));
    EXPECT_EQ(received.size(), 3U);
    EXPECT_THAT(take_errors(), HasSubstr("at least 3x3"));
}

} // namespace

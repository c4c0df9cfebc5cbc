// SPDX-License-Identifier: LGPL-2.1-or-later
// canny_cuda against a plain Canny. tests/cli/test_opencv.py holds it to OpenCV's.
#include "random_test.h"
#include "tests/support/reference_metrics.h"

namespace {

class Edges : public RandomTrials {
protected:
    static long count(const Canny& canny, const Image& image)
    {
        return std::ranges::count(canny.edges(image), true);
    }

    static void expect_edges(const Canny& canny, const Image& image)
    {
        EXPECT_EQ(difference(apply_filters(canny.filter(), upload(image)), canny.expected(image)), "");
    }
};

TEST_F(Edges, AreRightInEveryFormatSizeAndMode)
{
    repeat([&](const Image& image, const Frame& in) {
        const auto threshold = [&] { return pick({0, between(0, 40), between(0, 1500)}) / 2.0; };
        Canny canny{threshold(), threshold(), pick({"l1", "l2"}), pick({"edges", "edges", "overlay"}),
                    draw_one_in(4)};
        if (canny.output == "edges" && draw_one_in(3))
            in->color_range = image.frame()->color_range = AVCOL_RANGE_JPEG;
        SCOPED_TRACE(canny.filter());
        Graph graph(canny.filter(), in);
        expect_picture(graph, in, image.size(), canny.expected(image));

        canny.low = threshold();
        require_success(graph.command("low", std::to_string(canny.low)));
        expect_picture(graph, in, image.size(), canny.expected(image));
    });
}

TEST_F(Edges, AreFollowedThroughASpiral)
{
    for (const Size size : {Size{500, 301}, {1920, 1080}}) {
        const Image image = make_spiral(nv12, size);
        const Canny canny{20, 90};
        EXPECT_LT(count({90, 90}, image), 30);
        EXPECT_GT(count(canny, image), size.width * size.height / 7);
        expect_edges(canny, image);
    }
}

// These sizes take the longer strips.
TEST_F(Edges, AreRightInLargePicturesOfNoise)
{
    for (const auto& [format, size] : {std::pair{p010, Size{1002, 755}}, {AV_PIX_FMT_BGR0, {1283, 1175}}}) {
        const Image image(format, size);
        image.fill(
            [&](int, int, int) { return between(0, image.peak()) << image.descriptor().comp[0].shift; });
        expect_edges({0, 1300}, image);
    }
}

TEST_F(Edges, AreTheSameAtEveryDepth)
{
    const Frame in = upload(Image::scene(nv12, {200, 120}));
    for (const std::string canny : {"canny_cuda=20.3:61.7", "canny_cuda=20.3:61.7:l2"}) {
        const Image expected = apply_filters(canny, in);
        for (const char* format : {"convert_cuda=p010le,", "convert_cuda=yuv444p16le,"})
            EXPECT_GT(compute_psnr(apply_filters(format + canny + ",convert_cuda=nv12", in), expected, 0),
                      99);
    }
}

// A sample that rounds the other way can move an edge by a pixel.
TEST_F(Edges, AreThoseOfGblursOutput)
{
    for (const AVPixelFormat format : {yuv420p, AV_PIX_FMT_YUV444P16, AV_PIX_FMT_BGR0}) {
        for (const std::string sigma : {"0.3", "1.4", "5", "20", "60"}) {
            const Image image = make_test_pattern(format, {between(150, 250), between(90, 130)});
            const std::string to_format = std::string(",format=") + image.descriptor().name;
            const Image expected =
                apply_filters("gblur=" + sigma + to_format + ",hwupload_cuda,canny_cuda=1:3", image.frame());
            const Frame in =
                gpu().upload(image, gpu().pool(format, image.size()), {between(0, 17), between(0, 17)});
            const Image actual = apply_filters("canny_cuda=1:3:sigma=" + sigma, in);
            int edge_count = 0, mismatch_count = 0;
            for (int y = 0; y < image.size().height; y++) {
                for (int x = 0; x < image.size().width; x++) {
                    edge_count += expected.at(0, x, y) > image.peak() / 2;
                    mismatch_count += expected.at(0, x, y) != actual.at(0, x, y);
                }
            }
            EXPECT_GT(edge_count, 100);
            EXPECT_LE(mismatch_count, edge_count / 25) << to_format << ", sigma " << sigma;
        }
    }
}

TEST_F(Edges, TakeThreeLaunchesAndNeitherWaitNorAllocate)
{
    NEEDS_MOCK_DRIVER();
    const Frame frames[] = {upload(make_spiral(nv12, {200, 120})),
                            upload(make_test_pattern(nv12, {200, 120}))};
    Graph graph("canny_cuda=20:90", frames[0]);
    graph.filter(frames[0]);
    const auto calls = [] {
        std::vector<long> counts;
        for (const char* name : {"cuLaunchKernel", "cuMemAlloc", "cuStreamSynchronize", "cuEventSynchronize"})
            counts.push_back(get_mock_driver()->count_calls(name));
        return counts;
    };
    for (const Frame& in : frames) {
        std::vector<long> expected = calls();
        expected[0] += 3;
        graph.filter(in);
        EXPECT_EQ(calls(), expected);
    }
}

TEST_F(Edges, FollowTheTimelineAndAChangeOfSize)
{
    const Image small = make_test_pattern(nv12, {40, 30}), large = make_test_pattern(nv12, {130, 50});
    const Frame first = upload(small);
    Graph graph("canny_cuda=enable=n", first);
    EXPECT_EQ(graph.filter(first)->data[0], first->data[0]);
    for (const Image& image : {small, large, small})
        EXPECT_EQ(difference(download(graph.filter(upload(image))), Canny{}.expected(image)), "");
}

} // namespace

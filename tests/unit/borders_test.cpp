// SPDX-License-Identifier: LGPL-2.1-or-later
// cropdetect_cuda and autocrop on made-up frames. tests/cli holds them to cropdetect and to real
// footage.
#include "random_test.h"
#include "tests/support/launch_hook.h"

namespace {

struct Box {
    int x, y, width, height;

    bool holds(int column, int row) const
    {
        return column >= x && column < x + width && row >= y && row < y + height;
    }
    std::string text() const { return testing::PrintToString(std::tuple{x, y, width, height}); }
};

class Borders : public RandomTrials {
protected:
    static constexpr Size size{160, 120};
    static constexpr Box all{0, 0, 160, 120}, letterbox{0, 22, 160, 76};

    static int figure(const Frame& frame, const std::string& key)
    {
        return std::stoi(metadata(*frame, ("lavfi.cropdetect." + key).c_str()));
    }

    static std::string box_of(const Frame& out)
    {
        return Box{figure(out, "x"), figure(out, "y"), figure(out, "w"), figure(out, "h")}.text();
    }

    // Bright noise in the box, and black round it.
    Image boxed(const Box& box, AVPixelFormat format = nv12, Size frame = size)
    {
        Image image(format, frame);
        image.fill([&](int c, int x, int y) {
            const int level = c > 0 && !image.is_rgb() ? 128 : box.holds(x, y) ? between(100, 200) : 16;
            return level << (image.depth() - 8 + image.descriptor().comp[c].shift);
        });
        return image;
    }

    // How many times the frame goes in before the box is that.
    static int frames_until(const Box& box, Graph& graph, const Frame& in)
    {
        int count = 1;
        while (box_of(graph.filter(in)) != box.text() && count < 200)
            count++;
        return count;
    }
};

TEST_F(Borders, TheMeanOfEveryLineIsRightInEveryFormat)
{
    repeat([&](const Image& image, const Frame& in) {
        const int channels = image.is_rgb() ? 3 : 1, limit = between(image.peak() / 4, image.peak() * 2 / 3);
        const auto is_bright = [&](const Box& line) {
            long sum = 0;
            for (int i = 0; i < line.width * line.height * channels; i++)
                sum += image.at(i % channels, line.x + i / channels % line.width,
                                line.y + i / channels / line.width);
            return sum / (line.width * line.height * channels) > limit;
        };
        int left = 0, top = 0, right = image.size().width - 1, bottom = image.size().height - 1;
        const Size frame = image.size();
        while (left < frame.width - 1 && !is_bright({left, 0, 1, frame.height}))
            left++;
        while (top < frame.height - 1 && !is_bright({0, top, frame.width, 1}))
            top++;
        while (right > 0 && !is_bright({right, 0, 1, frame.height}))
            right--;
        while (bottom > 0 && !is_bright({0, bottom, frame.width, 1}))
            bottom--;

        const Frame out = Graph("cropdetect_cuda=skip=0:limit=" + std::to_string(limit), in).filter(in);
        EXPECT_EQ(out->data[0], in->data[0]);
        EXPECT_EQ(std::pair(figure(out, "x1"), figure(out, "y1")), std::pair(left, top));
        // As in cropdetect, a single bright line has no far side.
        EXPECT_EQ(std::pair(figure(out, "x2"), figure(out, "y2")),
                  std::pair(right > left ? right : 0, bottom > top ? bottom : 0));
    });
}

TEST_F(Borders, AreFoundInEveryFormatAndAtEveryPlace)
{
    for (const AVPixelFormat format : gpu().formats()) {
        const Size frame{between(300, 600), between(220, 260)};
        const int left = between(20, 30), top = between(8, 20);
        const Box box{left, top, frame.width - left - between(20, 30), frame.height - top - between(8, 20)};
        const Frame in = upload(boxed(box, format, frame)),
                    out = Graph("cropdetect_cuda=mode=bars", in).filter(in);
        const int x = figure(out, "x1"), y = figure(out, "y1");
        EXPECT_EQ((Box{x, y, figure(out, "x2") + 1 - x, figure(out, "y2") + 1 - y}.text()), box.text())
            << av_get_pix_fmt_name(format);
    }
}

TEST_F(Borders, TheRoundedBoxHoldsThePictureInAnySize)
{
    repeat([&](const Image& image, const Frame& in) {
        const Frame out =
            Graph("cropdetect_cuda=mode=bars:round=" + std::to_string(pick({2, 5, 16})), in).filter(in);
        const Box box{figure(out, "x"), figure(out, "y"), figure(out, "w"), figure(out, "h")};
        EXPECT_TRUE(box.holds(figure(out, "x1"), figure(out, "y1")) &&
                    box.holds(figure(out, "x2"), figure(out, "y2")));
        EXPECT_TRUE(box.x >= 0 && box.y >= 0 && box.x + box.width <= image.size().width &&
                    box.y + box.height <= image.size().height);
    });
}

TEST_F(Borders, RoundingGrowsTheBox)
{
    const Frame in = upload(boxed(letterbox));
    EXPECT_EQ(box_of(Graph("cropdetect_cuda=mode=bars:round=16", in).filter(in)),
              (Box{0, 20, 160, 80}.text()));
    EXPECT_EQ(box_of(Graph("cropdetect_cuda=round=16:skip=0", in).filter(in)), (Box{0, 28, 160, 64}.text()));
}

TEST_F(Borders, OpenAtOnceAndCloseEverMoreSlowly)
{
    const Frame blank = upload(boxed({})), narrow = upload(boxed(letterbox)), full = upload(boxed(all));
    Graph graph("cropdetect_cuda=mode=bars", blank);
    EXPECT_EQ(frames_until(all, graph, blank), 1);
    EXPECT_EQ(frames_until(letterbox, graph, narrow), 1);
    EXPECT_EQ(frames_until(letterbox, graph, blank), 1);
    for (const int frames : {20, 40, 80}) {
        EXPECT_EQ(frames_until(all, graph, full), 1);
        EXPECT_EQ(frames_until(letterbox, graph, narrow), frames);
    }
    const Box small{0, 10, 80, 40};
    EXPECT_EQ(frames_until(small, graph, upload(boxed(small, nv12, {80, 60}))), 1);
}

TEST_F(Borders, APictureThatFadesToBlackIsNoTwinOfTheBarAcross)
{
    const Image image(nv12, size);
    image.fill([](int c, int, int y) { return c > 0 ? 128 : y < 114 ? std::max(y, 16) : 16; });
    const Frame in = upload(image);
    EXPECT_EQ(box_of(Graph("cropdetect_cuda=mode=bars", in).filter(in)), (Box{0, 0, 160, 114}.text()));
}

TEST_F(Borders, AreFoundRoundAPictureThatIsFlatAndDarkItself)
{
    const Image image(nv12, size);
    image.fill([](int c, int x, int y) { return c > 0 ? 128 : letterbox.holds(x, y) ? 30 : 16; });
    const Frame in = upload(image);
    EXPECT_EQ(box_of(Graph("cropdetect_cuda=mode=bars", in).filter(in)), letterbox.text());
}

TEST_F(Borders, ThatAreColoredAreKeptInEveryFormat)
{
    for (const AVPixelFormat format : gpu().formats()) {
        const Frame in = Graph("pad_cuda=160:120:0:22:navy", upload(boxed(all, format, {160, 76})))
                             .filter(upload(boxed(all, format, {160, 76})));
        EXPECT_EQ(box_of(Graph("cropdetect_cuda=mode=bars", in).filter(in)), all.text())
            << av_get_pix_fmt_name(format);
    }
}

TEST_F(Borders, ABlockOfLettersIsNoWindow)
{
    const Image image(nv12, size);
    image.fill([](int c, int x, int y) {
        return c > 0 ? 128 : Box{30, 20, 100, 80}.holds(x, y) && x % 10 < 8 && y % 20 < 16 ? 235 : 16;
    });
    const Frame in = upload(image);
    EXPECT_EQ(box_of(Graph("cropdetect_cuda=mode=bars", in).filter(in)), all.text());
}

TEST_F(Borders, ANewLimitStartsAnew)
{
    const Frame in = upload(boxed(letterbox));
    Graph graph("cropdetect_cuda=10:2:0:0", in);
    EXPECT_EQ(box_of(graph.filter(in)), all.text());
    EXPECT_GE(graph.command("limit", "24"), 0);
    EXPECT_EQ(box_of(graph.filter(in)), letterbox.text());
    EXPECT_GE(graph.command("limit", "24"), 0);
    EXPECT_EQ(box_of(graph.filter(upload(boxed({})))), letterbox.text());
}

TEST_F(Borders, AutocropKeepsRowsInTheirField)
{
    const Image image = boxed(letterbox);
    const Frame in = upload(image);
    in->flags |= AV_FRAME_FLAG_INTERLACED;
    EXPECT_EQ(difference(apply_filters("pad_cuda=160:80:fit=contain:autocrop=1", in),
                         Pad{{160, 80}, 0, -20}.expected(image)),
              "");
}

TEST_F(Borders, AutocropFollowsTheBoxOnTheFrameWhereItMoves)
{
    const Image narrow = boxed(letterbox), wider = boxed({0, 10, 160, 100}), full = boxed(all);
    Graph graph("pad_cuda=160:120:fit=contain:color=red:autocrop=1", upload(narrow));
    for (const auto& [image, rows] :
         {std::pair{narrow, 76}, {narrow, 76}, {wider, 100}, {full, 120}, {full, 120}}) {
        const Frame in = upload(image);
        const Image by_hand =
            apply_filters("crop_cuda=160:" + std::to_string(rows) + ",pad_cuda=160:120:-1:-1:red", in);
        EXPECT_EQ(difference(download(graph.filter(in)), Pad{size}.expected(by_hand)), "") << rows;
    }
}

// Each wait and each copy costs a time slice on a GPU that processes share.
TEST_F(Borders, AutocropWaitsOnceForASteadyFrame)
{
    NEEDS_MOCK_DRIVER();
    const auto queries = [] { return get_mock_driver()->count_calls("cuEventQuery"); };
    std::vector<std::pair<std::string, long>> launches;
    const LaunchHook hook(gpu(), [&](const Launch& launch) {
        launches.emplace_back(launch.kernel, queries());
        launch.proceed();
    });
    const Frame in = upload(boxed({20, 20, 120, 80}));
    Graph graph("pad_cuda=160:80:fit=contain:autocrop=1", in);
    graph.filter(in);
    EXPECT_EQ(std::ranges::count(launches, "collect", [](const auto& launch) { return launch.first; }), 2);

    launches.clear();
    const long before = queries(), copies = get_mock_driver()->count_calls("cuMemcpyDtoHAsync");
    graph.filter(in);
    EXPECT_EQ(launches,
              (decltype(launches){{"lines_level_1", before}, {"collect", before}, {"pad", queries()}}));
    EXPECT_GT(queries(), before);
    EXPECT_EQ(get_mock_driver()->count_calls("cuMemcpyDtoHAsync"), copies);
}

TEST_F(Borders, AutocropNeedsAFit)
{
    EXPECT_THAT(get_rejection_message("pad_cuda=autocrop=1", upload(boxed(all))), HasSubstr("fit=contain"));
}

} // namespace

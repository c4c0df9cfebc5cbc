// SPDX-License-Identifier: LGPL-2.1-or-later
// pad_cuda=transpose, and what turns with the picture. Property.Rotate has the samples.
#include "fixture.h"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavutil/display.h>
}

namespace {

class Rotate : public OnGpu {
protected:
    static void set_matrix(AVFrame& frame, double clockwise, bool mirrored = false)
    {
        av_frame_remove_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
        auto* matrix =
            reinterpret_cast<int32_t*>(av_frame_new_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX, 36)->data);
        av_display_rotation_set(matrix, clockwise);
        av_display_matrix_flip(matrix, mirrored, 0);
    }
};

TEST_F(Rotate, MovesTilesOfALargePicture)
{
    for (const AVPixelFormat format : {nv12, p010, AV_PIX_FMT_0RGB32}) {
        const Image image = make_test_pattern(format, {402, 294});
        EXPECT_EQ(difference(apply_filters("pad_cuda=transpose=clock", upload(image)),
                             rotate_image(image, "clock")),
                  "");
    }
}

TEST_F(Rotate, FollowsAndRemovesTheDisplayMatrix)
{
    const Image image = make_test_pattern(nv12, {48, 32});
    const Frame in = upload(image);
    for (const auto& [degrees, mirrored, direction] : {std::tuple{90, false, "clock"},
                                                       {-90, false, "cclock"},
                                                       {180, false, "reversal"},
                                                       {0, true, "hflip"},
                                                       {180, true, "vflip"},
                                                       {90, true, "cclock_flip"},
                                                       {-90, true, "clock_flip"}}) {
        set_matrix(*in, degrees, mirrored);
        const Image out = apply_filters("pad_cuda=transpose=auto", in);
        ASSERT_EQ(out.size(), (swaps_axes(direction) ? Size{32, 48} : Size{48, 32})) << direction;
        EXPECT_EQ(difference(out, rotate_image(image, direction)), "") << direction;
        EXPECT_FALSE(av_frame_get_side_data(out.frame().get(), AV_FRAME_DATA_DISPLAYMATRIX));
    }
    EXPECT_EQ(apply_filters("pad_cuda=32:60:transpose=auto", in).size(),
              (Size{32, 60})); // it fits only when turned

    set_matrix(*in, 30);
    Frame out;
    EXPECT_EQ(Graph("pad_cuda=transpose=auto", in).try_filter(in, out), AVERROR(EINVAL));
    EXPECT_THAT(take_errors(), HasSubstr("30 degrees"));
}

TEST_F(Rotate, TakesTheAspectRatioAndSitingAlong)
{
    const Frame in = upload(make_test_pattern(nv12, {48, 32}));
    in->sample_aspect_ratio = {8, 9};
    in->chroma_location = AVCHROMA_LOC_LEFT;
    for (const auto& [direction, siting] : {std::pair{"clock", AVCHROMA_LOC_TOP},
                                            {"cclock", AVCHROMA_LOC_BOTTOM},
                                            {"vflip", AVCHROMA_LOC_LEFT},
                                            {"hflip", AVCHROMA_LOC_CENTER}}) {
        Graph graph(std::string("pad_cuda=transpose=") + direction, in);
        const Frame out = graph.filter(in);
        const AVRational sar = swaps_axes(direction) ? AVRational{9, 8} : AVRational{8, 9};
        EXPECT_EQ(av_cmp_q(out->sample_aspect_ratio, sar), 0) << direction;
        EXPECT_EQ(av_cmp_q(av_buffersink_get_sample_aspect_ratio(graph.sink()), sar), 0) << direction;
        EXPECT_EQ(out->chroma_location, siting) << direction;
    }
}

TEST_F(Rotate, ComesAfterTheCropFieldsAndBeforeTheFit)
{
    const Frame in = upload(Image::scene(nv12, {96, 64}));
    in->crop_left = 10;
    in->crop_bottom = 6;
    const std::string fit = "pad_cuda=80:60:fit=contain:fill=blur";
    const Image in_steps = apply_filters("pad_cuda=eval=frame:transpose=cclock," + fit, in);
    EXPECT_EQ(difference(apply_filters(fit + ":transpose=cclock", in), Pad{{80, 60}}.expected(in_steps)), "");
}

// Luma is exact. Chroma is a ramp, which tells where each sample was taken.
TEST_F(Rotate, ResamplesTheChromaOf422)
{
    if (!std::ranges::count(gpu().formats(), AV_PIX_FMT_NV16))
        GTEST_SKIP() << "FFmpeg 7.1 has no 4:2:2 CUDA frames";
    const Image image(AV_PIX_FMT_NV16, {40, 30});
    image.fill([](int c, int x, int y) { return c == 0 ? x * y % 251 : c == 1 ? 4 * x + 1 : 4 * y; });
    const Image out = apply_filters("pad_cuda=transpose=cclock_flip", upload(image));
    ASSERT_EQ(out.format(), AV_PIX_FMT_NV16);
    EXPECT_EQ(difference(out, [&](int c, int x, int y) { return c ? out.at(c, x, y) : image.at(0, y, x); }),
              "");
    EXPECT_EQ(out.at(1, 7, 20), 2 * 20);
    EXPECT_EQ(out.at(2, 7, 20), 4 * 14.5);
}

} // namespace

// SPDX-License-Identifier: LGPL-2.1-or-later
// Scaling and blurring, against swscale and gblur. tests/cli/test_footage.py does the same on real
// footage.
#include "fixture.h"

#include <cmath>
#include <numbers>

namespace {

class Fit : public OnGpu {
protected:
    static std::string arguments(Size size)
    {
        return "=" + std::to_string(size.width) + ":" + std::to_string(size.height);
    }

    static Image by_swscale(const Image& image, Size size)
    {
        return apply_filters("scale" + arguments(size) +
                                 ":flags=bicubic+accurate_rnd+full_chroma_int+full_chroma_inp",
                             image.frame());
    }

    // `cover` is the size at which the image covers the canvas.
    static void expect_blurred_bar(const Image& image, const std::string& fit, const std::string& cover,
                                   const std::string& sigma, const std::string& bar)
    {
        const Image actual = apply_filters("pad_cuda=288:160:-1:-1:fit=" + fit + ":fill=blur:sigma=" + sigma +
                                               ",crop_cuda=" + bar,
                                           upload(image));
        const Image expected = apply_filters(
            "scale=" + cover + ":flags=bicubic,crop=288:160,gblur=" + sigma + ",crop=" + bar, image.frame());
        for (int c = 0; c < 3; c++)
            EXPECT_GT(compute_psnr(actual, expected, c), 35)
                << "sigma " << sigma << ", bar " << bar << ", component " << c;
    }

    // Where the white picture lies on the black canvas.
    static std::vector<int> placement(const std::string& filter, Size size, AVRational sar = {1, 1})
    {
        const Image white(nv12, size);
        white.fill([](int, int, int) { return 235; });
        white.frame()->sample_aspect_ratio = sar;
        const Image out = apply_filters(filter, upload(white));
        EXPECT_EQ(av_cmp_q(out.frame()->sample_aspect_ratio, {1, 1}), 0);
        std::vector<int> bounds{INT_MAX, INT_MAX, 0, 0};
        for (int y = 0; y < out.size().height; y++)
            for (int x = 0; x < out.size().width; x++)
                if (out.at(0, x, y) == 235)
                    bounds = {std::min(bounds[0], x), std::min(bounds[1], y), std::max(bounds[2], x + 1),
                              std::max(bounds[3], y + 1)};
        return bounds;
    }
};

TEST_F(Fit, PlacesThePicture)
{
    EXPECT_EQ(placement("pad_cuda=160:90:fit=contain", {96, 40}), (std::vector{0, 12, 160, 78}));
    EXPECT_EQ(placement("pad_cuda=160:90:fit=contain", {72, 48}, {8, 9}), (std::vector{20, 0, 140, 90}));
    EXPECT_EQ(placement("pad_cuda=160:90:fit=contain", {72, 48}, {32, 27}), (std::vector{0, 0, 160, 90}));
    EXPECT_EQ(placement("pad_cuda=160:90:x=ow-iw:fit=contain", {30, 30}), (std::vector{70, 0, 160, 90}));
    EXPECT_EQ(placement("pad_cuda=160:90:y=0:fit=shrink", {30, 30}), (std::vector{64, 0, 94, 30}));
    EXPECT_EQ(placement("pad_cuda=160:90:fit=shrink", {300, 300}), (std::vector{34, 0, 124, 90}));
    EXPECT_EQ(placement("pad_cuda=160:90:fit=cover", {30, 30}), (std::vector{0, 0, 160, 90}));
}

TEST_F(Fit, DerivesNegativeLengthsAsScaleDoes)
{
    for (const Size size : {Size{192, 108}, {108, 192}, {202, 90}}) {
        const Image image = Image::scene(nv12, size);
        for (const std::string lengths : {"-2:72", "-2:50", "100:-2", "-16:70", "-2:-2"}) {
            const Size expected = apply_filters("scale=" + lengths, image.frame()).size();
            EXPECT_EQ(placement("pad_cuda=" + lengths + ":fit=contain", size),
                      (std::vector{0, 0, expected.width, expected.height}))
                << lengths;
            EXPECT_EQ(apply_filters("pad_cuda=" + lengths + ":fit=stretch", upload(image)).size(), expected)
                << lengths;
        }
    }
    EXPECT_EQ(placement("pad_cuda=-2:90:fit=contain", {72, 48}, {32, 27}), (std::vector{0, 0, 160, 90}));
}

TEST_F(Fit, CopiesExactlyWhenThereIsNothingToScale)
{
    const Image image = make_test_pattern(p010, {96, 41});
    EXPECT_EQ(difference(apply_filters("pad_cuda=96:64:fit=contain", upload(image)),
                         Pad{{96, 64}, 0, 10}.expected(image)),
              "");
    const Image even = make_test_pattern(p010, {96, 40});
    EXPECT_EQ(difference(apply_filters("pad_cuda=40:40:x=ow-iw:fit=cover", upload(even)),
                         Pad{{40, 40}, -56}.expected(even)),
              "");
    const Image blurred = apply_filters("pad_cuda=96:64:0:10:fill=blur", upload(image));
    EXPECT_EQ(difference(apply_filters("crop=96:41:0:10:exact=1", blurred.frame()),
                         Pad{image.size()}.expected(image)),
              "");
}

TEST_F(Fit, KeepsTheCanvasWhateverComesIn)
{
    Graph graph("pad_cuda=128:72:fit=contain:eval=frame", upload(make_test_pattern(nv12, {128, 72})));
    for (const Size size : {Size{128, 72}, {72, 48}, {400, 300}, {128, 72}}) {
        const Frame in = upload(Image::scene(nv12, size));
        const Image alone = apply_filters("pad_cuda=128:72:fit=contain", in);
        EXPECT_EQ(difference(download(graph.filter(in)), Pad{{128, 72}}.expected(alone)), "");
    }
}

TEST_F(Fit, ScalesAsSwscaleDoes)
{
    for (const AVPixelFormat format : gpu().formats()) {
        for (const Size size : {Size{48, 24}, {144, 72}, {272, 136}, {768, 384}}) {
            const Image image = Image::scene(format, {192, 96});
            const Image actual = apply_filters("pad_cuda" + arguments(size) + ":fit=contain", upload(image));
            const Image expected = by_swscale(image, size);
            for (int c = 0; c < image.components(); c++)
                EXPECT_GT(compute_psnr(actual, expected, c), 45)
                    << image.descriptor().name << " " << size.width << ", component " << c;
        }
    }
}

// On noise, where swscale clips the overshoot of its first pass.
TEST_F(Fit, HasSwscalesOtherCurves)
{
    const Image image = make_test_pattern(AV_PIX_FMT_YUV444P, {97, 61});
    for (const auto& [algorithm, swscale_flag, decibels] :
         {std::tuple{"nearest", "neighbor", 100}, {"bilinear", "bilinear", 48}, {"lanczos", "lanczos", 42}}) {
        for (const Size size : {Size{40, 25}, {150, 122}}) {
            const Image out = apply_filters(
                "pad_cuda" + arguments(size) + ":fit=stretch:interp_algo=" + algorithm, upload(image));
            const Image expected = apply_filters(
                "scale" + arguments(size) + ":flags=accurate_rnd+" + swscale_flag, image.frame());
            EXPECT_GT(compute_psnr(out, expected, 0), decibels) << algorithm << " " << size.width;
        }
    }
}

TEST_F(Fit, StretchesWithTheAspectRatioOfScale)
{
    const Image image = make_test_pattern(nv12, {72, 48});
    for (const AVRational sar : {AVRational{8, 9}, {0, 1}}) {
        image.frame()->sample_aspect_ratio = sar;
        const Frame actual = apply_filters("pad_cuda=51:50:fit=stretch", upload(image)).frame();
        const Frame expected = apply_filters("scale=51:50", image.frame()).frame();
        EXPECT_EQ(std::tuple(actual->width, actual->sample_aspect_ratio.num, actual->sample_aspect_ratio.den),
                  std::tuple(expected->width, expected->sample_aspect_ratio.num,
                             expected->sample_aspect_ratio.den));
    }
}

// Each field is flat, so any blending or any slip of a row shows.
TEST_F(Fit, KeepsFieldsApartAndInOrder)
{
    const Image image(nv12, {96, 48});
    image.fill([](int, int, int y) { return y % 2 ? 200 : 60; });
    const ReferenceImage fields = [](int, int, int y) { return y % 2 ? 200 : 60; };
    const Frame progressive = upload(image);
    image.frame()->flags |= AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST;
    const Frame interlaced = upload(image);
    for (const std::string size : {"60:42", "96:54", "200:110"}) {
        for (const char* fill : {"blur", "mirror", "smear"}) {
            const std::string filter = "pad_cuda=" + size + ":fit=contain:fill=" + fill;
            EXPECT_EQ(difference(apply_filters(filter, interlaced), fields), "") << filter;
            EXPECT_EQ(difference(apply_filters(filter + ":interl=1", progressive), fields), "") << filter;
            EXPECT_NE(difference(apply_filters(filter + ":interl=0", interlaced), fields), "") << filter;
        }
    }
    const Image boxed = apply_filters("pad_cuda=96:60:fit=contain", interlaced);
    EXPECT_EQ(difference(boxed, Pad{{96, 60}, 0, 4}.expected(image)), "");
    EXPECT_EQ(boxed.frame()->flags, interlaced->flags);
}

TEST_F(Fit, ZoomsWithoutAllocating)
{
    NEEDS_MOCK_DRIVER();
    const Frame in = upload(Image::scene(nv12, {160, 120}));
    const std::string fit = "pad_cuda=192:108:fit=contain:fill=blur";
    Graph graph("crop_cuda=80:60," + fit, in);
    const auto zoom_to = [&](int width) {
        EXPECT_GE(graph.command("w", std::to_string(width)), 0);
        return download(graph.filter(in));
    };
    zoom_to(40);
    const long allocations = get_mock_driver()->count_calls("cuMemAlloc");
    for (int width = 42; width < 100; width += 2)
        zoom_to(width);
    const Image last = zoom_to(100);
    EXPECT_EQ(get_mock_driver()->count_calls("cuMemAlloc"), allocations);
    EXPECT_EQ(difference(last, Pad{{192, 108}}.expected(apply_filters("crop_cuda=100:60," + fit, in))), "");
}

// The chroma of a ramp tells where each of its samples was taken.
TEST_F(Fit, KeepsChromaWhereItIsSited)
{
    for (const auto& [siting, x_offset, y_offset] : {std::tuple{AVCHROMA_LOC_LEFT, 0.5, 1.0},
                                                     {AVCHROMA_LOC_CENTER, 1.0, 1.0},
                                                     {AVCHROMA_LOC_TOPLEFT, 0.5, 0.5}}) {
        const Image ramp(AV_PIX_FMT_P016, {128, 128});
        ramp.frame()->chroma_location = siting;
        ramp.fill([&, x_offset = x_offset, y_offset = y_offset](int c, int x, int y) {
            return static_cast<int>(200 * (c == 1 ? 2 * x + x_offset : 2 * y + y_offset));
        });
        const Image out = apply_filters("pad_cuda=32:32:fit=contain", upload(ramp));
        EXPECT_NEAR(out.at(1, 8, 8) / 200.0, 4 * (16 + x_offset), 0.1);
        EXPECT_NEAR(out.at(2, 8, 8) / 200.0, 4 * (16 + y_offset), 0.1);
    }
}

TEST_F(Fit, AliasesNoMoreThanSwscale)
{
    constexpr int side = 960;
    const Image plate(yuv420p, {side, side});
    plate.fill([](int c, int x, int y) {
        return c ? 128
                 : static_cast<int>(
                       std::lround(128 + 100 * std::cos(std::numbers::pi * (x * x + y * y) / (2 * side))));
    });
    for (const int small : {480, 320, 240, 40}) {
        // Beyond what the small picture can hold, the plate should be flat.
        const auto ripple = [&](const Image& image) {
            double squares = 0;
            int count = 0;
            for (int y = 2; y < small - 2; y++)
                for (int x = small * small / side * 3 / 2 + 2; x < small - 2; x++, count++)
                    squares += std::pow(image.at(0, x, y) - 128, 2);
            return std::sqrt(squares / count);
        };
        const double actual =
            ripple(apply_filters("pad_cuda" + arguments({small, small}) + ":fit=contain", upload(plate)));
        EXPECT_LE(actual, ripple(by_swscale(plate, {small, small})) + 0.05) << small;
    }
}

// On all four sides, because gblur treats the two ends of a line differently.
TEST_F(Fit, BlursAsGblurDoes)
{
    const Image tall = Image::scene(yuv420p, {90, 160});
    const Image wide = Image::scene(yuv420p, {1440, 320});
    for (const char* sigma : {"0", "1", "2", "8", "20", "40", "200", "1024"}) {
        expect_blurred_bar(tall, "none", "288:512", sigma, "98:160:0:0");
        expect_blurred_bar(tall, "none", "288:512", sigma, "98:160:190:0");
        expect_blurred_bar(wide, "contain", "720:160", sigma, "288:48:0:0");
        expect_blurred_bar(wide, "contain", "720:160", sigma, "288:48:0:112");
    }
}

TEST_F(Fit, ContinuesTheScaledPicture)
{
    const Frame in = upload(Image::scene(nv12, {50, 100}));
    const Image picture = apply_filters("pad_cuda=30:60:fit=contain", in);
    EXPECT_EQ(difference(apply_filters("pad_cuda=130:60:fit=contain:fill=mirror", in),
                         Pad{{130, 60}, 50, 0, "mirror"}.expected(picture)),
              "");
}

} // namespace

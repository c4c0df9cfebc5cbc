// SPDX-License-Identifier: LGPL-2.1-or-later
// Conversions of format, matrix and range, in convert_cuda and in pad_cuda.
#include "random_test.h"
#include "tests/support/reference_scale.h"

extern "C" {
#include <libavfilter/buffersink.h>
}

#include <cmath>

namespace {

class Convert : public RandomTrials {
protected:
    static std::vector<AVPixelFormat> list_src_formats()
    {
        std::vector<AVPixelFormat> formats = gpu().formats();
        formats.insert(formats.end(), {AV_PIX_FMT_RGB24, AV_PIX_FMT_BGR24, AV_PIX_FMT_GBRP,
                                       AV_PIX_FMT_RGB48LE, AV_PIX_FMT_YUVA444P12});
        return formats;
    }

    static std::vector<AVPixelFormat> list_dst_formats()
    {
        std::vector<AVPixelFormat> formats = list_src_formats();
        formats.push_back(AV_PIX_FMT_GRAY8);
        return formats;
    }

    void tag_at_random(const Image& image)
    {
        AVFrame& frame = *image.frame();
        if (image.is_rgb())
            return;
        frame.colorspace = pick({AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_BT709, AVCOL_SPC_BT2020_NCL});
        frame.color_range = pick({AVCOL_RANGE_UNSPECIFIED, AVCOL_RANGE_MPEG, AVCOL_RANGE_JPEG});
        frame.chroma_location = pick({AVCHROMA_LOC_UNSPECIFIED, AVCHROMA_LOC_LEFT, AVCHROMA_LOC_TOPLEFT});
    }

    std::string random_options(AVPixelFormat format)
    {
        return std::string("format=") + av_get_pix_fmt_name(format) +
               pick({"", "", ":out_color_matrix=bt709", ":out_color_matrix=bt601"}) +
               pick({"", "", ":out_range=tv", ":out_range=pc"});
    }

    static std::vector<int> get_tags(const Image& image)
    {
        return {image.frame()->colorspace, image.frame()->color_range};
    }
};

// The output is judged by its own tags; TagsTheFramesAndTheLink checks those.
TEST_F(Convert, EveryPairOfFormats)
{
    for (long round = std::max(setting("CUDAVF_TRIALS", 600) / 300, 1L); round > 0; round--) {
        for (const AVPixelFormat from : list_src_formats()) {
            for (const AVPixelFormat to : list_dst_formats()) {
                const Image image =
                    make_test_pattern(from, {pick({length(60), 8 * between(1, 40)}), between(1, 11)});
                tag_at_random(image);
                const Frame in = draw_one_in(3) ? gpu().upload(image, gpu().pool(from, image.size()),
                                                               {between(0, 17), between(0, 17)})
                                                : upload(image);
                const std::string filter = "convert_cuda=" + random_options(to);
                SCOPED_TRACE(testing::Message() << image.descriptor().name << " " << in->width << "x"
                                                << in->height << " " << filter);
                Graph graph(filter, in);
                const Image like = download(graph.filter(in));
                ASSERT_EQ(like.format(), to);
                const bool dithers = like.depth() < image.depth();
                Graph guarded(filter, in);
                expect_picture(guarded, in, image.size(), convert_image(image, like), dithers ? 1 : 0.53);
                ASSERT_FALSE(HasFailure());
            }
        }
    }
}

TEST_F(Convert, RepacksAndWidensExactly)
{
    const Image image = make_test_pattern(nv12, {70, 38});
    for (const auto& [format, factor] : {std::pair{"yuv420p", 1}, {"p010le", 4}, {"p016le", 256}})
        EXPECT_EQ(
            difference(apply_filters(std::string("convert_cuda=") + format, upload(image)),
                       [&, factor = factor](int c, int x, int y) { return image.at(c, x, y) * factor; }),
            "");
    EXPECT_EQ(
        difference(apply_filters("convert_cuda=p010le,convert_cuda=yuv420p,convert_cuda=nv12", upload(image)),
                   Pad{image.size()}.expected(image)),
        "");
}

// Framing a converted picture is converting it and then padding it, whichever way the filter takes.
TEST_F(Convert, UnderAnyFraming)
{
    const std::vector<AVPixelFormat> formats = list_dst_formats();
    repeat([&](const Image& any, const Frame&) {
        const Image image = Image::scene(any.format(), {2 * between(12, 40), 4 * between(4, 8)});
        tag_at_random(image);
        const AVPixelFormat format = formats[random() % formats.size()];
        const std::string options = random_options(format);
        const int time_zoom = pick({1, 1, 2});
        const Size size{image.size().width * time_zoom, image.size().height * time_zoom};
        const int x =
            between(0, 9) *
            (av_pix_fmt_desc_get(format == AV_PIX_FMT_GRAY8 ? image.format() : format)->log2_chroma_w + 1);
        const int y = 4 * between(0, 2);
        const std::string filter =
            (std::ostringstream() << "pad_cuda=" << size.width + (time_zoom > 1 ? 0 : 20) << ":"
                                  << size.height + 8 << ":" << x << ":" << y
                                  << ":white:fit=" << (time_zoom > 1 ? "contain:" : "none:") << options)
                .str();
        SCOPED_TRACE(testing::Message() << image.descriptor().name << " " << filter);

        const Image out = apply_filters(filter, upload(image));
        const bool is_scaled = time_zoom > 1 || x % (1 << image.shifts(1).width);
        const ReferenceImage picture =
            convert_image(is_scaled ? scale_for_conversion(image, size, out) : image, out);
        const auto in_picture = [&](int c, int column, int row) -> std::optional<double> {
            column -= (time_zoom > 1 ? 0 : x) >> out.shifts(c).width;
            row -= y >> out.shifts(c).height;
            const bool inside = column >= 0 && row >= 0 && column << out.shifts(c).width < size.width &&
                                row << out.shifts(c).height < size.height;
            return inside ? std::optional(picture(c, column, row)) : std::nullopt;
        };
        // One code value is for dither. RGB is scaled at 8 bits, and YUV at 16.
        const double tolerance = 1 + out.peak() / 255.0 * (!is_scaled ? 0 : image.is_rgb() ? 0.55 : 0.05);
        EXPECT_EQ(difference(
                      out, [&](int c, int u, int v) { return in_picture(c, u, v).value_or(out.at(c, u, v)); },
                      {tolerance}),
                  "");

        const bool full = out.is_rgb() || out.frame()->color_range == AVCOL_RANGE_JPEG;
        const int unit = 1 << (out.depth() - 8);
        const auto white = [&](int c) {
            return c == 3 || (full && (c == 0 || out.is_rgb())) ? out.peak() : (c ? 128 : 235) * unit;
        };
        EXPECT_EQ(difference(out, [&](int c, int u,
                                      int v) { return in_picture(c, u, v) ? out.at(c, u, v) : white(c); }),
                  "");
    });
}

TEST_F(Convert, ScalesToRgbWithinALevel)
{
    const Image image = Image::scene(AV_PIX_FMT_YUV444P, {192, 108});
    const Image out = apply_filters("pad_cuda=64:64:fit=contain:color=0x727272:format=bgr24", upload(image));
    const Image exact(AV_PIX_FMT_YUV444P16, {64, 64});
    exact.fill([scaled = Scaled{{0, 14, 64, 36}}.expected(image)](int c, int x, int y) {
        return std::lround(256 * scaled(c, x, y));
    });
    EXPECT_EQ(difference(out,
                         [&, picture = convert_image(exact, out)](int c, int x, int y) {
                             return y < 14 || y >= 50 ? 114 : picture(c, x, y);
                         },
                         {0.6}),
              "");
}

// Averaged over 8x8 pixels, a slope keeps the steps that 8 bits lack.
TEST_F(Convert, NarrowsASlopeWithNoMoreBandingThanSwscale)
{
    const Image slope(p010, {512, 32});
    slope.fill([](int, int x, int) { return (400 + x / 8) << 6; });
    const auto banding = [](const Image& image, int width) {
        double worst = 0;
        for (int left = 0; left < image.size().width; left += width) {
            double sum = 0;
            for (int i = 0; i < 64; i++)
                sum += image.at(0, left + width / 2 - 4 + i % 8, i / 8);
            worst = std::max(
                worst, std::abs(sum / 64 - (400 + left / width) / 4.0)); // NOLINT(bugprone-integer-division)
        }
        return worst;
    };
    const double swscale_banding =
        banding(apply_filters("scale=flags=bicubic+accurate_rnd,format=yuv420p", slope.frame()), 8);
    EXPECT_LE(banding(apply_filters("convert_cuda=nv12", upload(slope)), 8), swscale_banding);
    EXPECT_LE(banding(apply_filters("pad_cuda=1024:16:fit=stretch:format=nv12", upload(slope)), 16),
              swscale_banding);
}

TEST_F(Convert, KeepsTheChromaOfFieldsApart)
{
    const Image image(nv12, {16, 14});
    image.fill([](int c, int, int y) { return c == 0 ? 128 : y % 2 ? 200 : 60; });
    image.frame()->flags |= AV_FRAME_FLAG_INTERLACED;
    const ReferenceImage fields = [&](int c, int, int y) { return image.at(c, 0, y % 2); };
    EXPECT_EQ(difference(apply_filters("convert_cuda=yuv444p", upload(image)), fields), "");
    EXPECT_EQ(difference(apply_filters("convert_cuda=yuv444p,convert_cuda=yuv420p", upload(image)), fields),
              "");
    EXPECT_NE(difference(apply_filters("convert_cuda=yuv444p:interl=0", upload(image)), fields), "");
}

TEST_F(Convert, ScalesInterlacedFramesToRgbAndGrayAsWholeFrames)
{
    const Image image = make_test_pattern(nv12, {64, 48});
    const Frame progressive = upload(image), interlaced = upload(image);
    interlaced->flags |= AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST;
    for (const std::string format : {"rgb24", "bgr0", "gray"}) {
        const std::string filter = "pad_cuda=40:42:fit=contain:format=" + format;
        const Image actual = apply_filters(filter, interlaced);
        EXPECT_EQ(compute_psnr(actual, apply_filters(filter, progressive), 0), INFINITY);
        EXPECT_EQ(actual.frame()->flags, progressive->flags);
        EXPECT_EQ(apply_filters(filter + ":interl=1", interlaced).frame()->flags, interlaced->flags);
    }
}

TEST_F(Convert, TagsTheFramesAndTheLink)
{
    const Frame in = upload(make_test_pattern(nv12, {16, 16}));
    in->colorspace = AVCOL_SPC_BT709;
    in->color_range = AVCOL_RANGE_MPEG;
    in->color_trc = AVCOL_TRC_IEC61966_2_1;
    for (const auto& [filter, matrix, range] :
         {std::tuple{"convert_cuda=p010le", AVCOL_SPC_BT709, AVCOL_RANGE_MPEG},
          {"convert_cuda=out_color_matrix=bt601", AVCOL_SPC_BT470BG, AVCOL_RANGE_MPEG},
          {"pad_cuda=32:32:out_range=pc", AVCOL_SPC_BT709, AVCOL_RANGE_JPEG},
          {"convert_cuda=rgb24", AVCOL_SPC_RGB, AVCOL_RANGE_JPEG},
          {"convert_cuda=gray", AVCOL_SPC_BT709, AVCOL_RANGE_JPEG},
          {"convert_cuda=bgr0,convert_cuda=nv12", AVCOL_SPC_BT470BG, AVCOL_RANGE_MPEG},
          {"convert_cuda=bgr0,pad_cuda=1280:16:format=nv12,crop_cuda", AVCOL_SPC_BT709, AVCOL_RANGE_MPEG},
          {"convert_cuda=bgr0,crop_cuda", AVCOL_SPC_RGB, AVCOL_RANGE_JPEG},
          {"convert_cuda=in_color_matrix=bt2020:in_range=pc", AVCOL_SPC_BT2020_NCL, AVCOL_RANGE_JPEG},
          {"convert_cuda,format=color_spaces=bt2020nc", AVCOL_SPC_BT2020_NCL, AVCOL_RANGE_MPEG}}) {
        Graph graph(filter, in);
        const Image out = download(graph.filter(in));
        EXPECT_EQ(get_tags(out), (std::vector<int>{matrix, range})) << filter;
        EXPECT_EQ(get_tags(out), (std::vector<int>{av_buffersink_get_colorspace(graph.sink()),
                                                   av_buffersink_get_color_range(graph.sink())}))
            << filter;
        EXPECT_EQ(out.frame()->color_trc, AVCOL_TRC_IEC61966_2_1);
    }
}

TEST_F(Convert, FollowsEachFramesTagsUnlessToldOthers)
{
    const Image image = make_test_pattern(nv12, {16, 16});
    Graph follows("convert_cuda=rgb0", upload(image));
    Graph told("convert_cuda=rgb0:in_color_matrix=bt709:in_range=pc", upload(image));
    const Image untagged = download(told.filter(upload(image)));
    image.frame()->colorspace = AVCOL_SPC_BT709;
    image.frame()->color_range = AVCOL_RANGE_JPEG;
    EXPECT_EQ(difference(download(follows.filter(upload(image))), convert_image(image, untagged), {0.53}),
              "");
    EXPECT_EQ(difference(untagged, convert_image(image, untagged), {0.53}), "");
}

TEST_F(Convert, PassesFramesOnWithNothingToChange)
{
    const Frame in = upload(make_test_pattern(nv12, {16, 16}));
    in->colorspace = AVCOL_SPC_SMPTE170M;
    for (const char* filter :
         {"convert_cuda", "convert_cuda=nv12:out_color_matrix=bt601:out_range=tv", "pad_cuda=format=nv12"})
        EXPECT_EQ(Graph(filter, in).filter(in)->data[0], in->data[0]) << filter;
}

TEST_F(Convert, LeavesTheFormatsOfUploadsAsTheyWere)
{
    const Frame in = Image(AV_PIX_FMT_RGB24, {16, 16}).frame();
    EXPECT_EQ(
        av_get_padded_bits_per_pixel(av_pix_fmt_desc_get(Graph("hwupload_cuda", in).output_pool().sw_format)),
        32);
    if (lists_every_format())
        return;
    AVHWFramesConstraints* constraints = av_hwdevice_get_hwframe_constraints(gpu().device(), nullptr);
    for (const AVPixelFormat* format = constraints->valid_sw_formats; *format != AV_PIX_FMT_NONE; format++)
        EXPECT_NE(*format, AV_PIX_FMT_RGB24);
    av_hwframe_constraints_free(&constraints);
}

} // namespace

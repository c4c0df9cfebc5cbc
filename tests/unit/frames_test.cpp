// SPDX-License-Identifier: LGPL-2.1-or-later
// What frames carry besides their picture, the pools they come from, and streams that change.
#include "fixture.h"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavutil/detection_bbox.h>
#include <libavutil/dovi_meta.h>
#include <libavutil/imgutils.h>
}

namespace {

using Frames = OnGpu;

void add_region(AVFrame& frame, int left, int top, int right, int bottom)
{
    auto* region = reinterpret_cast<AVRegionOfInterest*>(
        av_frame_new_side_data(&frame, AV_FRAME_DATA_REGIONS_OF_INTEREST, sizeof(AVRegionOfInterest))->data);
    *region = {sizeof *region, top, bottom, left, right, {-1, 2}};
}

std::vector<int> get_region(const Frame& frame)
{
    const AVFrameSideData* data = av_frame_get_side_data(frame.get(), AV_FRAME_DATA_REGIONS_OF_INTEREST);
    const auto* region = data ? reinterpret_cast<const AVRegionOfInterest*>(data->data) : nullptr;
    return region ? std::vector{region->left, region->top, region->right, region->bottom}
                  : std::vector<int>{};
}

TEST_F(Frames, KeepTheirProperties)
{
    const Frame in = upload(make_test_pattern(p010, {64, 48}));
    in->pts = 1234;
    in->duration = 7;
    in->sample_aspect_ratio = {32, 27};
    in->colorspace = AVCOL_SPC_BT2020_NCL;
    in->color_trc = AVCOL_TRC_SMPTE2084;
    in->color_primaries = AVCOL_PRI_BT2020;
    in->color_range = AVCOL_RANGE_MPEG;
    av_dict_set(&in->metadata, "key", "value", 0);
    const auto kept = {AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL,
                       AV_FRAME_DATA_A53_CC};
    for (const AVFrameSideDataType type : kept)
        std::memset(av_frame_new_side_data(in.get(), type, 96)->data, type, 96);

    Graph graph("sobel_cuda,crop_cuda=60:40,pad_cuda=96:64", in);
    const Frame out = graph.filter(in);
    const auto properties = [](const Frame& f) {
        return std::tuple(f->pts, f->duration, f->sample_aspect_ratio.num, f->sample_aspect_ratio.den,
                          f->colorspace, f->color_trc, f->color_primaries, f->color_range,
                          metadata(*f, "key"));
    };
    EXPECT_EQ(properties(out), properties(in));
    EXPECT_EQ(av_cmp_q(av_buffersink_get_sample_aspect_ratio(graph.sink()), {32, 27}), 0);
    for (const AVFrameSideDataType type : kept) {
        ASSERT_TRUE(av_frame_get_side_data(out.get(), type));
        EXPECT_EQ(av_frame_get_side_data(out.get(), type)->data[95], type);
    }
}

// NVENC is given data[0], linesize[0] and the pool's size. By nvEncodeAPI.h it then takes the planes to
// follow each other with no gap, at a pitch that is a multiple of 4; yuv420p goes as YV12, V first at half
// the pitch.
TEST_F(Frames, LieAsNvencExpects)
{
    for (const AVPixelFormat format :
         {nv12, p010, yuv420p, AV_PIX_FMT_YUV444P, AV_PIX_FMT_YUV444P16, AV_PIX_FMT_0RGB32}) {
        for (const char* filter :
             {"pad_cuda=1366:770", "crop_cuda=50:30", "sobel_cuda", "sobel_cuda=border=crop"}) {
            SCOPED_TRACE(std::string(av_get_pix_fmt_name(format)) + " " + filter);
            const Frame in =
                gpu().upload(make_test_pattern(format, {70, 42}), gpu().pool(format, {96, 64}), {3, 5});
            Graph graph(filter, in);
            const Frame out = graph.filter(in);
            EXPECT_EQ((Size{graph.output_pool().width, graph.output_pool().height}),
                      (Size{out->width, out->height}));
            EXPECT_EQ(out->hw_frames_ctx->data, av_buffersink_get_hw_frames_ctx(graph.sink())->data);
            EXPECT_EQ(out->data[0], out->buf[0]->data);
            EXPECT_EQ(out->linesize[0] % 4, 0);

            const ptrdiff_t luma = ptrdiff_t{out->linesize[0]} * out->height;
            for (int i = 1; i < av_pix_fmt_count_planes(format); i++) {
                EXPECT_EQ(out->data[i] - out->data[0], format != yuv420p ? i * luma
                                                       : i == 2          ? luma
                                                                         : luma * 5 / 4);
                EXPECT_EQ(out->linesize[i], format == yuv420p ? out->linesize[0] / 2 : out->linesize[0]);
            }
        }
    }
}

TEST_F(Frames, PassThroughUnlessToldNotTo)
{
    const Image image = make_test_pattern(nv12, {64, 36});
    const Frame in = upload_into(gpu().pool(nv12, {64, 48}), image); // as a decoder's
    for (const char* filter : {"pad_cuda", "pad_cuda=64:36:fit=contain:fill=blur", "sobel_cuda=enable=0",
                               "sobel_cuda=output=source"}) {
        SCOPED_TRACE(filter);
        EXPECT_EQ(Graph(filter, in).filter(in)->data[0], in->data[0]);
        EXPECT_EQ(difference(apply_filters(filter + std::string(",hwdownload,format=nv12"), in),
                             Pad{image.size()}.expected(image)),
                  "");
    }
    const Frame copy = Graph("pad_cuda=passthrough=0", in).filter(in);
    EXPECT_NE(copy->data[0], in->data[0]);
    EXPECT_EQ(difference(download(copy), Pad{image.size()}.expected(image)), "");
}

TEST_F(Frames, GainNoRowsInOverlay)
{
    for (const int height : {1080, 800}) {
        const Frame in = upload_into(gpu().pool(nv12, {64, 1088}), Image(nv12, {64, height}));
        EXPECT_EQ(Graph("pad_cuda=64:1080,split,overlay_cuda", in).filter(in)->height, 1080);
        EXPECT_EQ(Graph("split,overlay_cuda", in).filter(in)->height, height);
    }
}

TEST_F(Frames, TakeOneLaunchAndNothingElse)
{
    NEEDS_MOCK_DRIVER();
    const Frame in = upload(make_test_pattern(AV_PIX_FMT_YUVA420P, {64, 48}));
    Graph graph("sobel_cuda,crop_cuda=60:40,pad_cuda=96:64", in);
    graph.filter(in);
    graph.filter(in);
    const auto counts = [] {
        std::vector<long> result;
        for (const char* name : {"cuLaunchKernel", "cuMemAlloc", "cuModuleLoadData", "cuStreamSynchronize",
                                 "cuStreamQuery", "cuEventSynchronize"})
            result.push_back(get_mock_driver()->count_calls(name));
        return result;
    };
    std::vector<long> expected = counts();
    expected[0] += 3;
    graph.filter(in);
    EXPECT_EQ(counts(), expected);
}

// As a decoder or an application may mark them.
Frame marked(const Frame& frame)
{
    std::tie(frame->crop_left, frame->crop_top, frame->crop_right, frame->crop_bottom) =
        std::tuple(10, 6, 36, 28);
    return frame;
}

TEST_F(Frames, AreCroppedOnceByTheirFields)
{
    const Image image = make_test_pattern(nv12, {96, 64});
    const Image visible = apply_filters("crop=50:30:10:6", image.frame());
    const Frame in = marked(upload(image));
    for (const auto& [filter, expected] :
         {std::pair{"pad_cuda=iw:ih:(ow-iw)/2:-1", Pad{{96, 64}, 22, 16}.expected(visible)},
          {"crop_cuda=20:10:2:4", Pad{{20, 10}, -2, -4}.expected(visible)},
          {"sobel_cuda", Gradient{}.expected(visible)},
          {"convert_cuda=yuv420p", Pad{{50, 30}}.expected(visible)}}) {
        const Frame out = Graph(filter, in).filter(in);
        EXPECT_EQ(out->crop_left + out->crop_top + out->crop_right + out->crop_bottom, 0) << filter;
        EXPECT_EQ(difference(download(out), expected), "") << filter;
    }
}

TEST_F(Frames, AreCroppedOnceThroughScaleCuda)
{
    NEEDS_GPU();
    const Image image(nv12, {96, 64});
    image.fill([](int, int x, int) { return x < 4 || x > 66 ? 16 : 200; });
    for (const std::string size : {"192:128", "48:32"}) {
        const Frame in = marked(upload(image));
        EXPECT_EQ(apply_filters("scale_cuda=" + size + ",pad_cuda=48:32:fit=stretch", in).at(0, 47, 16), 200)
            << size;
    }
    const Frame scaled = Graph("scale_cuda=24:16", marked(upload(image))).filter(marked(upload(image)));
    EXPECT_LT(scaled->crop_left + scaled->crop_right, 24);
}

TEST_F(Frames, AreShrunkOnOneSideByScaleCuda)
{
    NEEDS_GPU();
    const Image image = Image::scene(yuv420p, {96, 64});
    for (const std::string size : {"72:64", "96:48"}) {
        const Image expected = apply_filters("scale=" + size, image.frame());
        for (int c = 0; c < 3; c++)
            EXPECT_GT(compute_psnr(apply_filters("scale_cuda=" + size, upload(image)), expected, c), 30)
                << size;
    }
}

TEST_F(Frames, FollowCommandsToStockCrop)
{
    const Image image = make_test_pattern(AV_PIX_FMT_YUV444P, {64, 48});
    const Frame in = upload(image);
    Graph graph("crop=31:17:1:3,hwdownload,format=yuv444p", in);
    EXPECT_EQ(difference(download(graph.filter(in)), Pad{{31, 17}, -1, -3}.expected(image)), "");
    ASSERT_GE(graph.command("w", "iw-9"), 0);
    const Image out = download(graph.filter(in));
    EXPECT_EQ(out.size(), (Size{55, 17}));
    EXPECT_EQ(difference(out, Pad{{55, 17}, -1, -3}.expected(image)), "");
}

TEST_F(Frames, MoveTheirDolbyVisionActiveArea)
{
    const Frame in = upload(make_test_pattern(p010, {64, 32}));
    size_t size = 0;
    AVDOVIMetadata* dolby = av_dovi_metadata_alloc(&size);
    dolby->num_ext_blocks = 1;
    *av_dovi_get_ext(dolby, 0) = {.level = 5, .l5 = {0, 2, 4, 6}};
    std::memcpy(av_frame_new_side_data(in.get(), AV_FRAME_DATA_DOVI_METADATA, size)->data, dolby, size);
    av_free(dolby);
    av_frame_new_side_data(in.get(), AV_FRAME_DATA_DOVI_RPU_BUFFER, 8);

    // Left, right, top and bottom.
    const auto margins = [&](const char* filter, bool keeps_coded_form = false) {
        const Frame out = Graph(filter, in).filter(in);
        EXPECT_EQ(av_frame_get_side_data(out.get(), AV_FRAME_DATA_DOVI_RPU_BUFFER) != nullptr,
                  keeps_coded_form);
        const uint8_t* data = av_frame_get_side_data(out.get(), AV_FRAME_DATA_DOVI_METADATA)->data;
        const AVDOVIDmLevel5& area = av_dovi_find_level(reinterpret_cast<const AVDOVIMetadata*>(data), 5)->l5;
        return std::vector<int>{area.left_offset, area.right_offset, area.top_offset, area.bottom_offset};
    };
    EXPECT_EQ(margins("pad_cuda=80:64:10:20"), (std::vector{10, 8, 24, 18}));
    EXPECT_EQ(margins("pad_cuda=128:64:fit=contain"), (std::vector{0, 4, 8, 12}));
    EXPECT_EQ(margins("pad_cuda=transpose=clock"), (std::vector{6, 4, 0, 2}));
    EXPECT_EQ(margins("crop=62:22:0:4"), (std::vector{0, 0, 0, 0}));
    EXPECT_EQ(margins("sobel_cuda", true), (std::vector{0, 2, 4, 6}));
}

TEST_F(Frames, OfOddSizeKeepTheAspectRatioOfTheirCanvas)
{
    EXPECT_EQ(apply_filters("pad_cuda=aspect=1", upload(make_test_pattern(nv12, {321, 181}))).size(),
              (Size{322, 322}));
    EXPECT_EQ(apply_filters("pad_cuda=aspect=2", upload(make_test_pattern(nv12, {40, 41}))).size(),
              (Size{84, 42}));
}

TEST_F(Frames, MoveTheirRegionsAndLoseWhatIsFalse)
{
    const Frame in = upload(make_test_pattern(nv12, {64, 32}));
    add_region(*in, 8, 4, 24, 20);
    std::memset(av_frame_new_side_data(in.get(), AV_FRAME_DATA_MOTION_VECTORS, 40)->data, 0, 40);
    const auto after = [&](const char* filter) { return Graph(filter, in).filter(in); };

    EXPECT_EQ(get_region(after("pad_cuda=128:64:10:20")), (std::vector{18, 24, 34, 40}));
    EXPECT_EQ(get_region(after("pad_cuda=128:128:fit=contain")), (std::vector{16, 40, 48, 72}));
    EXPECT_EQ(get_region(after("pad_cuda=32:32:fit=cover")), (std::vector{0, 4, 8, 20}));
    EXPECT_EQ(get_region(after("crop_cuda=16:16:16:0")), (std::vector{0, 4, 8, 16}));
    EXPECT_EQ(get_region(after("crop_cuda=16:16:32:0")), std::vector<int>{});
    EXPECT_EQ(get_region(after("sobel_cuda=border=crop")), (std::vector{7, 3, 23, 19}));
    EXPECT_EQ(get_region(after("pad_cuda=transpose=clock")), (std::vector{12, 8, 28, 24}));
    EXPECT_EQ(get_region(after("pad_cuda=transpose=hflip")), (std::vector{40, 4, 56, 20}));
    EXPECT_EQ(get_region(in), (std::vector{8, 4, 24, 20}));
    EXPECT_FALSE(av_frame_get_side_data(after("pad_cuda=128:64").get(), AV_FRAME_DATA_MOTION_VECTORS));
    EXPECT_TRUE(av_frame_get_side_data(after("sobel_cuda,pad_cuda=passthrough=0").get(),
                                       AV_FRAME_DATA_MOTION_VECTORS));
}

TEST_F(Frames, MoveTheirDetectionBoxes)
{
    const Frame in = upload(make_test_pattern(nv12, {64, 32}));
    AVDetectionBBoxHeader* boxes = av_detection_bbox_create_side_data(in.get(), 2);
    for (int i = 0; i < 2; i++) {
        AVDetectionBBox& box = *av_get_detection_bbox(boxes, i);
        std::tie(box.x, box.y, box.w, box.h) = std::tuple(40 * i, 4, 10, 6);
    }
    const Frame out = Graph("crop_cuda=32:32:32:0,pad_cuda=64:80:fit=contain", in).filter(in);
    boxes = reinterpret_cast<AVDetectionBBoxHeader*>(
        av_frame_get_side_data(out.get(), AV_FRAME_DATA_DETECTION_BBOXES)->data);
    ASSERT_EQ(boxes->nb_bboxes, 1);
    const AVDetectionBBox& box = *av_get_detection_bbox(boxes, 0);
    EXPECT_EQ(std::tuple(box.x, box.y, box.w, box.h), std::tuple(16, 16, 20, 12));
}

TEST_F(Frames, MayChangeSizeAndDepthOnOneCanvas)
{
    Graph graph("sobel_cuda,pad_cuda=128:72:-1:-1:eval=frame", upload(make_test_pattern(nv12, {128, 54})));
    const AVHWFramesContext* pool = &graph.output_pool();
    for (const auto& [format, size] :
         {std::pair{nv12, Size{128, 54}}, {nv12, {96, 72}}, {nv12, {128, 54}}, {p010, {40, 40}}}) {
        const Frame in = upload(make_test_pattern(format, size));
        const Pad pad{{128, 72}, (128 - size.width) / 4 * 2, (72 - size.height) / 4 * 2};
        EXPECT_EQ(difference(download(graph.filter(in)), pad.expected(apply_filters("sobel_cuda", in))), "");
        EXPECT_EQ(&graph.output_pool() == pool, format == nv12);
    }

    Frame out;
    EXPECT_EQ(graph.try_filter(upload(make_test_pattern(nv12, {130, 54})), out), AVERROR(EINVAL));
    EXPECT_THAT(take_errors(), HasSubstr("130x54 image does not fit on a 128x72 canvas"));
}

TEST_F(Frames, GrowTheCanvasOnlyWithEvalFrame)
{
    const Frame small = upload(make_test_pattern(nv12, {32, 16}));
    const Image image = make_test_pattern(nv12, {36, 20});
    EXPECT_EQ(difference(download(Graph("pad_cuda=iw+8:ih+8:ow-iw", small).filter(upload(image))),
                         Pad{{40, 24}, 4}.expected(image)),
              "");
    const Image grown = download(Graph("pad_cuda=iw+8:ih+8:ow-iw:eval=frame", small).filter(upload(image)));
    EXPECT_EQ(grown.size(), (Size{44, 28}));
    EXPECT_EQ(difference(grown, Pad{{44, 28}, 8}.expected(image)), "");
}

TEST_F(Frames, SetTheColourOfTheBars)
{
    const Frame in = upload(make_test_pattern(nv12, {16, 16}));
    Graph red("pad_cuda=32:32:color=red", in);
    Graph black("pad_cuda=32:32", in);
    const auto bar = [&](Graph& graph, AVColorSpace matrix, AVColorRange range) {
        in->colorspace = matrix;
        in->color_range = range;
        const Image out = download(graph.filter(in));
        return std::vector{out.at(0, 31, 31), out.at(1, 15, 15), out.at(2, 15, 15)};
    };
    EXPECT_EQ(bar(red, AVCOL_SPC_SMPTE170M, AVCOL_RANGE_MPEG), (std::vector{81, 90, 240}));
    EXPECT_EQ(bar(red, AVCOL_SPC_BT709, AVCOL_RANGE_MPEG), (std::vector{63, 102, 240}));
    EXPECT_EQ(bar(red, AVCOL_SPC_BT709, AVCOL_RANGE_JPEG), (std::vector{54, 98, 255}));
    EXPECT_EQ(bar(black, AVCOL_SPC_RGB, AVCOL_RANGE_JPEG), (std::vector{0, 0, 0}));
    for (int matrix = AVCOL_SPC_BT709; matrix < AVCOL_SPC_NB; matrix++)
        EXPECT_EQ(bar(black, static_cast<AVColorSpace>(matrix), AVCOL_RANGE_MPEG),
                  (std::vector{16, 128, 128}))
            << matrix;
}

TEST_F(Frames, WithNoAspectRatioHaveSquarePixels)
{
    const Frame in = upload(make_test_pattern(nv12, {192, 80}));
    EXPECT_EQ(apply_filters("pad_cuda=aspect=16/9", in).size(), (Size{192, 108}));
}

TEST_F(Frames, FollowCommandsToCrop)
{
    const Image image = make_test_pattern(nv12, {64, 48});
    const Frame in = upload(image);
    Graph graph("crop_cuda=32:16:0:0", in);
    ASSERT_GE(graph.command("x", "10"), 0);
    ASSERT_GE(graph.command("w", "iw-20"), 0);
    EXPECT_LT(graph.command("h", "100"), 0);
    EXPECT_LT(graph.command("y", "1+"), 0);
    const Image out = download(graph.filter(in));
    EXPECT_EQ(out.size(), (Size{44, 16}));
    EXPECT_EQ(difference(out, Pad{{44, 16}, -10}.expected(image)), "");
}

TEST_F(Frames, AreDownloadedAtWhateverSizeTheyHave)
{
    const Image image = make_test_pattern(nv12, {256, 192});
    const Frame in = upload(image);
    Graph graph("crop_cuda=32:ih:0:0,hwdownload,format=nv12", in);
    for (const int width : {32, 32, 16, 256, 256, 32}) {
        ASSERT_GE(graph.command("w", std::to_string(width)), 0);
        const Image out = download(graph.filter(in));
        ASSERT_EQ(out.size(), (Size{width, 192}));
        EXPECT_EQ(difference(out, Pad{out.size()}.expected(image)), "");
    }
}

TEST_F(Frames, AreDownloadedAtTheirOwnSizeWhenTheyShareAPool)
{
    Graph graph("sobel_cuda=enable=0,hwdownload,format=nv12", upload(make_test_pattern(nv12, {64, 48})));
    const Buffer pool = gpu().pool(nv12, {64, 48});
    for (const Size size : {Size{40, 30}, {64, 48}}) {
        const Image image = make_test_pattern(nv12, size);
        const Image out = download(graph.filter(upload_into(pool, image)));
        ASSERT_EQ(out.size(), size);
        EXPECT_EQ(difference(out, Pad{size}.expected(image)), "");
    }
}

} // namespace

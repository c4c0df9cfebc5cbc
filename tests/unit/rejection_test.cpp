// SPDX-License-Identifier: LGPL-2.1-or-later
// Bad options and bad frames are refused with a message that names the cause.
#include "fixture.h"

extern "C" {
#include <libavfilter/buffersink.h>
}

namespace {

using Rejection = OnGpu;

TEST_F(Rejection, OfOptions)
{
    const Frame in = upload(make_test_pattern(nv12, {128, 72}));
    const std::pair<const char*, const char*> cases[] = {
        {"pad_cuda=32:32", "128x72 image does not fit on a 32x32 canvas"},
        {"pad_cuda=32:32", "fit=cover"},
        {"convert_cuda=pal8", "Cannot convert to pal8"},
        {"convert_cuda=cuda", "Cannot convert to cuda"},
        {"convert_cuda=nv21", "Cannot convert to nv21"},
        {"convert_cuda=argb", "Cannot convert to argb"},
        {"convert_cuda=rgb0:in_color_matrix=14", "from the ictcp matrix"},
        {"convert_cuda=rgb0:in_color_matrix=10", "from the bt2020c matrix"},
        {"convert_cuda=out_color_matrix=10", "to the bt2020c matrix"},
        {"pad_cuda=100000:100000", "100000x100000"},
        {"pad_cuda=1e300:100", "w='1e300'"},
        {"pad_cuda=0/0:100", "nan"},
        {"pad_cuda=1/0:100", "infx100"},
        {"pad_cuda=-200:100", "-200x100"},
        {"pad_cuda=200:100:0/0", "nan"},
        {"pad_cuda=iw+:ih", "w='iw+'"},
        {"pad_cuda=200:100:n", "x='n'"},
        {"pad_cuda=aspect=1/1000000", "128x128000000"},
        {"crop_cuda=200:50", "200x50 out of a 128x72"},
        {"crop_cuda=1:1", "1x1 out of a 128x72 nv12"},
        {"crop_cuda=ow:oh", "nan"},
        {"sobel_cuda=threshold=256", "threshold=256 is above 255"},
        {"sobel_cuda=output=source:border=crop", "border=crop"},
        {"sobel_cuda=output=source:invert=1", "invert=1"},
        {"sobel_cuda=gray=1:planes=6", "gray=1 works on luma"},
        {"sobel_cuda=stats=1:planes=2", "stats=1 works on luma"},
        {"sobel_cuda=region=8x8+0+0", "region needs stats=1"},
        {"sobel_cuda=stats=1:region=8x8", "WxH+X+Y"},
        {"sobel_cuda=stats=1:region=8x8+124+0", "within the 128x72 image"},
        {"roberts_cuda=norm=x", "norm"},
        {"kirsch_cuda=norm=l1", "norm"},
        {"crop_cuda=2:2,sobel_cuda=border=crop", "at least 3x3, not 2x2"},
    };
    for (const auto& [filter, cause] : cases)
        EXPECT_THAT(get_rejection_message(filter, in), HasSubstr(cause)) << filter;
}

TEST_F(Rejection, OfAColourThatTheMatrixLacks)
{
    const Frame in = upload(make_test_pattern(p010, {16, 16}));
    in->colorspace = AVCOL_SPC_ICTCP;
    EXPECT_THAT(get_rejection_message("pad_cuda=32:32:color=red", in), HasSubstr("ictcp"));
}

TEST_F(Rejection, OfFiltersThatMisreadCudaFrames)
{
    const Frame in = upload(make_test_pattern(yuv420p, {16, 16}));
    for (const std::string name : {"vflip", "field", "separatefields", "pixdesctest", "showinfo"})
        EXPECT_EQ(av_buffersink_get_format(Graph(name, in).sink()), yuv420p) << name;
    EXPECT_EQ(av_buffersink_get_format(Graph("showinfo=checksum=0", in).sink()), AV_PIX_FMT_CUDA);
}

TEST_F(Rejection, OfAnUploadInAnotherFormat)
{
    const Frame out = upload(make_test_pattern(nv12, {16, 16}));
    EXPECT_EQ(av_hwframe_transfer_data(out.get(), make_test_pattern(p010, {16, 16}).frame().get(), 0),
              AVERROR(EINVAL));
    EXPECT_THAT(take_errors(), HasSubstr("p010le frame into a pool of nv12"));
}

TEST_F(Rejection, OfFrames)
{
    const Image image = make_test_pattern(nv12, {32, 32});
    const Gpu other;
    const std::pair<std::function<void(Frame&)>, const char*> cases[] = {
        {[](Frame& frame) { frame->crop_left = frame->crop_right = 16; }, "leave nothing of 32x32"},
        {[](Frame& frame) { frame->crop_top = SIZE_MAX; }, "leave nothing of 32x32"},
        {[](Frame& frame) { frame->height = 34; }, "32x34 frame cannot come from a 32x32 pool"},
        {[](Frame& frame) { frame->linesize[1] = 30; }, "pitch of 30"},
        {[](Frame& frame) { frame->data[1] += frame->linesize[1]; }, "Plane 1 of a 32x32 frame"},
        {[](Frame& frame) { frame->linesize[0] *= -1; }, "exceeds the frame's buffer"},
        {[&](Frame& frame) { frame = upload_into(other.pool(nv12, image.size()), image); },
         "another CUDA context"},
    };
    for (const auto& [spoil, cause] : cases) {
        Frame in = upload(image);
        Graph graph("pad_cuda=64:64", in);
        spoil(in);
        Frame out;
        EXPECT_EQ(graph.try_filter(in, out), AVERROR(EINVAL));
        EXPECT_THAT(take_errors(), HasSubstr(cause));
    }
}

} // namespace

// SPDX-License-Identifier: LGPL-2.1-or-later
// Uploads and downloads through pinned memory. Every frame differs, so a buffer reused too soon shows.
#include "fixture.h"

#include <span>

namespace {

constexpr Size size{802, 451};

class Transfer : public OnGpu {
protected:
    std::vector<Image> frames(AVPixelFormat format, int count)
    {
        std::vector<Image> result;
        for (int i = 0; i < count; i++) {
            result.push_back(make_test_pattern(format, size));
            result.back().frame()->pts = i;
        }
        return result;
    }

    // Each frame must come out at once. They are looked at only when the graph is gone.
    static void expect_twins(const std::string& chain, const std::string& cpu_chain,
                             const std::vector<Image>& inputs, int threads)
    {
        SCOPED_TRACE(chain + " with " + std::to_string(threads) + " threads");
        std::vector<Frame> outputs;
        {
            Graph graph(chain, inputs[0].frame(), threads);
            for (const Image& input : inputs)
                outputs.push_back(graph.filter(input.frame()));
        }
        for (size_t i = 0; i < inputs.size(); i++) {
            const Image expected = apply_filters(cpu_chain, inputs[i].frame());
            const Image got = download(outputs[i]);
            EXPECT_EQ(outputs[i]->pts, i);
            ASSERT_EQ(got.size(), expected.size()) << "frame " << i;
            for (int c = 0; c < got.components(); c++)
                EXPECT_EQ(compute_psnr(got, expected, c), INFINITY) << "frame " << i << ", component " << c;
        }
    }
};

TEST_F(Transfer, StagesOrdinaryFrames)
{
    for (const AVPixelFormat format : {nv12, p010, AV_PIX_FMT_YUVA420P, AV_PIX_FMT_0RGB32})
        expect_twins("hwupload_cuda,hwdownload,format=" + std::string(av_get_pix_fmt_name(format)), "null",
                     frames(format, 4), 4);
}

// With no download, nothing makes the copies and kernels catch up.
TEST_F(Transfer, KeepsBuffersUntilTheyAreFree)
{
    const std::vector<Image> inputs = frames(yuv420p, 10);
    for (const int threads : {1, 4})
        for (const std::string before : {"null", "hflip", "vflip", "hflip,vflip", "pad=810:460:4:4,hflip"})
            expect_twins(before + ",hwupload_cuda,pad_cuda=passthrough=0", before, inputs, threads);
}

TEST_F(Transfer, UploadsWhatWasDownloaded)
{
    const std::vector<Image> inputs = frames(yuv420p, 6);
    expect_twins("hwupload_cuda,hwdownload,format=yuv420p,hwupload_cuda", "null", inputs, 4);
    expect_twins("hwupload_cuda,hwdownload,format=yuv420p,vflip", "vflip", inputs, 4);

    Graph graph("hwupload_cuda,hwdownload,format=yuv420p", inputs[0].frame());
    const Buffer pool = gpu().pool(yuv420p, size);
    std::vector<Frame> uploaded;
    for (const Image& input : inputs) {
        const Image downloaded(graph.filter(input.frame()));
        uploaded.push_back(upload_into(pool, downloaded));
        downloaded.fill([](int, int, int) { return 0; }); // as the next user of its buffer would
    }
    for (size_t i = 0; i < inputs.size(); i++)
        EXPECT_EQ(compute_psnr(download(uploaded[i]), inputs[i], 0), INFINITY) << i;
}

TEST_F(Transfer, EndsAnUploadFromPinnedMemoryBeforeItReturns)
{
    const Image expected = make_test_pattern(nv12, size);
    const Image pinned(nv12, size);
    const AVBufferRef& buffer = *pinned.frame()->buf[0];
    const auto current = gpu().enter();
    void* memory = nullptr;
    require_success(
        Gpu::symbol<CUresult(void**, size_t, unsigned)>("cuMemHostAlloc")(&memory, buffer.size, 0));
    const std::unique_ptr<void, CUresult (*)(void*)> owner(memory,
                                                           Gpu::symbol<CUresult(void*)>("cuMemFreeHost"));
    for (uint8_t*& plane : std::span(pinned.frame()->data, 2))
        plane = static_cast<uint8_t*>(memory) + (plane - buffer.data);
    require_success(av_frame_copy(pinned.frame().get(), expected.frame().get()));

    const Frame uploaded = upload_into(gpu().pool(nv12, size), pinned);
    pinned.fill([](int, int, int) { return 0; });
    EXPECT_EQ(compute_psnr(download(uploaded), expected, 0), INFINITY);
}

TEST_F(Transfer, FollowsAStreamThatChangesSize)
{
    std::vector<Image> inputs;
    for (const Size next : {size, {64, 48}, {1000, 400}, {600, 700}, size}) {
        for (int i = 0; i < 3; i++) {
            inputs.push_back(make_test_pattern(yuv420p, next));
            inputs.back().frame()->pts = std::ssize(inputs) - 1;
        }
    }
    expect_twins("hwupload_cuda,hwdownload,format=yuv420p", "null", inputs, 4);
    expect_twins("hwupload_cuda,format=cuda,pad_cuda=iw:ih:eval=frame:passthrough=0", "null", inputs, 4);
}

TEST_F(Transfer, RefusesAChangeOfFormat)
{
    Graph graph("hwupload_cuda", make_test_pattern(nv12, size).frame());
    Frame out;
    EXPECT_EQ(graph.try_filter(make_test_pattern(p010, size).frame(), out), AVERROR(EINVAL));
    EXPECT_THAT(take_errors(), testing::HasSubstr("from nv12 to p010le"));
}

TEST_F(Transfer, LocksMemoryLazilyAndUnderTheCap)
{
    NEEDS_MOCK_DRIVER();
    const Image image(nv12, {4096, 4096});
    image.fill([](int c, int x, int y) { return c + x + y; });
    const Frame in = upload(image);
    {
        Graph graph("hwdownload,format=nv12", in);
        std::vector<Frame> held{graph.filter(in)};
        EXPECT_EQ(get_mock_driver()->page_locked_bytes(), 0);
        while (held.size() < 14)
            held.push_back(graph.filter(in));
        EXPECT_GT(get_mock_driver()->page_locked_bytes(), 200 << 20);
        EXPECT_LE(get_mock_driver()->page_locked_bytes(), 256 << 20);
        EXPECT_EQ(compute_psnr(Image(held.back()), image, 1), INFINITY);
    }
    EXPECT_EQ(get_mock_driver()->page_locked_bytes(), 0);
}

TEST_F(Transfer, UsesOrdinaryMemoryIfTheDriverRefuses)
{
    NEEDS_MOCK_DRIVER();
    for (const int skipped : {0, 1}) {
        get_mock_driver()->fail_call("cuMemHostAlloc", skipped, 2);
        expect_twins("hwupload_cuda,hwdownload,format=nv12", "null", frames(nv12, 4), 4);
        EXPECT_STREQ(get_mock_driver()->stop_failing(), "cuMemHostAlloc");
        EXPECT_EQ(take_errors(), "");
    }
}

} // namespace

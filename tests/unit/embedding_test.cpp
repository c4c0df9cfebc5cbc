// SPDX-License-Identifier: LGPL-2.1-or-later
// What an application brings: its own context and stream, its own threads, and a long life.
#include "fixture.h"

#include <fstream>
#include <thread>

namespace {

class Embedding : public OnGpu {
protected:
    static inline const Pad pad{{200, 120}, 22, 10};
    static std::string chain() { return "sobel_cuda," + pad.filter(); }

    static ReferenceImage expected(const Image& image)
    {
        const Image edges(image.format(), image.size());
        edges.fill([sobel = Gradient{}.expected(image), &image](int c, int x, int y) {
            return static_cast<int>(sobel(c, x, y)) << image.descriptor().comp[c].shift;
        });
        return pad.expected(edges);
    }

    static long resident_kilobytes()
    {
        long pages = 0;
        std::ifstream("/proc/self/statm") >> pages >> pages;
        return pages * 4;
    }

    static long free_device_kilobytes()
    {
        size_t free = 0;
        size_t total = 0;
        const auto current = gpu().enter();
        require_success(Gpu::symbol<CUresult(size_t*, size_t*)>("cuMemGetInfo_v2")(&free, &total));
        return static_cast<long>(free >> 10);
    }

    // Pinned memory is resident, and so counts as host memory.
    static void expect_flat_memory(long count, const std::function<void()>& work)
    {
        gpu(); // asking for free memory needs its context, which takes host memory to make
        const auto repeat = [&](long times) {
            for (long i = 0; i < times; i++)
                work();
            return std::pair{resident_kilobytes(), -free_device_kilobytes()};
        };
        const auto [host_before, device_before] = repeat(count / 10 + 10);
        const auto [host_after, device_after] = repeat(count);
        std::printf("%ld times: host memory grew by %ld KiB, device memory by %ld KiB\n", count,
                    host_after - host_before, device_after - device_before);
        EXPECT_LE(device_after, device_before);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) // they hold on to what is freed
        EXPECT_LT(host_after - host_before, 8 << 10);
#endif
    }
};

TEST_F(Embedding, InItsOwnContextAndStream)
{
    const Image image = make_test_pattern(p010, {131, 75});
    Frame out;
    {
        const Gpu own_gpu(Gpu::Context::own);
        const Frame in = own_gpu.upload(image, own_gpu.pool(p010, image.size()), {3, 7});
        out = Graph(chain(), in).filter(in);
        CUcontext current = nullptr;
        require_success(Gpu::api().cuCtxGetCurrent(&current));
        EXPECT_EQ(current, nullptr);
    }
    EXPECT_EQ(difference(download(out), expected(image)), "");
}

TEST_F(Embedding, OnSeveralThreads)
{
    const Gpu& shared = gpu();
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (uint64_t seed = 0; seed < 4; seed++) {
        threads.emplace_back([&shared, seed] {
            Random numbers(seed);
            const Buffer pool = shared.pool(nv12, {130, 74});
            std::optional<Graph> graph;
            for (int i = 0; i < 20; i++) {
                const Image image = Image::make_test_pattern(nv12, {130, 74}, numbers);
                const Frame in = upload_into(pool, image);
                if (i % 5 == 0)
                    graph.emplace("siti_cuda,sobel_cuda=stats=1:output=source," + chain(), in);
                EXPECT_EQ(difference(download(graph->filter(in)), expected(image)), "");
            }
        });
    }
}

TEST_F(Embedding, UploadsShareAContextWhileOneLives)
{
    const auto uploaded = [&] {
        const Frame in = make_test_pattern(nv12, {16, 16}).frame();
        return Graph("hwupload_cuda", in).filter(in);
    };
    const auto device_of = [](const Frame& frame) {
        return reinterpret_cast<const AVHWFramesContext*>(frame->hw_frames_ctx->data)->device_ctx;
    };
    const long contexts = get_mock_driver() ? get_mock_driver()->live_contexts() : 0;
    {
        const Frame first = uploaded();
        EXPECT_EQ(device_of(uploaded()), device_of(first));
    }
    EXPECT_EQ(get_mock_driver() ? get_mock_driver()->live_contexts() : 0, contexts);
}

TEST_F(Embedding, ForManyFrames)
{
    const Frame in = upload(make_test_pattern(nv12, {32, 16}));
    Graph graph("siti_cuda,cropdetect_cuda=mode=bars,canny_cuda,sobel_cuda,crop_cuda=30:14:mod(n\\,2),pad_"
                "cuda=32:32:transpose=clock:"
                "format=p010le",
                in);
    expect_flat_memory(setting("CUDAVF_FRAMES", 2000), [&] { graph.filter(in); });
}

TEST_F(Embedding, ForManyComposedFrames)
{
    const Frame in = upload(make_test_pattern(nv12, {32, 16}));
    in->pts = 0;
    Graph graph(
        "split=3[a][b][c];[b]convert_cuda=rgba,fade_cuda=out:0:9999:alpha=1[d];[a][d]overlay_cuda=mod(n\\,9):"
        "opacity=0.5+0.1*sin(t)[e];[e][c]hstack_cuda=height=8,tonemap_cuda=in_transfer=smpte2084",
        in);
    expect_flat_memory(setting("CUDAVF_FRAMES", 2000), [&] {
        in->pts++;
        graph.filter(in);
    });
}

TEST_F(Embedding, ForManyTransfers)
{
    const Image image = make_test_pattern(nv12, {800, 450});
    Graph graph("hwupload_cuda,hwdownload,format=nv12", image.frame(), 4);
    expect_flat_memory(setting("CUDAVF_FRAMES", 2000) / 20, [&] { graph.filter(image.frame()); });
}

TEST_F(Embedding, ThroughManyRebuilds)
{
    const Frame in = upload(make_test_pattern(nv12, {800, 450}));
    expect_flat_memory(setting("CUDAVF_REBUILDS", 5), [&] {
        Graph graph("split[a][b];[a]crop_cuda=32:32,siti_cuda,canny_cuda=sigma=1,sobel_cuda=stats=1:quantum="
                    "50,pad_cuda=64:36:fit=contain:"
                    "autocrop=1:fill=blur:transpose=clock:format=rgb24,nullsink;[b]hwdownload,format=nv12",
                    in);
        graph.filter(in);
        graph.filter(in);
    });
}

// The largest square that av_image_check_size allows, at six bytes a pixel.
TEST_F(Embedding, WithTheLargestFrame)
{
    NEEDS_GPU();
    constexpr int side = 16255;
    const Image tile = make_test_pattern(AV_PIX_FMT_YUV444P16, {257, 263});
    const Pad tiled{{side, side}, 0, 0, "wrap"};
    const Frame small = upload(tile);
    const Frame large = Graph(tiled.filter(), small).filter(small);
    const Image source = download(large);
    EXPECT_EQ(difference(source, tiled.expected(tile), {.stride = 101}), "");
    EXPECT_EQ(difference(apply_filters("sobel_cuda=scale=0.3", large),
                         Gradient{.scale = 0.3F}.expected(source), {.stride = 101}),
              "");
    EXPECT_EQ(difference(apply_filters("crop_cuda=iw-3:ih-3:3:3,pad_cuda=iw+3:ih+3:3:3,crop_cuda=64:64:iw:ih",
                                       large),
                         Pad{{64, 64}, 64 - side, 64 - side}.expected(source)),
              "");
    EXPECT_THAT(get_rejection_message("pad_cuda=iw+1:ih+1", large), HasSubstr("16256x16256"));
}

} // namespace

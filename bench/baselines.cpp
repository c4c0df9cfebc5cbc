// SPDX-License-Identifier: LGPL-2.1-or-later
#include "baselines.h"

#include "npp.h"

#include <cstring>
#include <stdexcept>

namespace bench {
namespace {

using CopyConstBorder = int(const void*, int, Size, void*, int, Size, int top, int left, uint32_t value,
                            NppContext);

// One plane of NV12 or P010.
struct PaddedPlane {
    int index, pixel_bytes;
    Size source, canvas;
    int x, y;
    uint32_t color;

    PaddedPlane(const Image& image, const Pad& pad, int plane)
        : index(plane), pixel_bytes(image.descriptor().comp[plane].step), source(image.size(plane)),
          canvas{pad.canvas.width >> plane, pad.canvas.height >> plane}, x(pad.x >> plane), y(pad.y >> plane),
          color(get_samples(pad.color, image)[plane] << image.descriptor().comp[0].shift)
    {
        color |= plane ? color << 4 * pixel_bytes : 0;
    }

    const char* bits() const { return pixel_bytes == 1 ? "8" : pixel_bytes == 2 ? "16" : "32"; }
};

Operation pad_with_memcpy(const PaddedPlane& p, CUstream stream)
{
    auto* memset_2d = Gpu::symbol<CUresult(uint8_t*, size_t, unsigned, size_t, size_t, CUstream)>(
        ("cuMemsetD2D" + std::string(p.bits()) + "Async").c_str());
    return [=](const AVFrame& in, const AVFrame& out) {
        const size_t pitch = out.linesize[p.index];
        const auto at = [&](size_t x, size_t y) { return out.data[p.index] + y * pitch + x * p.pixel_bytes; };
        const int right = p.x + p.source.width;
        const int bottom = p.y + p.source.height;
        for (const Area& bar :
             {Area{0, 0, p.canvas.width, p.y}, Area{0, bottom, p.canvas.width, p.canvas.height - bottom},
              Area{0, p.y, p.x, p.source.height}, Area{right, p.y, p.canvas.width - right, p.source.height}})
            if (bar.width && bar.height)
                require_success(memset_2d(at(bar.x, bar.y), pitch, p.color, bar.width, bar.height, stream));
        CUDA_MEMCPY2D copy{};
        copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
        copy.srcDevice = reinterpret_cast<CUdeviceptr>(in.data[p.index]);
        copy.srcPitch = in.linesize[p.index];
        copy.dstDevice = reinterpret_cast<CUdeviceptr>(at(p.x, p.y));
        copy.dstPitch = pitch;
        copy.WidthInBytes = static_cast<size_t>(p.source.width) * p.pixel_bytes;
        copy.Height = p.source.height;
        require_success(Gpu::api().cuMemcpy2DAsync(&copy, stream));
    };
}

Operation pad_with_npp(const PaddedPlane& p, const NppContext& context)
{
    auto* copy = npp<CopyConstBorder>("libnppidei.so", "nppiCopyConstBorder_" + std::string(p.bits()) +
                                                           (p.pixel_bytes == 4 ? "s" : "u") + "_C1R_Ctx");
    if (!copy)
        return {};
    return [=](const AVFrame& in, const AVFrame& out) {
        require_success(copy(in.data[p.index], in.linesize[p.index], p.source, out.data[p.index],
                             out.linesize[p.index], p.canvas, p.y, p.x, p.color, context));
    };
}

} // namespace

void time_pad_peers(Workload& workload, const Pad& pad)
{
    const PaddedPlane luma(workload.source(), pad, 0);
    const PaddedPlane chroma(workload.source(), pad, 1);
    const auto time = [&](const char* who, const Operation& first, const Operation& second) {
        const auto both = [&](const AVFrame& in, const AVFrame& out) {
            first(in, out);
            second(in, out);
        };
        if (first && second)
            workload.time_operation(who, workload.source().format(), pad.canvas, both,
                                    make_exact_check(pad.expected(workload.source())));
    };
    const NppContext context = npp_context(workload.gpu());
    time("NPP", pad_with_npp(luma, context), pad_with_npp(chroma, context));
    time("memset + memcpy", pad_with_memcpy(luma, context.stream), pad_with_memcpy(chroma, context.stream));
}

void time_npp_sobel(Workload& workload)
{
    auto* sobel = npp<SobelBorder>("libnppif.so", "nppiGradientVectorSobelBorder_8u16s_C1R_Ctx");
    if (!sobel)
        return;
    const Size size = workload.source().size();
    const NppContext context = npp_context(workload.gpu());
    const auto magnitude = [&](const AVFrame& in, const AVFrame& out) {
        require_success(sobel(in.data[0], in.linesize[0], size, {0, 0}, nullptr, 0, nullptr, 0, out.data[0],
                              out.linesize[0], nullptr, 0, size, npp_mask_3x3, npp_norm_l2,
                              npp_border_replicate, context));
    };
    // NPP neither clips nor truncates.
    const auto check = [expected = Gradient{.border = "replicate"}.expected(workload.source()),
                        size](const Image& image) {
        for (int x = 0; x < size.width; x++)
            if (std::abs(std::min(image.at(0, x, x % size.height), 255) - expected(0, x, x % size.height)) >
                1)
                return "wrong in column " + std::to_string(x);
        return std::string();
    };
    workload.time_operation("NPP", AV_PIX_FMT_P016, size, magnitude, check);
}

EmptyKernel::EmptyKernel()
{
    require_success(Gpu::api().cuModuleLoadData(
        &module_, ".version 6.3\n.target sm_50\n.address_size 64\n.visible .entry nothing() { ret; }\n"));
    require_success(Gpu::api().cuModuleGetFunction(&function_, module_, "nothing"));
}

void EmptyKernel::launch(unsigned blocks, unsigned threads, CUstream stream) const
{
    require_success(
        Gpu::api().cuLaunchKernel(function_, blocks, 1, 1, threads, 1, 1, 0, stream, nullptr, nullptr));
}

void time_empty_launch(const Gpu& gpu)
{
    const auto current = gpu.enter();
    const EmptyKernel kernel;
    report("limits", "", "", "empty launch", time_frames(gpu, [&] { kernel.launch(1, 32, gpu.stream()); }));
}

void time_link(const Gpu& gpu, size_t bytes)
{
    const CudaFunctions& cu = Gpu::api();
    const auto current = gpu.enter();
    const Buffer buffer = gpu.allocate(bytes);
    const auto device = reinterpret_cast<CUdeviceptr>(buffer->data);
    void* host = nullptr;
    require_success(Gpu::symbol<CUresult(void**, size_t, unsigned)>("cuMemHostAlloc")(&host, bytes, 0));
    std::memset(host, 1, bytes);
    report("limits", "", "", "pinned upload", time_frames(gpu, [&] {
               require_success(cu.cuMemcpyHtoDAsync(device, host, bytes, gpu.stream()));
           }));
    report("limits", "", "", "pinned download", time_frames(gpu, [&] {
               require_success(cu.cuMemcpyDtoHAsync(host, device, bytes, gpu.stream()));
           }));
    require_success(Gpu::symbol<CUresult(void*)>("cuMemFreeHost")(host));
}

} // namespace bench

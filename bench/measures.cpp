// SPDX-License-Identifier: LGPL-2.1-or-later
#include "measures.h"

#include "cases.h"
#include "footage.h"
#include "kernels/cropdetect/line_stats_params.h"
#include "kernels/siti/siti_params.h"
#include "npp.h"
#include "tests/support/launch_hook.h"
#include "tests/support/reference_metrics.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace bench {
namespace {

using CannyBytes = int(Size, int*);
using CannyBorder = int(const void*, int, Size, NppPoint, void*, int, Size, int filter, int mask, int16_t low,
                        int16_t high, int norm, int border, void* scratch, NppContext);
using DeviationBytes = int(Size, size_t*, NppContext);
using Deviation = int(const void*, int, Size, void* scratch, void* mean, void* deviation, NppContext);

// The blur's rounding can move a few edges.
void time_blurred_canny(Workload& workload, const Canny& canny)
{
    const std::string format = workload.source().descriptor().name;
    for (const std::string sigma : {"1.4", "5"}) {
        const Image expected =
            apply_filters("gblur=" + sigma + ",format=" + format + ",hwupload_cuda," + canny.filter(),
                          workload.source().frame());
        workload.time_graph("sigma " + sigma, canny.filter() + ":sigma=" + sigma, [&](const Image& actual) {
            return compute_psnr(actual, expected, 0) > 30 ? "" : "the edges are not those of gblur's output";
        });
    }
}

void time_canny(Workload& workload, const std::string& who, const Canny& canny)
{
    workload.time_graph(who, canny.filter(), make_exact_check(canny.expected(workload.source())));
}

void time_npp_canny(Workload& workload, const Canny& canny)
{
    auto* bytes_for = npp<CannyBytes>("libnppif.so", "nppiFilterCannyBorderGetBufferSize");
    auto* filter = npp<CannyBorder>("libnppif.so", "nppiFilterCannyBorder_8u_C1R_Ctx");
    if (!bytes_for || !filter)
        return;
    const Size size = workload.source().size();
    int bytes = 0;
    require_success(bytes_for(size, &bytes));
    const Buffer scratch = workload.gpu().allocate(bytes);
    const NppContext context = npp_context(workload.gpu());
    const auto find_edges = [&](const AVFrame& in, const AVFrame& out) {
        require_success(filter(in.data[0], in.linesize[0], size, {0, 0}, out.data[0], out.linesize[0], size,
                               0, npp_mask_3x3, static_cast<int16_t>(canny.low),
                               static_cast<int16_t>(canny.high), npp_norm_l1, npp_border_replicate,
                               scratch->data, context));
    };
    // Its picture is another, but it should have most of the same edges.
    workload.time_operation("NPP", nv12, size, find_edges, [&](const Image& image) {
        const std::vector<bool> edges = canny.edges(workload.source());
        long shared = 0;
        for (int i = 0; i < size.width * size.height; i++)
            shared += edges[i] && image.at(0, i % size.width, i / size.width);
        return 2 * shared > std::ranges::count(edges, true) ? "" : "it has other edges";
    });
}

void time_npp_si(Workload& workload)
{
    auto* sobel = npp<SobelBorder>("libnppif.so", "nppiGradientVectorSobelBorder_8u16s_C1R_Ctx");
    auto* bytes_for = npp<DeviationBytes>("libnppist.so", "nppiMeanStdDevGetBufferHostSize_16u_C1R_Ctx");
    auto* deviation = npp<Deviation>("libnppist.so", "nppiMean_StdDev_16u_C1R_Ctx");
    if (!sobel || !bytes_for || !deviation)
        return;
    const Size size = workload.source().size();
    const NppContext context = npp_context(workload.gpu());
    size_t bytes = 0;
    require_success(bytes_for(size, &bytes, context));
    const Buffer scratch = workload.gpu().allocate(bytes),
                 results = workload.gpu().allocate(2 * sizeof(double));
    const auto measure = [&](const AVFrame& in, const AVFrame& out) {
        require_success(sobel(in.data[0], in.linesize[0], size, {0, 0}, nullptr, 0, nullptr, 0, out.data[0],
                              out.linesize[0], nullptr, 0, size, npp_mask_3x3, npp_norm_l2,
                              npp_border_replicate, context));
        require_success(deviation(out.data[0], out.linesize[0], size, scratch->data,
                                  results->data + sizeof(double), results->data, context));
    };
    workload.time_operation("NPP", AV_PIX_FMT_P016, size, measure, [&](const Image&) {
        double si = 0;
        std::memcpy(&si, workload.gpu().read(results->data, sizeof si).data(), sizeof si);
        return std::abs(si * 255 / 219 / compute_spatial_information(workload.source()) - 1) < 0.05
                   ? ""
                   : "its SI is wrong";
    });
}

// A filter that waits for each result has its kernel timed by launching it again and again on other frames.
// `source_of` finds the plane that a launch reads.
template <class Params>
void time_kernel(Workload& workload, const std::string& who, const std::string& filter,
                 cudavf::Plane& (*source_of)(Params&), const std::function<bool(const AVFrame&)>& is_right)
{
    std::function<void(const Launch&)> on_launch = [](const Launch& launch) { launch.proceed(); };
    const LaunchHook hook(workload.gpu(), [&](const Launch& launch) { on_launch(launch); });
    Graph graph(filter, workload.frame());
    graph.filter(workload.frame());
    if (!is_right(*graph.filter(workload.frame())))
        throw std::runtime_error(filter + " gives a wrong result");
    on_launch = [&](const Launch& launch) {
        if (launch.kernel == "collect")
            return launch.proceed();
        cudavf::Plane& source = source_of(*static_cast<Params*>(launch.arguments[0]));
        workload.time_launches(who, [&](const AVFrame& in) {
            source.data = in.data[0];
            launch.proceed();
        });
    };
    graph.filter(workload.frame());
}

double figure(const AVFrame& frame, const char* key)
{
    return std::stod(av_dict_get(frame.metadata, key, nullptr, 0)->value);
}

void time_siti_kernel(Workload& workload, const std::string& who, const std::string& filter)
{
    time_kernel<cudavf::SitiParams>(
        workload, who, filter, [](auto& params) -> cudavf::Plane& { return params.current.plane; },
        [&](const AVFrame& out) {
            return filter != "siti_cuda" || std::abs(figure(out, "lavfi.siti.si") -
                                                     compute_spatial_information(workload.source())) <= 0.01;
        });
}

} // namespace

void canny(const Gpu& gpu)
{
    const Canny usual{20, 60};
    for (const auto& [format, size] : {std::pair{nv12, Size{1280, 720}},
                                       {nv12, hd},
                                       {nv12, uhd},
                                       {AV_PIX_FMT_P010, uhd},
                                       {AV_PIX_FMT_BGR0, hd}}) {
        Workload workload(gpu, "canny", load_footage(gpu, format, size), name(size) + " footage");
        time_canny(workload, "ours", usual);
        time_blurred_canny(workload, usual);
        if (format == nv12)
            time_npp_canny(workload, usual);
    }
    for (const Size size : {hd, uhd}) {
        Workload winding(gpu, "canny", make_spiral(nv12, size), name(size) + " spiral");
        time_canny(winding, "ours", {20, 90});
        Workload noise(gpu, "canny", nv12, size, name(size) + " noise, nearly all weak");
        time_canny(noise, "ours", {0, 1300});
    }
}

void siti(const Gpu& gpu)
{
    for (const auto& [format, size] : {std::pair{nv12, hd}, {nv12, uhd}, {AV_PIX_FMT_P010, uhd}}) {
        Workload workload(gpu, "siti", load_footage(gpu, format, size), name(size) + " footage");
        time_siti_kernel(workload, "kernel", "siti_cuda");
        time_siti_kernel(workload, "kernel, 2022", "siti_cuda=edition=2022");
        workload.time_graph("with the wait", "siti_cuda",
                            make_exact_check(Pad{size}.expected(workload.source())), true);
        if (format == nv12)
            time_npp_si(workload);
    }
    Workload noise(gpu, "siti", nv12, uhd, name(uhd) + " noise");
    time_siti_kernel(noise, "kernel", "siti_cuda");
}

void cropdetect(const Gpu& gpu)
{
    for (const auto& [format, size] : {std::pair{nv12, Size{1366, 768}},
                                       {nv12, Size{1080, 1920}},
                                       {nv12, hd},
                                       {nv12, uhd},
                                       {AV_PIX_FMT_P010, uhd},
                                       {AV_PIX_FMT_BGR0, uhd},
                                       {nv12, uhd8}}) {
        const Size picture{size.width, size.height * 3 / 8 * 2};
        const std::string canvas = "pad_cuda=" + format_as_options(size) + ":-1:-1";
        const Image inside = load_footage(gpu, format, picture);
        const Image boxed = apply_filters(canvas, upload_into(gpu.pool(format, picture), inside));
        Workload workload(gpu, "cropdetect", boxed, name(size) + " letterbox");
        workload.time_copy(size);
        time_kernel<cudavf::LineStatsParams>(
            workload, "kernel", "cropdetect_cuda=mode=bars",
            [](auto& params) -> cudavf::Plane& { return params.src; },
            [&](const AVFrame& out) { return figure(out, "lavfi.cropdetect.h") == picture.height; });
        workload.time_graph("with the wait", "cropdetect_cuda=mode=bars",
                            make_exact_check(Pad{size}.expected(boxed)), true);
        workload.time_graph("autocrop", canvas + ":fit=contain:autocrop=1",
                            make_exact_check(Pad{size}.expected(boxed)), true);
    }
}

} // namespace bench

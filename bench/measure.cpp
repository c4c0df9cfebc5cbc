// SPDX-License-Identifier: LGPL-2.1-or-later
// Times filters through libavfilter, and their peers, and prints lines of JSON for bench/run.py.
// usage: measure GROUP...    Linked with stock FFmpeg, it takes the groups whose names start with stock-.
#include "baselines.h"
#include "cases.h"
#include "geometry.h"
#include "gpu_lock.h"
#include "hdr.h"
#include "measures.h"
#include "preemption.h"
#include "sweep.h"

#include <cstdio>
#include <map>

using namespace bench;

namespace {

constexpr Size largest{16240, 16240}; // within 16 pixels of the largest square that FFmpeg allows
constexpr Size all_sizes[] = {{854, 480}, {1280, 720}, {1366, 768}, {1080, 1920}, hd, uhd, uhd8};
constexpr AVPixelFormat all_formats[] = {nv12, AV_PIX_FMT_P010, AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV444P16,
                                         AV_PIX_FMT_BGRA};

Pad make_centered_pad(Size picture, Size canvas)
{
    return {canvas, (canvas.width - picture.width) / 4 * 2, (canvas.height - picture.height) / 4 * 2};
}

Size get_letterboxed_size(Size canvas)
{
    return {canvas.width, canvas.height * 10 / 27 * 2};
}

struct PadCase {
    AVPixelFormat format;
    Size picture, canvas;
    bool with_peers;
};

std::vector<PadCase> list_pad_cases()
{
    std::vector<PadCase> cases;
    for (const Size canvas : all_sizes)
        cases.push_back({nv12, get_letterboxed_size(canvas), canvas, true});
    cases.push_back({nv12, {1918, 802}, hd, true});
    for (const Size canvas : {hd, uhd, uhd8}) {
        cases.push_back({nv12, {canvas.width * 3 / 4, canvas.height}, canvas, true});
        for (const AVPixelFormat format : all_formats) // thin bars: nearly all copy, ragged and unaligned
            cases.push_back({format, {canvas.width - 12, canvas.height - 4}, canvas, false});
        cases.push_back({AV_PIX_FMT_P010, get_letterboxed_size(canvas), canvas, true});
    }
    cases.push_back({AV_PIX_FMT_P010, get_letterboxed_size(largest), largest, false});
    return cases;
}

void pad(const Gpu& gpu, bool stock)
{
    for (const auto& [format, picture, canvas, with_peers] : list_pad_cases()) {
        if (stock && format != nv12 && format != AV_PIX_FMT_YUV420P)
            continue;
        const Pad pad = make_centered_pad(picture, canvas);
        Workload workload(gpu, "pad", format, picture, format_sizes(picture, canvas));
        workload.time_graph(stock ? "stock" : "ours", pad.filter(),
                            make_exact_check(pad.expected(workload.source())));
        if (!stock)
            workload.time_copy(canvas);
        if (!stock && with_peers)
            time_pad_peers(workload, pad);
    }
}

void time_gradients(Workload& workload, const std::vector<Gradient>& gradients)
{
    workload.time_copy(workload.source().size());
    for (const Gradient& gradient : gradients)
        workload.time_graph(
            gradient.filter(), gradient.filter(),
            make_tolerance_check(gradient.tolerance(workload.source()), gradient.expected(workload.source())),
            gradient.stats);
}

void time_sobel(const Gpu& gpu, AVPixelFormat format, Size size)
{
    Workload workload(gpu, "sobel", format, size, name(size));
    time_gradients(workload, {{}, {.scale = 0.3F, .delta = 16}, {.planes = 1}});
    if (format == nv12)
        time_npp_sobel(workload);
}

void sobel(const Gpu& gpu)
{
    for (const AVPixelFormat format : all_formats)
        for (const Size size : all_sizes)
            if (format == nv12 || size.width >= hd.width)
                time_sobel(gpu, format, size);
    time_sobel(gpu, AV_PIX_FMT_P010, largest);
}

void time_modes(const Gpu& gpu)
{
    for (const AVPixelFormat format : {nv12, AV_PIX_FMT_P010, AV_PIX_FMT_BGRA}) {
        Workload workload(gpu, "modes", format, uhd, name(uhd));
        time_gradients(workload, {{.norm = "l1"},
                                  {.norm = "mean"},
                                  {.norm = "sum"},
                                  {.border = "replicate"},
                                  {.border = "zero"},
                                  {.border = "crop"},
                                  {.threshold = 100},
                                  {.invert = true},
                                  {.gray = true},
                                  {.output = "overlay"},
                                  {.output = "source", .stats = true},
                                  {.op = "prewitt"},
                                  {.op = "scharr"},
                                  {.op = "roberts"},
                                  {.op = "kirsch"}});
    }
}

void time_fit(const Gpu& gpu, bool stock, Size picture, Size scaled, Size canvas)
{
    Workload workload(gpu, "fit", nv12, picture, format_sizes(picture, canvas));
    const std::string scale = "=" + format_as_options(scaled);
    const std::string pad = "=" + format_as_options(canvas) + ":-1:-1";
    const std::string cpu = "scale" + scale + ":flags=bicubic,pad" + pad;
    if (stock)
        workload.time_graph("stock", "scale_cuda" + scale + ":interp_algo=bicubic,pad_cuda" + pad,
                            make_psnr_check(workload, cpu, 10));
    else
        workload.time_graph("ours", "pad_cuda" + pad + ":fit=contain", make_psnr_check(workload, cpu, 40));
}

void fit(const Gpu& gpu, bool stock)
{
    time_fit(gpu, stock, {3840, 1600}, {1920, 800}, hd);
    time_fit(gpu, stock, {1440, 1080}, {2880, 2160}, uhd);
    time_fit(gpu, stock, {1280, 534}, {1920, 802}, hd);
    time_fit(gpu, stock, uhd, {1280, 720}, {1280, 960});
}

// `picture` is the size in front, after any scaling.
void time_blurs(Workload& workload, Size picture, Size canvas)
{
    const Pad pad = make_centered_pad(picture, canvas);
    const std::string size = format_as_options(canvas);
    const std::string ours = "pad_cuda=" + size + ":fit=contain:fill=blur:sigma=";
    const std::string cpu = "format=yuv420p,split[front][back];[front]scale=" + format_as_options(picture) +
                            "[scaled];[back]scale=" + size +
                            ":force_original_aspect_ratio=increase,crop=" + size + ",gblur=";
    const std::string overlay =
        "[blurred];[blurred][scaled]overlay=" + std::to_string(pad.x) + ":" + std::to_string(pad.y);
    for (const std::string sigma : {"1", "2", "5", "20", "100", "1000"})
        workload.time_graph("blur " + sigma, ours + sigma,
                            make_psnr_check(workload, std::string(cpu).append(sigma).append(overlay), 20));
}

void time_padding(const Gpu& gpu)
{
    for (const auto& [picture, canvas] :
         {std::pair{Size{608, 1080}, hd}, {{1214, 2160}, uhd}, {get_letterboxed_size(uhd), uhd}}) {
        Workload workload(gpu, "bars", nv12, picture, format_sizes(picture, canvas));
        workload.time_copy(canvas);
        Pad pad = make_centered_pad(picture, canvas);
        for (const char* fill : {"smear", "mirror", "reflect", "wrap"}) {
            pad.fill = fill;
            workload.time_graph(fill, pad.filter(), make_exact_check(pad.expected(workload.source())));
        }
        time_blurs(workload, picture, canvas);
    }
    {
        const Size portrait{1080, 1920};
        Workload workload(gpu, "bars", nv12, portrait, name(portrait) + " fitted in " + name(hd));
        workload.time_copy(hd);
        time_blurs(workload, {608, 1080}, hd);
    }
    for (const Size size : {hd, uhd}) {
        const Pad inverse{{size.width * 3 / 4, size.height}, -size.width / 8 - 2};
        Workload workload(gpu, "bars", nv12, size, name(inverse.canvas) + " of " + name(size));
        workload.time_copy(inverse.canvas);
        workload.time_graph("crop", "crop_cuda=iw*3/4:ih:iw/8+2",
                            make_exact_check(inverse.expected(workload.source())));
    }
}

void preemption(const Gpu& gpu)
{
    for (const auto& [format, size] : {std::pair{nv12, uhd}, {AV_PIX_FMT_YUV444P16, uhd8}}) {
        const Workload workload(gpu, "preemption", format, size, name(size));
        for (const int quantum : {0, 1, 20, 100})
            time_preemption(workload, name(size) + " " + av_get_pix_fmt_name(format), quantum);
    }
}

// From an open device to the first frame, finished.
void time_start_up(const Gpu& gpu)
{
    const Frame in = upload_into(gpu.pool(nv12, {64, 64}), Image(nv12, {64, 64}));
    download(in);
    for (const char* chain :
         {"sobel_cuda,pad_cuda=128:128",
          "pad_cuda=1920:1080:fit=contain:format=nv12:out_color_matrix=bt709:out_range=tv",
          "convert_cuda=yuv420p:out_color_matrix=bt709:in_color_matrix=bt2020",
          "convert_cuda=yuv420p:out_color_matrix=bt709:in_color_matrix=bt2020:in_transfer=smpte2084",
          "pad_cuda=640:640:fit=contain:format=rgb24", "canny_cuda", "siti_cuda",
          "cropdetect_cuda=mode=bars"}) {
        const auto start = Clock::now();
        apply_filters(chain, in);
        report("start-up", "nv12", "", chain, {0, 0, get_microseconds_since(start)});
    }
}

void time_limits(const Gpu& gpu)
{
    time_empty_launch(gpu);
    time_link(gpu, size_t{uhd.width} * uhd.height * 3 / 2);
    Workload workload(gpu, "limits", nv12, hd, "");
    const Check unchanged = make_exact_check(Pad{hd}.expected(workload.source()));
    workload.time_graph("graph of null", "null", unchanged);
    workload.time_graph("graph of pad_cuda", "pad_cuda=passthrough=0", unchanged);
    workload.time_graph("graph of sobel_cuda", "sobel_cuda",
                        make_exact_check(Gradient{}.expected(workload.source())));
}

} // namespace

int main(int count, char** arguments)
try {
    const std::map<std::string, void (*)(const Gpu&)> groups = {
        {"limits", time_limits},
        {"sobel", sobel},
        {"modes", time_modes},
        {"bars", time_padding},
        {"preemption", preemption},
        {"start-up", time_start_up},
        {"zoom", time_zoom},
        {"canny", canny},
        {"siti", siti},
        {"cropdetect", cropdetect},
        {"convert", convert},
        {"tonemap", time_tone_mapping},
        {"sweep", time_every_filter},
        {"rotate", time_rotation},
        {"stock-convert", time_stock_conversion},
        {"stock-rotate", time_stock_rotation},
        {"pad", [](const Gpu& gpu) { pad(gpu, false); }},
        {"stock-pad", [](const Gpu& gpu) { pad(gpu, true); }},
        {"fit", [](const Gpu& gpu) { fit(gpu, false); }},
        {"stock-fit", [](const Gpu& gpu) { fit(gpu, true); }},
    };
    av_log_set_level(AV_LOG_ERROR);
    set_gpu_lock(LOCK_EX);
    const Gpu gpu;
    for (int i = 1; i < count; i++)
        groups.at(arguments[i])(gpu);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "measure: %s\n", error.what());
    return 1;
}

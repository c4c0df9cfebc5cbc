// SPDX-License-Identifier: LGPL-2.1-or-later
#include "geometry.h"

#include "cases.h"
#include "npp.h"
#include "tests/support/reference_scale.h"

#include <cmath>

namespace bench {
namespace {

constexpr AVPixelFormat p010 = AV_PIX_FMT_P010;
constexpr AVPixelFormat rgb24 = AV_PIX_FMT_RGB24;
constexpr Size scope{3840, 1600}, model{640, 640}, in_model{640, 360};
constexpr const char* rotated_and_fitted = "transpose=clock,scale=608:1080:flags=bicubic,pad=1920:1080:-1:-1";
constexpr const char* narrowed_and_fitted = "scale=1920:800:flags=bicubic,format=nv12,pad=1920:1080:-1:-1";

using Nv12ToRgb = int(const uint8_t* const*, int, void*, int, Size, NppContext);
using Resize = int(const void*, int, Size, Area, void*, int, Size, Area, int interpolation, NppContext);
using CopyConstBorder = int(const void*, int, Size, void*, int, Size, int top, int left, const uint8_t* value,
                            NppContext);
constexpr int npp_linear = 2;

Check get_converted_reference(const Workload& workload)
{
    return [&](const Image& image) {
        return make_tolerance_check(1, convert_image(workload.source(), image))(image);
    };
}

// NPP repeats chroma instead of interpolating it, so only red's own formula at the first pixel is checked.
std::string has_npp_color(const Image& source, const Image& image)
{
    const double red = 1.164 * (source.at(0, 0, 0) - 16) + 1.793 * (source.at(2, 0, 0) - 128);
    return std::abs(image.at(0, 0, 0) - std::clamp(red, 0.0, 255.0)) < 3 ? "" : "the first pixel is wrong";
}

// Noise comes out near mid-gray, between bars of 114.
std::string is_letterboxed(const Image& image)
{
    double sum = 0;
    for (int x = 0; x < model.width; x++)
        sum += image.at(1, x, 320);
    const bool has_bars = image.at(0, 9, 139) == 114 && image.at(2, 9, 500) == 114;
    return has_bars && std::abs(sum / model.width - 128) < 12 &&
                   image.at(0, 9, 140) + image.at(1, 9, 140) != 228
               ? ""
               : "it is not a letterbox";
}

void time_npp_rgb(Workload& workload, bool letterboxes)
{
    auto* to_rgb = npp<Nv12ToRgb>("libnppicc.so", "nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx");
    auto* resize = npp<Resize>("libnppig.so", "nppiResize_8u_C3R_Ctx");
    auto* border = npp<CopyConstBorder>("libnppidei.so", "nppiCopyConstBorder_8u_C3R_Ctx");
    if (!to_rgb || !resize || !border)
        return;
    const NppContext context = npp_context(workload.gpu());
    const Size size = workload.source().size();
    if (!letterboxes) {
        workload.time_operation(
            "NPP", rgb24, size,
            [&](const AVFrame& in, const AVFrame& out) {
                require_success(to_rgb(in.data, in.linesize[0], out.data[0], out.linesize[0], size, context));
            },
            [&](const Image& image) { return has_npp_color(workload.source(), image); });
        return;
    }
    const Buffer large = workload.gpu().allocate(size_t{3} * size.width * size.height);
    const Buffer small = workload.gpu().allocate(size_t{3} * in_model.width * in_model.height);
    const uint8_t gray[] = {114, 114, 114};
    workload.time_operation(
        "NPP", rgb24, model,
        [&](const AVFrame& in, const AVFrame& out) {
            require_success(to_rgb(in.data, in.linesize[0], large->data, 3 * size.width, size, context));
            require_success(resize(large->data, 3 * size.width, size, {0, 0, size.width, size.height},
                                   small->data, 3 * in_model.width, in_model,
                                   {0, 0, in_model.width, in_model.height}, npp_linear, context));
            require_success(border(small->data, 3 * in_model.width, in_model, out.data[0], out.linesize[0],
                                   model, 140, 0, gray, context));
        },
        is_letterboxed);
}

void time_conversion(const Gpu& gpu, AVPixelFormat from, AVPixelFormat to, Size size,
                     const std::string& options = "")
{
    const std::string format = av_get_pix_fmt_name(to);
    Workload workload(gpu, "convert", from, size, name(size) + " to " + format + options);
    if (!workload.source().is_rgb())
        workload.set_matrix(AVCOL_SPC_BT470BG); // so that out_color_matrix=bt709 converts
    workload.time_graph("ours", "convert_cuda=" + format + options, get_converted_reference(workload));
    const auto bits = [](AVPixelFormat f) { return av_get_padded_bits_per_pixel(av_pix_fmt_desc_get(f)); };
    workload.time_copy(size, bits(to) > bits(from) ? to : from);
    if (from == nv12 && to == rgb24)
        time_npp_rgb(workload, false);
}

} // namespace

void time_rotation(const Gpu& gpu)
{
    for (const Size size : {hd, uhd, Size{2704, 1520}}) {
        for (const AVPixelFormat format : {nv12, p010, AV_PIX_FMT_BGRA}) {
            Workload workload(gpu, "rotate", format, size, name(size));
            workload.time_copy(size);
            for (const std::string direction : {"clock", "reversal"})
                workload.time_graph(direction, "pad_cuda=transpose=" + direction,
                                    make_exact_check(rotate_image(workload.source(), direction)));
        }
    }
    Workload workload(gpu, "rotate", nv12, uhd, name(uhd) + " fitted in " + name(hd));
    workload.time_graph("clock", "pad_cuda=1920:1080:fit=contain:transpose=clock",
                        make_psnr_check(workload, rotated_and_fitted, 40));
}

void time_stock_rotation(const Gpu& gpu)
{
    for (const Size size : {hd, uhd, Size{2704, 1520}}) {
        for (const AVPixelFormat format : {nv12, p010}) {
            Workload workload(gpu, "rotate", format, size, name(size));
            workload.time_graph("stock", "transpose_cuda=clock",
                                make_psnr_check(workload, "transpose=clock", 40));
        }
    }
    Workload workload(gpu, "rotate", nv12, uhd, name(uhd) + " fitted in " + name(hd));
    workload.time_graph(
        "stock", "transpose_cuda=clock,scale_cuda=608:1080:interp_algo=bicubic,pad_cuda=1920:1080:-1:-1",
        make_psnr_check(workload, rotated_and_fitted, 10));
}

void time_zoom(const Gpu& gpu)
{
    const std::string blur = "pad_cuda=1920:1080:fit=contain:fill=blur";
    Workload workload(gpu, "zoom", nv12, hd, "a part of " + name(hd) + " under a blur");
    for (const auto& [who, grows] : {std::pair{"pan", 0}, {"zoom", 1}}) {
        const auto animate = [grows = grows](AVFrame& frame, size_t count) {
            frame.crop_left = count % 200 * 2;
            frame.crop_right = 900 - (grows ? 0 : frame.crop_left);
            frame.crop_top = grows * (count % 200) * 2;
        };
        workload.time_animation(who, blur, animate);
    }

    for (const auto& [format, from, to] : {std::tuple{nv12, scope, hd},
                                           {nv12, uhd, Size{1280, 720}},
                                           {nv12, Size{1280, 534}, hd},
                                           {p010, uhd, hd}}) {
        for (const auto& [who, slack] : {std::pair{"aligned", 0}, {"odd pitch", 2}}) {
            Workload packed(gpu, "zoom", format, from, format_sizes(from, to), Packing{0, slack});
            const std::string fit = "pad_cuda=" + format_as_options(to) + ":fit=contain";
            const Frame aligned = upload_into(gpu.pool(format, from), packed.source());
            packed.time_graph(who, fit, make_exact_check(Pad{to}.expected(apply_filters(fit, aligned))));
        }
    }
}

void convert(const Gpu& gpu)
{
    const AVPixelFormat bgr0 = AV_PIX_FMT_BGR0, yuv420p = AV_PIX_FMT_YUV420P, yuv444p = AV_PIX_FMT_YUV444P;
    for (const auto& [from, to] : {std::pair{nv12, rgb24},
                                   {nv12, bgr0},
                                   {nv12, AV_PIX_FMT_GBRP},
                                   {nv12, AV_PIX_FMT_RGB48LE},
                                   {rgb24, nv12},
                                   {nv12, p010},
                                   {nv12, yuv420p},
                                   {nv12, yuv444p},
                                   {nv12, AV_PIX_FMT_GRAY8},
                                   {p010, nv12},
                                   {p010, rgb24},
                                   {yuv420p, nv12},
                                   {yuv420p, rgb24},
                                   {AV_PIX_FMT_YUV420P10, p010},
                                   {AV_PIX_FMT_P210, nv12},
                                   {yuv444p, nv12},
                                   {AV_PIX_FMT_YUV444P16, p010},
                                   {bgr0, nv12},
                                   {bgr0, rgb24}})
        time_conversion(gpu, from, to, uhd);
    for (const AVPixelFormat format : {nv12, p010, yuv420p})
        time_conversion(gpu, format, format, uhd, ":out_color_matrix=bt709");
    time_conversion(gpu, nv12, nv12, uhd, ":out_range=pc");
    for (const Size size : {hd, Size{1366, 768}, uhd8})
        time_conversion(gpu, nv12, rgb24, size);

    Workload to_float(gpu, "convert", nv12, uhd, name(uhd) + " to gbrpf32le");
    to_float.set_matrix(AVCOL_SPC_BT709);
    to_float.time_graph("ours", "convert_cuda=gbrpf32le", [&](const Image& image) {
        return get_converted_reference(to_float)(
            apply_filters("convert_cuda=gbrp16le", upload_into(gpu.pool(image.format(), uhd), image)));
    });
    to_float.time_copy(uhd, AV_PIX_FMT_GBRPF32LE);

    Workload letterbox(gpu, "convert", nv12, hd, format_sizes(hd, model) + " rgb24");
    const std::string to_model = "pad_cuda=640:640:fit=contain:color=0x727272:format=rgb24";
    letterbox.time_graph("ours", to_model, is_letterboxed);
    letterbox.time_graph("ours, bilinear", to_model + ":interp_algo=bilinear:antialias=0", is_letterboxed);
    time_npp_rgb(letterbox, true);

    Workload narrowed(gpu, "convert", p010, scope, format_sizes(scope, hd) + " nv12");
    narrowed.time_graph("ours", "pad_cuda=1920:1080:fit=contain:format=nv12",
                        make_psnr_check(narrowed, narrowed_and_fitted, 40));
}

void time_stock_conversion(const Gpu& gpu)
{
    Workload workload(gpu, "convert", p010, scope, format_sizes(scope, hd) + " nv12");
    workload.time_graph("stock",
                        "scale_cuda=1920:800:interp_algo=bicubic:format=nv12,pad_cuda=1920:1080:-1:-1",
                        make_psnr_check(workload, narrowed_and_fitted, 10));
}

} // namespace bench

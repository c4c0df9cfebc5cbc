// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts CUDA frames to what an encoder needs.
#include "append_filter.h"
#include "base/default_matrix.h"
#include "base/filter_registry.h"
#include "ffmpeg_hooks.h"
#include "negotiation/conditional_filter.h"

extern "C" {
#include "libavcodec/avcodec.h"
#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "libavutil/pixdesc.h"
}

#include <cstdio>
#include <utility>

using namespace cudavf;

namespace {

using String = std::unique_ptr<char, decltype(&av_free)>;

bool may_output_cuda_frames(AVFilterContext* filter)
{
    AVPixelFormat format = AV_PIX_FMT_NONE;
    if (get_filter_name(*filter) == "buffer")
        av_opt_get_pixel_fmt(filter->priv, "pix_fmt", 0, &format);
    return format == AV_PIX_FMT_CUDA || is_cuda_filter(filter) || is_cuda_upload(*filter);
}

bool may_have_cuda_frames(const AVFilterGraph& graph)
{
    return std::ranges::any_of(get_filters(graph), may_output_cuda_frames);
}

String name_conditional_filter(std::string_view condition, const char* filter_name, const char* options)
{
    return {
        av_asprintf("%.*s%s=%s", static_cast<int>(condition.size()), condition.data(), filter_name, options),
        av_free};
}

// An encoder that was opened for CUDA frames gets them from software frames too.
int append_pad_filter(AVFilterContext** last, int* pad, const CudaOutput& output, const char* options)
{
    if (output.is_open && output.sw_format != AV_PIX_FMT_NONE)
        return append_filter(last, pad, "pad_cuda", "autoscale_cuda", options);
    const String name = name_conditional_filter(if_cuda_frames, "pad_cuda", options);
    return name ? append_filter(last, pad, "null", name.get(), "") : AVERROR(ENOMEM);
}

// The -pix_fmt of an encoder that takes it in CUDA frames too, and else AV_PIX_FMT_NONE.
AVPixelFormat get_requested_sw_format(const CudaOutput& output, const CudaOutputFormat& format)
{
    const AVPixFmtDescriptor* descriptor = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(format.format));
    if (!descriptor || !output.encoder || output.is_open || !format.is_conversion_allowed ||
        (descriptor->flags & AV_PIX_FMT_FLAG_HWACCEL))
        return AV_PIX_FMT_NONE;
    if (av_pix_fmt_count_planes(static_cast<AVPixelFormat>(format.format)) == 1 &&
        descriptor->comp[0].depth != 8)
        return AV_PIX_FMT_NONE; // no kernel writes x2rgb10
    for (int i = 0; const AVCodecHWConfig* config = avcodec_get_hw_config(output.encoder, i); i++)
        if (config->pix_fmt == AV_PIX_FMT_CUDA)
            return static_cast<AVPixelFormat>(format.format);
    return AV_PIX_FMT_NONE;
}

int append_pad_filters(AVFilterContext** last, int* pad, const CudaOutput& output, CudaOutputFormat format,
                       AVPixelFormat sw_format)
{
    if (!graph_has_cudavf_filter(*(*last)->graph)) { // FFmpeg converts before an upload
        format.matrix = AVCOL_SPC_UNSPECIFIED;
        format.range = AVCOL_RANGE_UNSPECIFIED;
    } else if (output.is_open && sw_format != AV_PIX_FMT_NONE) {
        // Later parts of an untagged stream must be what players assume.
        if (format.matrix == AVCOL_SPC_UNSPECIFIED)
            format.matrix = get_default_matrix({format.width, format.height});
        if (format.range == AVCOL_RANGE_UNSPECIFIED)
            format.range = AVCOL_RANGE_MPEG;
    }
    Size size = format.is_scaling_allowed ? Size{format.width, format.height} : Size{};
    if (output.needs_even_size) {
        size = {FFALIGN(size.width, 2), FFALIGN(size.height, 2)};
        const int result =
            append_pad_filter(last, pad, output, "ceil(iw/2)*2:ceil(ih/2)*2:eval=frame:fill=smear");
        if (result < 0)
            return result;
    }
    // pad_cuda tone maps for any other matrix by itself, and between kinds of SDR nothing is converted.
    const bool holds_transfer =
        output.is_open && (format.matrix == AVCOL_SPC_BT2020_NCL || output.transfer == AVCOL_TRC_SMPTE2084 ||
                           output.transfer == AVCOL_TRC_ARIB_STD_B67);
    if (!holds_transfer && size == Size{} && sw_format == AV_PIX_FMT_NONE &&
        format.matrix == AVCOL_SPC_UNSPECIFIED && format.range == AVCOL_RANGE_UNSPECIFIED)
        return 0;
    char options[192];
    std::snprintf(
        options, sizeof options,
        "%d:%d:fit=stretch:format=%s:out_color_matrix=%d:out_range=%d:out_transfer=%d:out_primaries=%d",
        size.width, size.height, sw_format == AV_PIX_FMT_NONE ? "none" : av_get_pix_fmt_name(sw_format),
        format.matrix, format.range, holds_transfer ? output.transfer : -1,
        holds_transfer ? output.primaries : -1);
    return append_pad_filter(last, pad, output, options);
}

// So that a message about the sink names the encoder.
int rename_sink(const AVFilterGraph& graph, const AVCodec& encoder)
{
    const auto filters = get_filters(graph);
    AVFilterContext& sink =
        **std::find_if(filters.rbegin(), filters.rend(), [](const AVFilterContext* filter) {
            return get_filter_name(*filter) == "buffersink";
        });
    char* name = av_asprintf("encoder %s", encoder.name);
    if (!name)
        return AVERROR(ENOMEM);
    av_free(std::exchange(sink.name, name));
    return 0;
}

} // namespace

int cuda_restrict_scaler(AVFilterContext** scale, const char* options)
{
    AVFilterGraph* graph = (*scale)->graph;
    if (!may_have_cuda_frames(*graph))
        return 0;
    avfilter_free(std::exchange(*scale, nullptr));
    const String name = name_conditional_filter(if_software_frames, "scale", options);
    return name ? avfilter_graph_create_filter(scale, avfilter_get_by_name("null"), name.get(), nullptr,
                                               nullptr, graph)
                : AVERROR(ENOMEM);
}

int cuda_append_conversion(AVFilterContext** last, int* pad, const CudaOutput* output,
                           const CudaOutputFormat* format, AVBPrint* format_options)
{
    if (!may_have_cuda_frames(*(*last)->graph) && format->format != AV_PIX_FMT_CUDA)
        return 0;
    const bool can_convert = avfilter_get_by_name("pad_cuda");
    const AVPixelFormat requested = can_convert ? get_requested_sw_format(*output, *format) : AV_PIX_FMT_NONE;
    const auto sw_format = output->is_open ? static_cast<AVPixelFormat>(output->sw_format) : requested;
    int result = output->encoder ? rename_sink(*(*last)->graph, *output->encoder) : 0;
    if (result >= 0 && can_convert)
        result = append_pad_filters(last, pad, *output, *format, sw_format);
    if (result >= 0 && output->needs_software_frames)
        result = append_filter(last, pad, "noformat", "software_format", "pix_fmts=cuda");
    if (result < 0 || requested == AV_PIX_FMT_NONE)
        return std::min(result, 0);
    av_bprintf(format_options, "pix_fmts=%s|cuda:", av_get_pix_fmt_name(requested));
    return 1;
}

int cuda_record_output_frame(CudaOutput* output, const AVFrame* frame)
{
    if (std::exchange(output->is_open, 1))
        return 0;
    const bool is_cuda = frame->format == AV_PIX_FMT_CUDA && frame->hw_frames_ctx;
    output->sw_format =
        is_cuda ? reinterpret_cast<const AVHWFramesContext*>(frame->hw_frames_ctx->data)->sw_format
                : AV_PIX_FMT_NONE;
    output->transfer = frame->color_trc;
    output->primaries = frame->color_primaries;
    return 1;
}

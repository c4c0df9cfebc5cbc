// SPDX-License-Identifier: LGPL-2.1-or-later
// While format lists are merged: inserts an upload, a download or a conversion where the two ends of a link
// differ.
#include "auto_filter.h"
#include "base/filter_registry.h"
#include "base/pixel_format.h"
#include "conditional_filter.h"
#include "cuda/device.h"
#include "format_list.h"
#include "format_prediction.h"
#include "hooks/avfilter_hooks.h"

extern "C" {
#include "libavutil/avstring.h"
}

#include <cstdio>

using namespace cudavf;

namespace {

bool have_common_value(const AVFilterFormats* a, const AVFilterFormats* b)
{
    return !a || !b || std::ranges::any_of(get_values(*a), [&](int value) { return has_value(*b, value); });
}

bool have_common_colors(const AVFilterLink& link)
{
    return have_common_value(link.incfg.color_spaces, link.outcfg.color_spaces) &&
           have_common_value(link.incfg.color_ranges, link.outcfg.color_ranges);
}

Result<AVFilterContext*> insert_upload(AVFilterLink& link, bool is_allowed)
{
    const UniquePtr<AVBufferRef> device = TRY_VALUE(find_cuda_device(*link.dst->graph));
    char options[32] = "";
    if (const int gpu = device ? TRY_VALUE(get_gpu_index(link.dst, *device)) : 0)
        std::snprintf(options, sizeof options, "device=%d", gpu);
    return insert_auto_filter(link, {"hwupload_cuda", "takes only CUDA frames", options, device.get()},
                              is_allowed);
}

// An upload has chosen its context before the graph's sources were known. If the application's filter device
// is not theirs, their frames could not be combined.
Status share_context_with_sources(AVFilterContext& upload)
{
    const UniquePtr<AVBufferRef> device = TRY_VALUE(find_cuda_device(*upload.graph));
    if (!device || (upload.hw_device_ctx && upload.hw_device_ctx->data == device->data) ||
        TRY_VALUE(get_gpu_index(&upload, *device)) != get_integer_option(upload, "device"))
        return {};
    TRY(av_buffer_replace(&upload.hw_device_ctx, device.get()));
    const auto& definition = *reinterpret_cast<const FilterDefinition*>(upload.filter);
    definition.uninit(&upload);
    return definition.init(&upload);
}

// Null unless the link ends at a conditional filter whose condition holds.
Result<AVFilterContext*> insert_conditional_filter(AVFilterLink& link)
{
    const AVFilterFormats& offered = *link.incfg.formats;
    const std::string_view condition = is_cuda_only(offered) ? if_cuda_frames : if_software_frames;
    char* const name = link.dst->name;
    if (!name || get_filter_name(*link.dst) != "null" || !has_prefix(name, condition) ||
        (!is_cuda_only(offered) && std::ranges::none_of(get_values(offered), is_software_format)))
        return nullptr;
    char* options = nullptr;
    const char* filter_name = av_strtok(name + condition.size(), "=", &options);
    name[condition.size() - 1] = '\0'; // so that it is inserted once
    return insert_auto_filter(link, {filter_name, nullptr, options ? options : ""}, true);
}

// Null if the link needs no filter.
Result<AVFilterContext*> insert_needed_filter(AVFilterLink& link, bool is_allowed)
{
    if (AVFilterContext* filter = TRY_VALUE(insert_conditional_filter(link)))
        return filter;
    const AVFilterFormats &offered = *link.incfg.formats, &accepted = *link.outcfg.formats;
    if (!is_cuda_only(offered) && !is_cuda_only(accepted))
        return nullptr;
    if (!has_value(offered, AV_PIX_FMT_CUDA)) {
        if (std::ranges::any_of(get_values(offered), is_software_format))
            return insert_upload(link, is_allowed);
        return log_invalid_argument(link.dst, "This filter takes cuda frames, not %s frames.\n",
                                    av_get_pix_fmt_name(static_cast<AVPixelFormat>(offered.formats[0])));
    }
    if (!has_value(accepted, AV_PIX_FMT_CUDA))
        return std::ranges::any_of(get_values(accepted), is_software_format)
                   ? insert_auto_filter(link, {"hwdownload", "takes no CUDA frames"}, is_allowed)
                   : nullptr;
    TRY(decouple_chroma_locations(link));
    if (!have_common_colors(link))
        return insert_auto_filter(link, {"convert_cuda", "takes another matrix or range"}, is_allowed);
    return nullptr;
}

// Leaves any change of matrix to the GPU. A scale filter before the upload would not tone map.
void keep_matrix(const AVFilterLink& link)
{
    const AVFilterFormats* offered = link.incfg.color_spaces;
    if (offered && offered->nb_formats == 1 && link.outcfg.color_spaces &&
        offered->formats[0] != AVCOL_SPC_RGB && has_value(*link.outcfg.color_spaces, offered->formats[0]))
        keep_only_value(*link.outcfg.color_spaces, offered->formats[0]);
}

// From 9.1 on, FFmpeg uploads formats that these filters cannot read, so those are converted first.
void remove_unsupported_formats(const AVFilterLink& link)
{
    AVFilterFormats& accepted = *link.outcfg.formats;
    const auto is_unsupported = [](int format) {
        return is_software_format(format) &&
               !PixelFormatInfo(static_cast<AVPixelFormat>(format)).is_supported();
    };
    if (accepted.refcount == 1)
        accepted.nb_formats -= std::ranges::remove_if(get_values(accepted), is_unsupported).size();
}

// histogram and a few others choose their output format only once their input offers a single depth.
Status narrow_download_format(const AVFilterContext& download)
{
    AVFilterLink& output = *download.outputs[0];
    if (output.dst->nb_outputs == 0 || output.dst->outputs[0]->incfg.formats)
        return {};
    return pick_download_format(download, *output.outcfg.formats);
}

} // namespace

int ff_cuda_negotiate_link(AVFilterLink* link, int is_allowed, int (*query_formats)(AVFilterContext*))
{
    if (link->type != AVMEDIA_TYPE_VIDEO || !link->incfg.formats || !link->outcfg.formats)
        return 0;
    if (is_cuda_upload(*link->dst) && graph_has_cudavf_filter(*link->dst->graph))
        remove_unsupported_formats(*link);
    if (get_filter_name(*link->dst) == "hwupload_cuda") {
        TRY(share_context_with_sources(*link->dst));
        if (link->incfg.color_spaces && has_value(*link->incfg.color_spaces, AVCOL_SPC_BT2020_NCL) &&
            graph_has_cudavf_filter(*link->dst->graph))
            keep_matrix(*link);
        if (is_cuda_only(*link->incfg.formats) && !is_option_set(*link->dst, "output_format"))
            keep_only_value(*link->outcfg.formats, AV_PIX_FMT_CUDA); // it then forwards the frames
    }
    AVFilterContext* filter = TRY_VALUE(insert_needed_filter(*link, is_allowed));
    if (!filter)
        return 0;
    TRY(query_formats(filter));
    if (get_filter_name(*filter) == "hwupload_cuda") {
        keep_matrix(*link);
        remove_unsupported_formats(*link);
        // NVENC takes only the semiplanar equivalents of these.
        for (const int format : {AV_PIX_FMT_YUV420P10, AV_PIX_FMT_YUV422P, AV_PIX_FMT_YUV422P10})
            remove_value(*link->outcfg.formats, format);
        // FFmpeg 7.1 can upload these, but does not list them.
        for (const int format : {AV_PIX_FMT_RGB32, AV_PIX_FMT_BGR32})
            if (!has_value(*link->outcfg.formats, format))
                TRY(ff_add_format(&link->outcfg.formats, format));
    }
    if (get_filter_name(*filter) == "hwdownload")
        TRY(narrow_download_format(*filter));
    return 1;
}

// SPDX-License-Identifier: LGPL-2.1-or-later
// FFmpeg's C headers, and all that differs between its branches.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wcast-function-type"
extern "C" {
#include "config.h"
#include "config_components.h"

// FFmpeg's wrapper of the driver's loader is not valid C++ on Windows, and is only needed to load the
// library.
#define COMPAT_CUDA_DYNLINK_LOADER_H
#include "libavutil/log.h"
#include <ffnvcodec/dynlink_loader.h>
#undef near // windows.h defines these away
#undef far

#include "libavutil/avassert.h"
#include "libavutil/cuda_check.h"
#include "libavutil/eval.h"
#include "libavutil/hwcontext.h"
#include "libavutil/hwcontext_cuda_internal.h"
#include "libavutil/imgutils.h"
#include "libavutil/mem.h"
#include "libavutil/opt.h"
#include "libavutil/pixdesc.h"
#include "libavutil/time.h"

#include "libavfilter/avfilter.h"
#include "libavfilter/cuda/load_helper.h"
#include "libavfilter/drawutils.h"
#include "libavfilter/filters.h"
#include "libavfilter/formats.h"
#define class av_class // a member of FFFrameSync
#include "libavfilter/framesync.h"
#undef class
#include "libavfilter/version.h"
#include "libavfilter/video.h"

int ff_filter_graph_run_once(AVFilterGraph* graph); // its header is not valid C++
}
#pragma GCC diagnostic pop

namespace cudavf {

// Until every filter waits for input, as a buffer source does for AV_BUFFERSRC_FLAG_PUSH.
inline int run_ready_filters(AVFilterGraph& graph)
{
    int result = 0;
    while (result >= 0) {
        result = ff_filter_graph_run_once(&graph);
#ifdef FFERROR_BUFFERSRC_EMPTY
        result = result == FFERROR_BUFFERSRC_EMPTY ? 0 : result;
#endif
    }
    return result == AVERROR(EAGAIN) ? 0 : result;
}

// From 7.1.6, 8.1.4 and 9.0.3 on, only a filter with this flag gets a frame of another size than its link's.
#ifdef FF_FILTER_FLAG_DYNAMIC_FRAME_SIZE
constexpr int dynamic_size_flag = FF_FILTER_FLAG_DYNAMIC_FRAME_SIZE;
#else
constexpr int dynamic_size_flag = 0;
#endif

// Up to 9.0, drawing on an alpha plane applies a color's alpha twice.
constexpr bool draws_alpha_twice = LIBAVFILTER_VERSION_INT < AV_VERSION_INT(12, 2, 0);

// From 9.1 on, FFmpeg negotiates the chroma location, and can convert it only in software. A CUDA frame
// carries its own, so the two ends of its link need not agree.
template <class Link>
int decouple_chroma_locations(Link& link)
{
    if constexpr (requires { link.incfg.chroma_locations; }) {
        AVFilterFormats *offered = link.incfg.chroma_locations, *&accepted = link.outcfg.chroma_locations;
        if (offered && accepted && offered->nb_formats == 1 && accepted->nb_formats == 1 &&
            offered->formats[0] != accepted->formats[0]) {
            ff_formats_unref(&accepted);
            return ff_formats_ref(offered, &accepted);
        }
    }
    return 0;
}

#if LIBAVFILTER_VERSION_MAJOR < 11

using FilterDefinition = AVFilter;

constexpr AVFilter& get_public_part(FilterDefinition& filter)
{
    return filter;
}

inline bool is_premultiplied(const AVFrame&)
{
    return false;
}

inline int init_drawing(FFDrawContext& draw, AVPixelFormat format, AVColorSpace matrix, AVColorRange range,
                        bool)
{
    return ff_draw_init2(&draw, format, matrix, range, 0);
}

inline void remove_side_data(AVFilterLink&, AVFrameSideDataType) {}

inline const AVFrameSideData* get_side_data(const AVFilterLink&, AVFrameSideDataType)
{
    return nullptr;
}

inline void free_side_data(AVFilterLink&) {}

inline int accept_any_alpha_mode(AVFilterFormatsConfig&)
{
    return 0;
}

template <class FrameOrLink>
void copy_alpha_mode(const AVFilterLink&, FrameOrLink&)
{
}

#else

using FilterDefinition = FFFilter;

constexpr AVFilter& get_public_part(FilterDefinition& filter)
{
    return filter.p;
}

inline bool is_premultiplied(const AVFrame& frame)
{
    return frame.alpha_mode == AVALPHA_MODE_PREMULTIPLIED;
}

inline int init_drawing(FFDrawContext& draw, AVPixelFormat format, AVColorSpace matrix, AVColorRange range,
                        bool is_premultiplied)
{
    return ff_draw_init2(&draw, format, matrix, range,
                         is_premultiplied ? AVALPHA_MODE_PREMULTIPLIED : AVALPHA_MODE_STRAIGHT, 0);
}

inline void remove_side_data(AVFilterLink& link, AVFrameSideDataType type)
{
    av_frame_side_data_remove(&link.side_data, &link.nb_side_data, type);
}

inline const AVFrameSideData* get_side_data(const AVFilterLink& link, AVFrameSideDataType type)
{
    return av_frame_side_data_get(link.side_data, link.nb_side_data, type);
}

inline int accept_any_alpha_mode(AVFilterFormatsConfig& config)
{
    return ff_formats_ref(ff_all_alpha_modes(), &config.alpha_modes);
}

inline void free_side_data(AVFilterLink& link)
{
    av_frame_side_data_free(&link.side_data, &link.nb_side_data);
}

template <class FrameOrLink>
void copy_alpha_mode(const AVFilterLink& link, FrameOrLink& dst)
{
    dst.alpha_mode = link.alpha_mode;
}

#endif

} // namespace cudavf

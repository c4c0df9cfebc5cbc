// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads the peak luminance and the Dolby Vision metadata of a frame.
#include "image_desc.h"
#include "kernels/color/transfer.h"

extern "C" {
#include "libavutil/dovi_meta.h"
#include "libavutil/hdr_dynamic_metadata.h"
#include "libavutil/mastering_display_metadata.h"
}

namespace cudavf {
namespace {

// In cd/m^2. A single scene may be dark, but a display or a whole program is not.
constexpr double min_scene_peak = 1, min_static_peak = 100;

template <class Payload>
const Payload* find_side_data(const AVFrame& frame, AVFrameSideDataType type)
{
    const AVFrameSideData* side_data = av_frame_get_side_data(&frame, type);
    return side_data && side_data->size >= sizeof(Payload) ? reinterpret_cast<const Payload*>(side_data->data)
                                                           : nullptr;
}

double decode_12_bit_pq(int code)
{
    return code <= 4095 ? pq::decode_signal(static_cast<float>(code) / 4095) : 0;
}

double get_scene_peak(const AVDOVIMetadata* metadata)
{
    const AVDOVIDmData* block = metadata ? av_dovi_find_level(metadata, 1) : nullptr;
    return block ? decode_12_bit_pq(block->l1.max_pq) : 0;
}

double get_scene_peak(const AVDynamicHDRPlus* metadata)
{
    double peak = 0;
    for (int c = 0; metadata && metadata->num_windows > 0 && c < 3; c++)
        peak = std::max(peak, pq_peak * av_q2d(metadata->params[0].maxscl[c]));
    return peak;
}

float find_peak(const AVFrame& frame, const AVDOVIMetadata* dolby_vision)
{
    const auto* light = find_side_data<AVContentLightMetadata>(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    const auto* display =
        find_side_data<AVMasteringDisplayMetadata>(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    const std::pair<double, double> candidates[] = {
        {get_scene_peak(dolby_vision), min_scene_peak},
        {get_scene_peak(find_side_data<AVDynamicHDRPlus>(frame, AV_FRAME_DATA_DYNAMIC_HDR_PLUS)),
         min_scene_peak},
        {light && light->MaxCLL >= light->MaxFALL ? light->MaxCLL : 0, min_static_peak},
        {dolby_vision ? decode_12_bit_pq(av_dovi_get_color(dolby_vision)->source_max_pq) : 0,
         min_static_peak},
        {display && display->has_luminance ? av_q2d(display->max_luminance) : 0, min_static_peak},
    };
    for (const auto& [peak, min_peak] : candidates)
        if (peak >= min_peak && peak <= pq_peak)
            return static_cast<float>(peak);
    return 0;
}

// The base layer of profile 5 is IPT, whatever its tags say. That of other profiles is HDR10, HLG or SDR.
bool needs_reshaping(const AVFrame& frame, const AVDOVIMetadata& metadata)
{
    const AVDOVIRpuDataHeader& header = *av_dovi_get_header(&metadata);
    return (header.vdr_rpu_profile == 0 && header.bl_video_full_range_flag) ||
           frame.color_trc == AVCOL_TRC_UNSPECIFIED || frame.colorspace == AVCOL_SPC_IPT_C2;
}

} // namespace

HdrMetadata HdrMetadata::from_frame(const AVFrame& frame, bool reads_dolby_vision)
{
    if (frame.nb_side_data == 0)
        return {};
    const auto* metadata =
        reads_dolby_vision ? find_side_data<AVDOVIMetadata>(frame, AV_FRAME_DATA_DOVI_METADATA) : nullptr;
    return {find_peak(frame, metadata), metadata && needs_reshaping(frame, *metadata) ? metadata : nullptr};
}

} // namespace cudavf

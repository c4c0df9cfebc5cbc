// SPDX-License-Identifier: LGPL-2.1-or-later
// Dolby Vision profile 5 metadata, as FFmpeg's decoders attach it.
#pragma once

#include "image.h"

extern "C" {
#include <libavutil/dovi_meta.h>
#include <libavutil/mem.h>
}

namespace support {

constexpr int dolby_vision_fraction_bits = 23;

inline int64_t to_dolby_vision_coefficient(double value)
{
    return static_cast<int64_t>(value * (1 << dolby_vision_fraction_bits));
}

// Its curves change nothing, and its matrices make the base layer the ICtCp of ITU-R BT.2100.
inline AVDOVIMetadata& attach_dolby_vision(AVFrame& frame, int max_pq)
{
    size_t size = 0;
    AVDOVIMetadata* metadata = av_dovi_metadata_alloc(&size);
    av_frame_remove_side_data(&frame, AV_FRAME_DATA_DOVI_METADATA);
    av_frame_new_side_data_from_buf(
        &frame, AV_FRAME_DATA_DOVI_METADATA,
        av_buffer_create(reinterpret_cast<uint8_t*>(metadata), size, nullptr, nullptr, 0));
    frame.color_range = AVCOL_RANGE_JPEG;

    AVDOVIRpuDataHeader& header = *av_dovi_get_header(metadata);
    header.coef_log2_denom = dolby_vision_fraction_bits;
    header.bl_bit_depth = 10;
    header.bl_video_full_range_flag = 1;
    for (AVDOVIReshapingCurve& curve : av_dovi_get_mapping(metadata)->curves) {
        curve.num_pivots = 2;
        curve.pivots[1] = 1023;
        curve.poly_order[0] = 1;
        curve.poly_coef[0][1] = to_dolby_vision_coefficient(1);
    }
    AVDOVIColorMetadata& color = *av_dovi_get_color(metadata);
    const int to_lms[] = {10000, 86, 1110, 10000, -86, -1110, 10000, 5600, -3206};
    for (int i = 0; i < 9; i++) {
        color.ycc_to_rgb_matrix[i] = {to_lms[i], 10000};
        color.rgb_to_lms_matrix[i] = {i % 4 == 0 ? 24 : -1, 22}; // removes a crosstalk of 4%
        color.ycc_to_rgb_offset[i % 3] = {i % 3 > 0, 2};
    }
    metadata->num_ext_blocks = 1;
    AVDOVIDmData& block = *av_dovi_get_ext(metadata, 0);
    block.level = 1;
    block.l1.max_pq = max_pq;
    return *metadata;
}

} // namespace support

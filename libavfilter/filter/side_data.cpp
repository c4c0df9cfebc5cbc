// SPDX-License-Identifier: LGPL-2.1-or-later
#include "side_data.h"

extern "C" {
#include "libavutil/detection_bbox.h"
#include "libavutil/dovi_meta.h"
}

#include <algorithm>
#include <cstring>
#include <tuple>

namespace cudavf {
namespace {

constexpr AVFrameSideDataType geometric_types[] = {
    AV_FRAME_DATA_PANSCAN,
    AV_FRAME_DATA_AFD,
    AV_FRAME_DATA_MOTION_VECTORS,
    AV_FRAME_DATA_SPHERICAL,
    AV_FRAME_DATA_VIDEO_ENC_PARAMS,
    AV_FRAME_DATA_VIDEO_HINT,
    AV_FRAME_DATA_LCEVC,
    AV_FRAME_DATA_DOVI_RPU_BUFFER, // the coded form of the active area, among other things
};

// Each describes video of one transfer function.
constexpr std::pair<AVFrameSideDataType, AVColorTransferCharacteristic> static_hdr_types[] = {
    {AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AVCOL_TRC_SMPTE2084},
    {AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AVCOL_TRC_SMPTE2084},
    {AV_FRAME_DATA_AMBIENT_VIEWING_ENVIRONMENT, AVCOL_TRC_ARIB_STD_B67},
};

// These describe the very samples that they came with.
constexpr AVFrameSideDataType sample_dependent_types[] = {
    AV_FRAME_DATA_DYNAMIC_HDR_PLUS, AV_FRAME_DATA_DYNAMIC_HDR_VIVID, AV_FRAME_DATA_DOVI_METADATA,
    AV_FRAME_DATA_DOVI_RPU_BUFFER,  AV_FRAME_DATA_ICC_PROFILE,
};

// 64-bit edges, because the values in side data are not validated.
struct Box {
    int64_t left, top, right, bottom;
};

class RectMapper {
public:
    RectMapper(const GeometryTransform& transform, Size old_size, Size new_size)
        : transform_(transform), old_size_(old_size), new_size_(new_size)
    {
    }

    Size get_old_size() const { return old_size_; }
    Size get_new_size() const { return new_size_; }

    // Rounds outward to whole pixels. Empty if the box lies outside the new frame.
    std::optional<Rect> operator()(const Box& box) const
    {
        const Rect& from = transform_.src_rect;
        const auto clamp_position = [](int64_t position, int start, int length) {
            return static_cast<int>(std::clamp<int64_t>(position - start, 0, length));
        };
        const int x = clamp_position(box.left, from.x, from.width);
        const int y = clamp_position(box.top, from.y, from.height);
        const Rect rotated =
            transform_.orientation.rotate_rect({x, y, clamp_position(box.right, from.x, from.width) - x,
                                                clamp_position(box.bottom, from.y, from.height) - y},
                                               get_size(from));
        if (rotated.width <= 0 || rotated.height <= 0)
            return std::nullopt;

        const Size src = transform_.orientation.rotate_size(get_size(from));
        const auto [left, width] =
            scale_range(rotated.x, rotated.width, src.width, transform_.dst_rect.width);
        const auto [top, height] =
            scale_range(rotated.y, rotated.height, src.height, transform_.dst_rect.height);
        const Rect result =
            clip_rect({transform_.dst_rect.x + left, transform_.dst_rect.y + top, width, height}, new_size_);
        return result.width > 0 && result.height > 0 ? std::optional(result) : std::nullopt;
    }

private:
    static std::pair<int, int> scale_range(int start, int length, int from, int to)
    {
        const auto first = static_cast<int>(av_rescale_rnd(start, to, from, AV_ROUND_DOWN));
        return {first, static_cast<int>(av_rescale_rnd(start + length, to, from, AV_ROUND_UP)) - first};
    }

    const GeometryTransform& transform_;
    Size old_size_, new_size_;
};

bool transform_item(AVRegionOfInterest& region, const RectMapper& map)
{
    const std::optional<Rect> rect = map({region.left, region.top, region.right, region.bottom});
    if (rect)
        std::tie(region.left, region.top, region.right, region.bottom) =
            std::tuple(rect->x, rect->y, rect->x + rect->width, rect->y + rect->height);
    return rect.has_value();
}

bool transform_item(AVDetectionBBox& box, const RectMapper& map)
{
    const std::optional<Rect> rect = map({box.x, box.y, int64_t{box.x} + box.w, int64_t{box.y} + box.h});
    if (rect)
        std::tie(box.x, box.y, box.w, box.h) = std::tuple(rect->x, rect->y, rect->width, rect->height);
    return rect.has_value();
}

// Transforms the items of an array and compacts it. Returns the new count.
template <class Item>
size_t transform_items(uint8_t* items, size_t count, size_t stride, const RectMapper& map)
{
    size_t kept = 0;
    for (size_t i = 0; i < count && stride >= sizeof(Item); i++)
        if (transform_item(*reinterpret_cast<Item*>(items + i * stride), map))
            std::memmove(items + kept++ * stride, items + i * stride, stride);
    return kept;
}

size_t transform_regions(AVFrameSideData& data, const RectMapper& map)
{
    if (data.size < sizeof(AVRegionOfInterest))
        return 0;
    const size_t stride = std::max(reinterpret_cast<const AVRegionOfInterest*>(data.data)->self_size, 1U);
    data.size = stride * transform_items<AVRegionOfInterest>(data.data, data.size / stride, stride, map);
    return data.size;
}

size_t transform_boxes(AVFrameSideData& data, const RectMapper& map)
{
    if (data.size < sizeof(AVDetectionBBoxHeader))
        return 0;
    auto& header = *reinterpret_cast<AVDetectionBBoxHeader*>(data.data);
    header.nb_bboxes = transform_items<AVDetectionBBox>(data.data + header.bboxes_offset, header.nb_bboxes,
                                                        header.bbox_size, map);
    return header.nb_bboxes;
}

// Encoders reject a frame that has lost this metadata, so it is rewritten and always kept.
size_t transform_active_area(AVFrameSideData& data, const RectMapper& map)
{
    if (data.size < sizeof(AVDOVIMetadata))
        return 0;
    if (AVDOVIDmData* block = av_dovi_find_level(reinterpret_cast<AVDOVIMetadata*>(data.data), 5)) {
        AVDOVIDmLevel5& margins = block->l5;
        const Rect rect =
            map({margins.left_offset, margins.top_offset, map.get_old_size().width - margins.right_offset,
                 map.get_old_size().height - margins.bottom_offset})
                .value_or(make_rect(map.get_new_size()));
        margins.left_offset = rect.x;
        margins.top_offset = rect.y;
        margins.right_offset = map.get_new_size().width - rect.x - rect.width;
        margins.bottom_offset = map.get_new_size().height - rect.y - rect.height;
    }
    return 1;
}

} // namespace

void transform_side_data(AVFrame& frame, Size src_size, const GeometryTransform& transform)
{
    const bool is_identity = transform.src_rect == make_rect(src_size) &&
                             transform.dst_rect == transform.src_rect && get_size(frame) == src_size &&
                             transform.orientation == Orientation{};
    if (frame.nb_side_data == 0 || is_identity)
        return;
    for (const AVFrameSideDataType type : geometric_types)
        av_frame_remove_side_data(&frame, type);

    const RectMapper map(transform, src_size, get_size(frame));
    for (const auto& [type, transform_data] :
         {std::pair{AV_FRAME_DATA_REGIONS_OF_INTEREST, &transform_regions},
          std::pair{AV_FRAME_DATA_DETECTION_BBOXES, &transform_boxes},
          std::pair{AV_FRAME_DATA_DOVI_METADATA, &transform_active_area}})
        if (AVFrameSideData* data = av_frame_get_side_data(&frame, type); data && !transform_data(*data, map))
            av_frame_remove_side_data(&frame, type);
}

void drop_color_side_data(AVFrame& frame)
{
    for (const AVFrameSideDataType type : sample_dependent_types)
        av_frame_remove_side_data(&frame, type);
    for (const auto& [type, described_transfer] : static_hdr_types)
        if (frame.color_trc != described_transfer)
            av_frame_remove_side_data(&frame, type);
}

void drop_hdr_side_data(AVFilterLink& link, AVColorTransferCharacteristic transfer)
{
    for (const auto& [type, described_transfer] : static_hdr_types)
        if (transfer != described_transfer)
            remove_side_data(link, type);
}

void drop_geometric_side_data(AVFilterLink& link)
{
    for (const AVFrameSideDataType type : geometric_types)
        remove_side_data(link, type);
}

} // namespace cudavf

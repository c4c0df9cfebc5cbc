// SPDX-License-Identifier: LGPL-2.1-or-later
// Keeps a frame's side data valid when its geometry changes.
#pragma once

#include "base/image_view.h"

namespace cudavf {

// `src_rect` of the input frame is rotated, and scaled to `dst_rect`, which may exceed the output frame.
struct GeometryTransform {
    Rect src_rect;
    Rect dst_rect;
    Orientation orientation{};
};

// Transforms regions of interest, detection boxes and Dolby Vision's active area, and drops other side data
// that depends on the geometry. The frame must own its side data.
void transform_side_data(AVFrame& frame, Size src_size, const GeometryTransform& transform);

// For the link's own side data, when the filter changes the geometry.
void drop_geometric_side_data(AVFilterLink& link);

// After a change of transfer function or primaries, which the frame's properties already show.
void drop_color_side_data(AVFrame& frame);

// For the link's own side data, when HDR frames would get the transfer function `transfer`.
void drop_hdr_side_data(AVFilterLink& link, AVColorTransferCharacteristic transfer);

} // namespace cudavf

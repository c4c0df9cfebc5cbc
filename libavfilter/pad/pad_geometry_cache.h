// SPDX-License-Identifier: LGPL-2.1-or-later
// Gives pad_cuda's layout for each frame, and evaluates the expressions only when their inputs change.
#pragma once

#include "base/memo.h"
#include "compose/composition.h"
#include "pad_geometry.h"

namespace cudavf {

struct PadLayout {
    Orientation orientation;
    PadInput input;
    Size output_size;
    Rect dst_rect;
    bool is_interlaced = false; // the fields are scaled separately
    bool merges_fields = false; // an interlaced frame is scaled as a whole, and becomes progressive

    // Whether the output equals a frame of `frame_size` whose `src_rect` is shown.
    bool is_identity(Size frame_size, const Rect& src_rect) const
    {
        return orientation == Orientation{} && frame_size == output_size &&
               src_rect == make_rect(frame_size) && dst_rect == src_rect;
    }
};

class PadGeometryCache {
public:
    PadGeometryCache(AVFilterContext& filter, const PadOptions& options)
        : filter_(filter), options_(options), geometry_(&filter, options)
    {
    }

    Result<PadLayout> lay_out_link(const PixelFormatInfo& output_format);
    Result<PadLayout> lay_out_frame(const AVFrame& frame, Size src_size,
                                    const PixelFormatInfo& output_format);

    AVRational get_output_sar(const PadLayout& layout, AVRational input_sar) const;
    Rect get_blur_rect(const PadLayout& layout) const
    {
        return geometry_.compute_blur_rect(layout.input, layout.output_size);
    }

private:
    Result<Orientation> get_orientation(const AVFrameSideData* display_matrix) const;
    PadInput make_input(const Orientation& orientation, Size size, AVRational sar,
                        const PixelFormatInfo& output_format) const;
    Result<OutputSize> get_output_size(const PadInput& input);
    Result<Rect> get_dst_rect(const PadInput& input, const OutputSize& output);

    AVFilterContext& filter_;
    const PadOptions& options_;
    PadGeometry geometry_;

    PadInput sizing_input_{};            // what the output size is evaluated for
    bool awaits_display_matrix_ = false; // the link has none, so the first frame may still be rotated
    bool has_seen_fields_ = false;
    Memo<PadInput, OutputSize> output_size_;
    Memo<std::pair<PadInput, OutputSize>, Rect> dst_rect_;
};

} // namespace cudavf

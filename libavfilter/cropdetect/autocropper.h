// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds the rectangle inside each frame's black borders, for pad_cuda's `autocrop` option.
#pragma once

#include "border_detector.h"
#include "filter/input_link.h"

namespace cudavf {

class Autocropper {
public:
    Autocropper(KernelCache& kernels, ReadbackQueue& queue) : line_stats_(kernels, queue) {}

    // Starts the measurement of a validated frame.
    Status submit_frame(const InputLink& input, const AVFrame& frame)
    {
        return line_stats_.submit_image(input.get_view(frame),
                                        input.describe_frame(frame).format.holds_rgb());
    }

    // For the queue's front frame. The rectangle is in pixels of the whole frame.
    Result<Rect> find_crop_rect(const AVFrame& frame, bool is_interlaced)
    {
        TRY(detector_.update_state(line_stats_));
        has_seen_fields_ |= is_interlaced;
        Size alignment = line_stats_.get_image().pixel_format.get_chroma_alignment();
        alignment.height <<= has_seen_fields_;
        const Rect visible = get_visible_rect(frame);
        const Rect rect = get_inner_rect(get_size(visible), detector_.get_margins(), alignment);
        return Rect{visible.x + rect.x, visible.y + rect.y, rect.width, rect.height};
    }

private:
    RowColumnStats line_stats_;
    BorderDetector detector_;
    bool has_seen_fields_ = false; // rows must then keep their field parity
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// A filter's input: its pixel format, and the checks that a frame must pass before a kernel reads it.
#pragma once

#include "base/image_view.h"
#include "cuda/device.h"

namespace cudavf {

class InputLink {
public:
    InputLink(AVFilterLink& link, const Device& device) : link_(&link), device_(&device) {}

    AVFilterLink& get_link() const { return *link_; }

    // That of the last frame that was validated.
    const PixelFormatInfo& get_pixel_format() const { return pixel_format_; }

    // With the link's size and color properties.
    ImageDesc describe_link() const;

    // Checks the frames context, which may be any of the device's, and adopts its sw_format.
    Status accept_frames_context(const AVBufferRef* frames_context);
    Status validate_frame(const AVFrame& frame);

    // Whether the last frame is from another context on the same GPU, which an input after the first may be.
    // validate_frame() has then waited for that context's stream.
    bool is_foreign() const { return is_foreign_; }

    // These describe the visible rectangle of a validated frame.
    ImageDesc describe_frame(const AVFrame& frame) const;
    ImageView get_view(const AVFrame& frame) const { return get_view(frame, get_visible_rect(frame)); }
    ImageView get_view(const AVFrame& frame, const Rect& rect) const;

private:
    Status validate_foreign_device(const AVBufferRef& device) const;
    Status validate_planes(const AVFrame& frame) const;

    AVFilterLink* link_;
    const Device* device_;
    PixelFormatInfo pixel_format_;
    bool is_foreign_ = false;
};

} // namespace cudavf

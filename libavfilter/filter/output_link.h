// SPDX-License-Identifier: LGPL-2.1-or-later
// A filter's output: its size, its frame pool, and the frames that it allocates.
#pragma once

#include "cuda/device.h"
#include "side_data.h"

namespace cudavf {

class OutputLink {
public:
    OutputLink(AVFilterLink& link, const Device& device) : link_(link), device_(device) {}

    AVFilterLink& get_link() const { return link_; }
    Size get_link_size() const { return {link_.w, link_.h}; }

    // Gives the link a pool of exactly this size, or keeps the one that it has.
    Status configure_pool(const PixelFormatInfo& pixel_format, Size size);

    // For a filter whose size may change with every frame: from the first change on, one pool of `size`
    // serves all frames that fit.
    void set_max_size(Size size) { max_size_ = size; }

    // For a filter that expects to forward its frames: gives the link the input's pool, unless that has extra
    // rows or columns, which would show downstream.
    Status share_input_pool();

    // Allocates a frame for `desc` with the other properties of `src`, and transforms its side data.
    Result<FramePtr> create_frame(const AVFrame& src, const ImageDesc& desc,
                                  const GeometryTransform& transform);

    // For an image that fills the frame, and has the size of the visible rectangle of `src`.
    Result<FramePtr> create_frame(const AVFrame& src, const ImageDesc& desc);

    ImageView get_view(const AVFrame& frame) const { return ImageView::from_frame(pixel_format_, frame); }

private:
    bool matches_pool(const AVBufferRef& pool, Size size) const;
    Status set_hw_frames_ctx(const AVBufferRef& pool) const;

    AVFilterLink& link_;
    const Device& device_;
    PixelFormatInfo pixel_format_;
    Size max_size_{};
    UniquePtr<AVBufferRef> pool_;
};

} // namespace cudavf

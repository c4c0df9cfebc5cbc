// SPDX-License-Identifier: LGPL-2.1-or-later
// What uploads and downloads share: pinned frames, and copies between them and the device.
#pragma once

#include "base/image_view.h"
#include "cuda/resources.h"

namespace cudavf {

class PinnedPool {
public:
    Status open_pool(void* log, const AVHWFramesContext& frames);

    const Device& get_device() const { return device_; }
    const PixelFormatInfo& get_pixel_format() const { return pixel_format_; }

    // Pinning memory costs as much as several transfers, so it starts with the second frame.
    bool should_use_pinned_memory() const { return pool_ && has_seen_frame_; }
    void count_frame() { has_seen_frame_ = true; }

    // Null at the size limit, or if the allocation fails. The frame may outlive this, and the graph.
    FramePtr get_frame(Size size) const;

    // Of the frames that it was opened for.
    Size get_frame_size() const { return size_; }

    // Queues a copy of some rows, from a pinned frame to a CUDA one or the other way.
    Status copy_rows(const AVFrame& dst, const AVFrame& src, int plane, int first, int count,
                     CUstream stream) const;
    Status copy_frame(const AVFrame& dst, const AVFrame& src, CUstream stream) const;

private:
    Device device_;
    PixelFormatInfo pixel_format_;
    Size size_{};
    UniquePtr<AVBufferPool> pool_;
    int buffer_bytes_ = 0;
    bool has_seen_frame_ = false;
};

} // namespace cudavf

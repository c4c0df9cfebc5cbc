// SPDX-License-Identifier: LGPL-2.1-or-later
// The filter behind hstack_cuda, vstack_cuda and xstack_cuda.
#pragma once

#include "compose/compositor.h"
#include "filter/frame_sync.h"
#include "stack_layout.h"

namespace cudavf {

class StackFilter {
public:
    using Options = StackOptions;

    StackFilter(FilterContext& context, const Options& options, StackKind kind)
        : options_(options), context_(context), kind_(kind), compositor_(context.get_kernels())
    {
    }

    static SyncOptions get_sync_options(const Options& options)
    {
        return {.follows_first_input = false, .shortest = options.shortest};
    }

    Status config_output();
    Result<FramePtr> filter_frames(std::span<const AVFrame* const> frames);

private:
    AVRational get_relative_sar(AVRational sar) const;

    // Returns whether the frame is scaled.
    Result<bool> add_layer(size_t index, const AVFrame& frame, const ImageDesc& target);

    const Options& options_;
    FilterContext& context_;
    StackKind kind_;
    StackLayout layout_{};
    Rgba fill_{0, 0, 0, 255};
    DynamicArray<Layer> layers_;
    DynamicArray<ImageView> views_;
    Compositor compositor_;
};

} // namespace cudavf

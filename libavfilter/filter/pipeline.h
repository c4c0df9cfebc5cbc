// SPDX-License-Identifier: LGPL-2.1-or-later
// Decides how many frames a filter may hold while their results are pending, and sends them on in order.
#pragma once

#include "cuda/readback_queue.h"

#include <optional>

namespace cudavf {

class Pipeline {
public:
    // Gets a frame whose results are those of the queue's front, and returns the output frame.
    using Completion = Result<FramePtr> (*)(void* opaque, FramePtr frame);

    Pipeline(AVFilterContext& filter, const Device& device) : filter_(filter), queue_(device) {}

    // `async_depth` is the option, in which 0 is auto.
    void configure_depth(int async_depth, Completion completion, void* opaque);

    ReadbackQueue& get_queue() { return queue_; }

    // Called before a frame's work is enqueued. Returns whether the frame may then be held.
    bool begin_frame(const AVFrame& input);

    // Sends on the frames whose results have arrived, and waits until there is room for the next frame.
    Status push_frame(FramePtr frame);

    // Waits for all frames, and sends them on.
    Status drain_frames();

    // Empty unless `name` is in pipeline_commands.h. Else the command's return value.
    std::optional<int> process_command(const char* name);

private:
    int get_depth() const;
    Status send_front_frame();
    int drain_and_run_graph();

    AVFilterContext& filter_;
    ReadbackQueue queue_;
    Completion completion_ = nullptr;
    void* opaque_ = nullptr;
    int async_depth_ = 1;

    // For async_depth=auto.
    bool is_pipelining_allowed_ = false;
    int early_frame_count_ = 0; // consecutive frames that came faster than real time
    int64_t idle_since_ = 0, previous_pts_ = AV_NOPTS_VALUE;
};

} // namespace cudavf

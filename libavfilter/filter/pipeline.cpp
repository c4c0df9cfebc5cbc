// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pipeline.h"

#include "base/graph_walk.h"
#include "kernels/common/plane.h"
#include "pipeline_commands.h"

namespace cudavf {
namespace {

constexpr int automatic_depth = 8;

// A real-time stream has short bursts too, such as the two frames that a deinterlacer makes of one.
constexpr int min_early_frame_count = 8;

// Its commands to filters downstream would overtake the frames that are held.
bool sends_commands(const AVFilterContext* filter)
{
    return get_filter_name(*filter).ends_with("sendcmd") || get_filter_name(*filter).ends_with("zmq");
}

int64_t count_consumed_frames(const AVFilterGraph& graph)
{
    int64_t count = 0;
    for (const AVFilterContext* filter : get_filters(graph))
        for (AVFilterLink* link : get_inputs(*filter))
            count += ff_filter_link(link)->frame_count_out;
    return count;
}

// A filter such as scale takes one frame of a burst, and the next only when its output is requested.
void wake_filters_with_input(const AVFilterGraph& graph)
{
    for (AVFilterContext* filter : get_filters(graph))
        if (std::ranges::any_of(get_inputs(*filter), ff_inlink_queued_frames))
            ff_filter_set_ready(filter, 100);
}

} // namespace

void Pipeline::configure_depth(int async_depth, Completion completion, void* opaque)
{
    async_depth_ = std::ranges::any_of(get_filters(*filter_.graph), sends_commands) ? 1 : async_depth;
    queue_.set_capacity(async_depth_ ? async_depth_ : automatic_depth);
    completion_ = completion;
    opaque_ = opaque;
}

int Pipeline::get_depth() const
{
    return async_depth_ ? async_depth_ : early_frame_count_ == min_early_frame_count ? automatic_depth : 1;
}

bool Pipeline::begin_frame(const AVFrame& input)
{
    ReadbackQueue::clear_slot(queue_.get_back()); // after a submission that failed
    if (is_pipelining_allowed_) {
        const double pts_step =
            static_cast<double>(input.pts) - static_cast<double>(std::exchange(previous_pts_, input.pts));
        const double frame_microseconds = pts_step * av_q2d(filter_.inputs[0]->time_base) * AV_TIME_BASE;
        const auto idle_microseconds = static_cast<double>(av_gettime_relative() - idle_since_);
        const bool is_early =
            idle_microseconds < std::min<double>(frame_microseconds / 2, max_pipelined_interval_microseconds);
        early_frame_count_ = is_early ? std::min(early_frame_count_ + 1, min_early_frame_count) : 0;
    }
    return get_depth() > 1;
}

Status Pipeline::send_front_frame()
{
    const Status status = queue_.wait_for_front();
    FramePtr frame = std::move(queue_.get_front().frame);
    Result<FramePtr> output = status.is_error()               ? Failure{status.code}
                              : queue_.get_front().has_work() ? completion_(opaque_, std::move(frame))
                                                              : Result<FramePtr>(std::move(frame));
    queue_.pop_front();
    return ff_filter_frame(filter_.outputs[0], TRY_VALUE(std::move(output)).release());
}

Status Pipeline::push_frame(FramePtr frame)
{
    queue_.push_frame(std::move(frame));
    // A launch and an event cost as much as a frame's own kernel, so frames that come early share them.
    if (const Status status = queue_.collect_results(async_depth_ ? 1 : divide_ceil(get_depth(), 2));
        status.is_error()) {
        std::ignore = drain_frames();
        return status;
    }
    while (queue_.get_size() >= get_depth())
        TRY(send_front_frame());
    // The event is polled only once for each batch of results, and never for the frame just submitted.
    const bool is_batch_complete = queue_.count_uncollected_frames() == 0;
    while (is_batch_complete && queue_.get_size() > 1 && TRY_VALUE(queue_.is_front_done()))
        TRY(send_front_frame());
    if (queue_.get_size() == 1 && !queue_.get_front().has_work())
        TRY(send_front_frame());
    if (is_pipelining_allowed_)
        idle_since_ = av_gettime_relative();
    return {};
}

Status Pipeline::drain_frames()
{
    while (queue_.get_size() > 0)
        TRY(send_front_frame());
    return {};
}

int Pipeline::drain_and_run_graph()
{
    if (async_depth_ == 1) // so also if a filter has sent the command, while the graph is running
        return 0;
    bool has_moved_frames = queue_.get_size() > 0;
    TRY(drain_frames());
    for (int64_t count = -1; count != count_consumed_frames(*filter_.graph);) {
        has_moved_frames |= count >= 0;
        count = count_consumed_frames(*filter_.graph);
        wake_filters_with_input(*filter_.graph);
        TRY(run_ready_filters(*filter_.graph));
    }
    return has_moved_frames;
}

std::optional<int> Pipeline::process_command(const char* name)
{
    if (std::string_view(name) == drain_command)
        return drain_and_run_graph();
    if (std::string_view(name) != pipeline_command)
        return std::nullopt;
    is_pipelining_allowed_ = async_depth_ == 0;
    return async_depth_ != 1;
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pending_frames.h"

#include "base/filter_registry.h"
#include "base/image_view.h"
#include "frame_sync.h"

namespace cudavf {
namespace {

struct SavedFrame {
    UniquePtr<char> filter_name;
    unsigned input_index = 0;
    bool is_current = false; // the filter has used it, and repeats it until the next
    FramePtr frame;
    UniquePtr<SavedFrame> next;
};

// STATE_RUN, which framesync.c does not export.
constexpr int frame_sync_running_state = 1;

// In a loop, because a long list would overflow the stack in the destructors.
void free_frames(void* first, uint8_t*)
{
    for (UniquePtr<SavedFrame> item(static_cast<SavedFrame*>(first)); item;)
        item = UniquePtr<SavedFrame>(item->next.release());
}

FFFrameSync* find_frame_sync(const AVFilterContext* filter)
{
    return filter && is_cudavf_filter(filter)
               ? static_cast<FFFrameSync*>(av_opt_child_next(filter->priv, nullptr))
               : nullptr;
}

bool has_waiting_frame(const FFFrameSync& sync, unsigned index)
{
    return sync.in[index].frame_next || ff_inlink_queued_frames(sync.parent->inputs[index]) > 0;
}

Result<bool> flush_overlay(FFFrameSync& sync)
{
    FFFrameSyncIn& layer = sync.in[1];
    bool has_flushed = false;
    while (has_waiting_frame(sync, 0) && !sync.eof && !ff_outlink_get_status(sync.parent->outputs[0])) {
        const bool is_late = !layer.have_next && !has_waiting_frame(sync, 1);
        if (is_late) { // for this frame, it is as a layer that has ended and is repeated
            layer.have_next = 1;
            layer.pts_next = INT64_MAX;
        }
        TRY(ff_framesync_activate(&sync));
        if (is_late)
            layer.have_next = 0;
        has_flushed = true;
    }
    return has_flushed;
}

// A source within the graph starts again when the graph is rebuilt.
Result<bool> is_fed_by_internal_source(const AVFilterLink& link)
{
    bool is_fed = false;
    const auto visit = [&](const AVFilterContext& filter) { return !(is_fed |= &filter == link.src); };
    for (const AVFilterContext* filter : get_filters(*link.src->graph))
        if (filter->nb_inputs == 0 && get_filter_name(*filter) != "buffer")
            TRY(visit_downstream(*filter, visit, is_layer_input));
    return is_fed;
}

class FrameSaver {
public:
    explicit FrameSaver(UniquePtr<SavedFrame>& list) : end_(&list) {}

    Status save_input(FFFrameSync& sync, unsigned index)
    {
        AVFilterLink& link = *sync.parent->inputs[index];
        if (TRY_VALUE(is_fed_by_internal_source(link)))
            return {};
        FFFrameSyncIn& input = sync.in[index];
        TRY(append_frame(sync, index, FramePtr(std::exchange(input.frame, nullptr)), input.pts,
                         sync.time_base, true));
        TRY(append_frame(sync, index, FramePtr(std::exchange(input.frame_next, nullptr)), input.pts_next,
                         sync.time_base));
        for (AVFrame* frame = nullptr; ff_inlink_consume_frame(&link, &frame) > 0;)
            TRY(append_frame(sync, index, FramePtr(frame), frame->pts, link.time_base));
        return {};
    }

private:
    Status append_frame(const FFFrameSync& sync, unsigned index, FramePtr frame, int64_t pts,
                        AVRational time_base, bool is_current = false)
    {
        if (!frame)
            return {};
        frame->pts = pts;
        frame->time_base = time_base;
        *end_ = make_unique_ptr<SavedFrame>(UniquePtr<char>(av_strdup(sync.parent->name)), index, is_current,
                                            std::move(frame));
        TRY(check_allocation(*end_));
        TRY(check_allocation((*end_)->filter_name));
        end_ = &(*end_)->next;
        return {};
    }

    UniquePtr<SavedFrame>* end_;
};

// The output has the format of the first input's frames, and the filters downstream expect that of the link.
bool has_format_of_link(const AVFrame& frame, AVFilterLink& link)
{
    return get_frames_context(*frame.hw_frames_ctx).sw_format ==
               get_frames_context(*ff_filter_link(&link)->hw_frames_ctx).sw_format &&
           frame.colorspace == link.colorspace && frame.color_range == link.color_range;
}

Status restore_frame(AVFilterGraph& graph, SavedFrame& saved)
{
    FFFrameSync* sync = find_frame_sync(avfilter_graph_get_filter(&graph, saved.filter_name.get()));
    if (!sync)
        return {};
    AVFilterLink& link = *sync->parent->inputs[saved.input_index];
    AVFrame& frame = *saved.frame;
    if (saved.input_index == 0 && !has_format_of_link(frame, link))
        return {};
    frame.pts =
        av_rescale_q_rnd(frame.pts, frame.time_base, saved.is_current ? sync->time_base : link.time_base,
                         static_cast<AVRounding>(AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX));
    if (!saved.is_current)
        return ff_filter_frame(&link, saved.frame.release());
    FFFrameSyncIn& input = sync->in[saved.input_index];
    input.pts = frame.pts;
    input.frame = saved.frame.release();
    input.state = frame_sync_running_state;
    return {};
}

} // namespace
} // namespace cudavf

using namespace cudavf;

int avfilter_cuda_flush_overlays(AVFilterGraph* graph)
{
    bool has_flushed = false;
    for (const AVFilterContext* filter : get_filters(*graph))
        if (FFFrameSync* sync = find_frame_sync(filter); sync && get_filter_name(*filter) == "overlay_cuda")
            has_flushed |= TRY_VALUE(flush_overlay(*sync));
    if (has_flushed)
        TRY(run_ready_filters(*graph));
    return has_flushed;
}

int avfilter_cuda_save_frames(AVFilterGraph* graph, AVBufferRef** saved)
{
    UniquePtr<SavedFrame> list;
    FrameSaver saver(list);
    for (const AVFilterContext* filter : get_filters(*graph))
        if (FFFrameSync* sync = find_frame_sync(filter))
            for (unsigned i = 0; i < sync->nb_in; i++)
                TRY(saver.save_input(*sync, i));
    av_buffer_unref(saved);
    if (!list)
        return 0;
    *saved = av_buffer_create(nullptr, 0, free_frames, list.get(), 0);
    TRY(check_allocation(*saved));
    std::ignore = list.release();
    return 0;
}

int avfilter_cuda_restore_frames(AVFilterGraph* graph, AVBufferRef** saved)
{
    const UniquePtr<AVBufferRef> list(std::exchange(*saved, nullptr));
    for (auto* item = list ? static_cast<SavedFrame*>(av_buffer_get_opaque(list.get())) : nullptr; item;
         item = item->next.get())
        TRY(restore_frame(*graph, *item));
    return 0;
}

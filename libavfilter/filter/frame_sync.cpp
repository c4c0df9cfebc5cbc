// SPDX-License-Identifier: LGPL-2.1-or-later
#include "frame_sync.h"

extern "C" {
#include "libavutil/avstring.h"
}

namespace cudavf {

Status append_input_pads(AVFilterContext& filter, int count)
{
    for (int i = 0; i < count; i++) {
        AVFilterPad pad{};
        pad.type = AVMEDIA_TYPE_VIDEO;
        pad.name = av_asprintf("input%d", i);
        TRY(check_allocation(pad.name));
        TRY(ff_append_inpad_free_name(&filter, &pad));
    }
    return {};
}

Status configure_frame_sync(FFFrameSync& sync, AVFilterContext& filter, const SyncOptions& options,
                            int (*on_event)(FFFrameSync*))
{
    ff_framesync_uninit(&sync);
    TRY(ff_framesync_init(&sync, &filter, filter.nb_inputs));
    sync.on_event = on_event;
    sync.opt_eof_action = std::max(sync.opt_eof_action, options.eof_action);
    sync.opt_shortest |= options.shortest;
    sync.opt_repeatlast &= options.repeat_last;
    FilterLink& output = *ff_filter_link(filter.outputs[0]);
    output.frame_rate = ff_filter_link(filter.inputs[0])->frame_rate;
    for (unsigned i = 0; i < filter.nb_inputs; i++) {
        FFFrameSyncIn& input = sync.in[i];
        input.time_base = filter.inputs[i]->time_base;
        input.sync = i == 0 && options.follows_first_input ? 2 : 1;
        input.before = i > 0 && options.follows_first_input ? EXT_NULL : EXT_STOP;
        input.after = EXT_INFINITY;
        const AVRational rate = ff_filter_link(filter.inputs[i])->frame_rate;
        if (!options.follows_first_input &&
            (rate.num != output.frame_rate.num || rate.den != output.frame_rate.den))
            output.frame_rate = {1, 0}; // variable
    }
    TRY(ff_framesync_configure(&sync));
    output.pub.time_base = options.follows_first_input ? filter.inputs[0]->time_base : sync.time_base;
    return {};
}

void set_synced_timestamps(const FFFrameSync& sync, AVFrame& frame)
{
    const FilterLink& output = *ff_filter_link(sync.parent->outputs[0]);
    frame.pts = av_rescale_q(sync.pts, sync.time_base, output.pub.time_base);
    frame.duration =
        output.frame_rate.den ? av_rescale_q(frame.duration, sync.in[0].time_base, output.pub.time_base) : 0;
}

Result<DynamicArray<const AVFrame*>> get_synced_frames(FFFrameSync& sync, FilterContext& context)
{
    DynamicArray<const AVFrame*> frames;
    for (unsigned i = 0; i < sync.nb_in; i++) {
        AVFrame* frame = nullptr;
        TRY(ff_framesync_get_frame(&sync, i, &frame, 0));
        if (frame)
            TRY(context.get_input(i).validate_frame(*frame));
        if (frame && i == 0)
            frame->pts = av_rescale_q(sync.pts, sync.time_base, sync.in[0].time_base);
        TRY(frames.push_back(frame));
    }
    return frames;
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Synchronizes the inputs of a filter that has several.
#pragma once

#include "filter_context.h"

namespace cudavf {

struct SyncOptions {
    // If so, the first input sets the timestamps, and the others may start later. Otherwise each frame of any
    // input gives an output frame, once all have started.
    bool follows_first_input;

    // FFFrameSync has options of these names too. A value that is not the default applies, whichever has it.
    int eof_action = EOF_ACTION_REPEAT;
    int shortest = 0;
    int repeat_last = 1;
};

Status append_input_pads(AVFilterContext& filter, int count);

// Also sets the time base and the frame rate of the output link.
Status configure_frame_sync(FFFrameSync& sync, AVFilterContext& filter, const SyncOptions& options,
                            int (*on_event)(FFFrameSync*));

// The validated frames of the current event, by input. `sync` owns them. The first has the event's timestamp,
// in the time base of its link.
Result<DynamicArray<const AVFrame*>> get_synced_frames(FFFrameSync& sync, FilterContext& context);

// `frame` has the properties of the first input's.
void set_synced_timestamps(const FFFrameSync& sync, AVFrame& frame);

} // namespace cudavf

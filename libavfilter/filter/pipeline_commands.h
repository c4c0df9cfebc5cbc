// SPDX-License-Identifier: LGPL-2.1-or-later
// The commands of every filter that has the option async_depth. The ffmpeg CLI uses this too.
#pragma once

#include <stdint.h>

namespace cudavf {

// Lets async_depth=auto hold frames while they arrive faster than real time. Returns 1 if the filter may
// hold frames, which the application must then drain.
constexpr const char* pipeline_command = "pipeline";

// Sends on all frames that the filter holds, and runs the graph. Returns 1 if there were any.
constexpr const char* drain_command = "drain";

// Frames that come further apart than this gain little from pipelining.
constexpr int64_t max_pipelined_interval_microseconds = 5000;

} // namespace cudavf

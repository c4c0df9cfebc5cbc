// SPDX-License-Identifier: LGPL-2.1-or-later
// Lets the ffmpeg CLI rebuild a graph without losing the frames that overlay_cuda and the stacks hold: those
// that they repeat, such as a still logo, and those of an input that is ahead of the others. libavfilter
// exports these for the CLI alone.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

struct AVBufferRef;
struct AVFilterGraph;

// Makes each overlay draw its waiting main frames with the layer that it has. Returns 1 if there were any.
int avfilter_cuda_flush_overlays(struct AVFilterGraph* graph);

// Takes the frames out of a graph that is about to be freed, and replaces `saved` with them.
int avfilter_cuda_save_frames(struct AVFilterGraph* graph, struct AVBufferRef** saved);

// Gives them to the filters of the same names in a graph that has just been configured, and releases `saved`.
int avfilter_cuda_restore_frames(struct AVFilterGraph* graph, struct AVBufferRef** saved);

#ifdef __cplusplus
}
#endif

// SPDX-License-Identifier: LGPL-2.1-or-later
// What FFmpeg's own C files call, so that its filters process CUDA frames correctly or reject them.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

struct AVFilterContext;
struct AVFilterFormats;
struct AVFilterGraph;
struct AVFilterLink;
struct AVFrame;
struct FFCudaCrop;
struct FFDrawContext;
struct ass_image;

// Removes CUDA from the formats of a filter at either end that would treat CUDA frames as software frames.
void ff_cuda_exclude_unsupported_filters(struct AVFilterLink* link);

// Called before the link's lists are merged. Returns 1 if it has inserted a filter, at which the link then
// ends. `is_allowed` is whether the graph has automatic conversion.
int ff_cuda_negotiate_link(struct AVFilterLink* link, int is_allowed,
                           int (*query_formats)(struct AVFilterContext*));

// Called before and after the formats are picked.
int ff_cuda_narrow_format_lists(struct AVFilterGraph* graph);
int ff_cuda_insert_conversions(struct AVFilterGraph* graph, int is_allowed);

// Whether this scale filter keeps the size and subsampling of frames that are uploaded next, for this
// project's filters.
int ff_cuda_only_repacks_for_upload(const struct AVFilterContext* scale);

// For FFmpeg 7.1: whether the frame's sample aspect ratio is a change in the stream that this project's
// filters should see.
int ff_cuda_keeps_own_aspect(const struct AVFilterLink* link, const struct AVFrame* frame);

// The format of the samples on a CUDA link, and the format of any other link.
int ff_cuda_sample_format(struct AVFilterLink* link);

// Sets, or changes, the output size of `crop`.
int ff_cuda_crop_configure(struct FFCudaCrop** crop, struct AVFilterContext* filter, int width, int height);
void ff_cuda_crop_close(struct FFCudaCrop** crop);

// Frees the frame, and sends a cropped copy downstream.
int ff_cuda_crop(struct FFCudaCrop* crop, struct AVFrame* frame, int x, int y);

// Adds CUDA to the list of ass and subtitles. Returns null, and frees the list, if memory runs out.
struct AVFilterFormats* ff_cuda_append_format(struct AVFilterFormats* formats);

// Frees the frame, and sends it downstream with the images drawn in the matrix and range of `draw`. The first
// call creates `renderer`.
int ff_cuda_draw_subtitles(void** renderer, struct AVFilterContext* filter, const struct FFDrawContext* draw,
                           struct AVFrame* frame, const struct ass_image* images, int has_changed);
void ff_cuda_close_subtitles(void** renderer);

#ifdef __cplusplus
}
#endif

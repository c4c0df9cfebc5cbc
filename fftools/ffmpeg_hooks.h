// SPDX-License-Identifier: LGPL-2.1-or-later
// What the ffmpeg CLI calls, so that it does for CUDA frames what it does for others. All of it keeps to
// what FFmpeg's libraries export.
#pragma once

#include "libavfilter/cudavf/filter/pending_frames.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct AVBPrint;
struct AVCodec;
struct AVCodecParameters;
struct AVFilterContext;
struct AVFilterGraph;
struct AVFrame;

// Whether -hwaccel cuda must leave the stream to the default decoder. `device` is -hwaccel_device, or null.
int cuda_needs_software_decoder(const struct AVCodecParameters* stream, const char* device);

// Whether the display matrix of the CUDA frames that go into the filter `first` is applied, by the CLI or by
// the command's own filters. `has_output_size` is whether the command has -s.
int cuda_consumes_display_matrix(const struct AVFilterContext* first, const int32_t* matrix,
                                 int has_output_size);

// Appends the filter that applies the matrix, if the CLI must. Returns cuda_consumes_display_matrix(), or an
// error.
int cuda_autorotate(struct AVFilterContext** last, int* pad, const struct AVFilterContext* first,
                    const int32_t* matrix, int has_output_size);

// Whether a change of sample aspect ratio that goes into this filter reaches a pad_cuda that fits by it, and
// no filter that would respond with a change of size. Negative on an error.
int cuda_wants_aspect_changes(const struct AVFilterContext* first);

// Cuts the left and top margins that a decoder has only marked on a CUDA frame.
int cuda_apply_cropping(struct AVFrame* frame);

// Clears the crop fields that the CLI has chosen not to apply, if a CUDA filter in the graph would apply
// them.
void cuda_clear_crop_fields(const struct AVFilterGraph* graph, struct AVFrame* frame);

// Called before a graph is rebuilt. Sends on all frames that need no more input.
int cuda_flush_graph(struct AVFilterGraph* graph);

// For a configured graph. Returns for how many microseconds its input may pause before it must be drained, or
// 0 if it never holds frames.
int64_t cuda_start_pipelining(struct AVFilterGraph* graph);

// Brings all frames whose results are pending to the sinks.
int cuda_drain_graph(struct AVFilterGraph* graph);

// What the encoder of one output needs. It starts zeroed.
struct CudaOutput {
    const struct AVCodec* encoder;
    int needs_even_size;
    int needs_software_frames; // though it lists no formats

    int is_open;                        // if so, the rest describes its first frame
    int sw_format, transfer, primaries; // sw_format is AV_PIX_FMT_NONE unless that was a CUDA frame
};

// What the command, or an earlier graph, requires of an output. A length of 0 and an unspecified property are
// left as they come.
struct CudaOutputFormat {
    int width, height;
    int is_scaling_allowed, is_conversion_allowed;
    int format, matrix, range;
};

// Replaces the new, unlinked scale filter of an output with one that applies only to software frames, if
// the graph may have CUDA frames. `options` are those of the filter.
int cuda_restrict_scaler(struct AVFilterContext** scale, const char* options);

// Appends the filters that convert CUDA frames on their way to the newest buffer sink of the graph. Returns 1
// if it has printed the pix_fmts of the format filter that follows them to `format_options`.
int cuda_append_conversion(struct AVFilterContext** last, int* pad, const struct CudaOutput* output,
                           const struct CudaOutputFormat* format, struct AVBPrint* format_options);

// Called for each frame on its way to the encoder. Returns whether it is the first.
int cuda_record_output_frame(struct CudaOutput* output, const struct AVFrame* frame);

#ifdef __cplusplus
}
#endif

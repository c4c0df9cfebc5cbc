// SPDX-License-Identifier: LGPL-2.1-or-later
// One context and fast transfers for hwupload_cuda and hwdownload, which are C.
#pragma once

#include "libavfilter/version_major.h"

// The flags in hwupload_cuda's definition. Of all that differs between versions, this alone cannot be in
// base/compat.h.
#if LIBAVFILTER_VERSION_MAJOR < 11
#define CUDA_UPLOAD_FLAGS .flags = AVFILTER_FLAG_HWDEVICE | AVFILTER_FLAG_SLICE_THREADS
#else
#define CUDA_UPLOAD_FLAGS .p.flags = AVFILTER_FLAG_HWDEVICE | AVFILTER_FLAG_SLICE_THREADS
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct AVBufferRef;
struct AVFilterContext;
struct AVFrame;
struct FFCudaUpload;
struct FFCudaDownload;

// The device for uploads to GPU number `gpu`: the one that the application gave the filter if that is on this
// GPU, and else one that all uploads in the process share for as long as any of them, or their frames, live.
int ff_cuda_upload_device(struct AVBufferRef** device, struct AVFilterContext* filter, int gpu);

// For frames on their way into the pool `frames`.
int ff_cuda_upload_open(struct FFCudaUpload** upload, struct AVFilterContext* filter,
                        const struct AVBufferRef* frames);
void ff_cuda_upload_close(struct FFCudaUpload** upload);

// A pinned frame for the filter before to write into, or null for a pageable frame.
struct AVFrame* ff_cuda_upload_get_buffer(struct FFCudaUpload* upload, int width, int height);

// Fills `out`, a frame of the pool with no properties yet, for all later work on the context's stream. It may
// swap its buffer for another. `in` must fit the pool, and may be freed on return.
int ff_cuda_upload(struct FFCudaUpload* upload, struct AVFrame* out, const struct AVFrame* in);

// For frames like those of the pool `frames`. Leaves `download` null unless that is a CUDA pool.
int ff_cuda_download_open(struct FFCudaDownload** download, struct AVFilterContext* filter,
                          const struct AVBufferRef* frames, int async_depth);
void ff_cuda_download_close(struct FFCudaDownload** download);

// Downloads into a new pinned frame, which it sends downstream now or later, and returns 1. Returns 0 where
// the ordinary transfer is the better one.
int ff_cuda_download(struct FFCudaDownload* download, const struct AVFrame* in);

// Sends all pending frames downstream.
int ff_cuda_download_drain(struct FFCudaDownload* download);
int ff_cuda_download_command(struct FFCudaDownload* download, const char* name);

#ifdef __cplusplus
}
#endif

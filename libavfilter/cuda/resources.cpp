// SPDX-License-Identifier: LGPL-2.1-or-later
#include "resources.h"

#include <algorithm>

namespace cudavf {

Status DeviceBuffer::reserve_bytes(size_t bytes)
{
    if (bytes <= size_)
        return {};
    bytes = std::max(bytes, 2 * size_);
    free_memory();
    TRY(CUDA_CALL(device_, cuMemAlloc, &handle_, bytes));
    TRY(CUDA_CALL(device_, cuMemsetD8Async, handle_, 0, bytes, device_.get_stream()));
    size_ = bytes;
    return {};
}

void DeviceBuffer::free_memory()
{
    if (handle_)
        std::ignore = CUDA_CALL(device_, cuMemFree, std::exchange(handle_, 0));
    size_ = 0;
}

Status PinnedBuffer::reserve_bytes(size_t bytes)
{
    if (bytes <= size_)
        return {};
    free_memory();
    TRY(CUDA_CALL(device_, cuMemHostAlloc, &handle_, bytes, 0U));
    size_ = bytes;
    return {};
}

void PinnedBuffer::free_memory()
{
    if (handle_)
        std::ignore = CUDA_CALL(device_, cuMemFreeHost, std::exchange(handle_, nullptr));
    size_ = 0;
}

CopyStream::~CopyStream()
{
    if (handle_) {
        std::ignore = CUDA_CALL(device_, cuStreamSynchronize, handle_);
        std::ignore = CUDA_CALL(device_, cuStreamDestroy, handle_);
    }
}

Status CopyStream::create_once()
{
    return handle_ ? Status{}
                   : CUDA_CALL(device_, cuStreamCreate, &handle_, unsigned{CU_STREAM_NON_BLOCKING});
}

Event::~Event()
{
    if (handle_)
        std::ignore = CUDA_CALL(device_, cuEventDestroy, handle_);
}

Status Event::record_on(CUstream stream)
{
    if (!handle_)
        TRY(CUDA_CALL(device_, cuEventCreate, &handle_,
                      unsigned{CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING}));
    return CUDA_CALL(device_, cuEventRecord, handle_, stream);
}

} // namespace cudavf

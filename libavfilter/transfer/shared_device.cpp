// SPDX-License-Identifier: LGPL-2.1-or-later
// Lets all uploads to one GPU share a CUDA context, so that their frames can be combined in a filter or an
// encoder.
#include "base/graph_walk.h"
#include "cuda/device.h"
#include "transfer.h"

#include <atomic>
#include <cstdio>

using namespace cudavf;

namespace {

// FFmpeg has no weak references. So each user gets a reference of its own kind to the same device, whose
// release is counted here, and the last one closes the device.
struct SharedDevice {
    int gpu;
    UniquePtr<AVBufferRef> device;
    int user_count;
    SharedDevice* next;
};

constinit std::atomic_flag is_locked;
SharedDevice* open_devices = nullptr;

// std::mutex needs libstdc++, and on Windows FFmpeg's own mutex clashes with the C++ headers.
struct SpinLockGuard {
    SpinLockGuard()
    {
        while (is_locked.test_and_set())
            av_usleep(100);
    }
    SpinLockGuard(const SpinLockGuard&) = delete;
    SpinLockGuard& operator=(const SpinLockGuard&) = delete;
    ~SpinLockGuard() { is_locked.clear(); }
};

// The list's link to the device of this GPU, or its null end.
SharedDevice*& find_list_link(int gpu)
{
    SharedDevice** link = &open_devices;
    while (*link && (*link)->gpu != gpu)
        link = &(*link)->next;
    return *link;
}

void close_if_unused(SharedDevice*& link)
{
    if (link->user_count == 0)
        AvDeleter{}(std::exchange(link, link->next));
}

void release_device(void* opaque, uint8_t*)
{
    const SpinLockGuard guard;
    auto& shared = *static_cast<SharedDevice*>(opaque);
    shared.user_count--;
    close_if_unused(find_list_link(shared.gpu));
}

Result<SharedDevice*> create_device(int gpu)
{
    auto shared = make_unique_ptr<SharedDevice>();
    TRY(check_allocation(shared));
    char name[16];
    std::snprintf(name, sizeof name, "%d", gpu);
    AVBufferRef* device = nullptr;
    TRY(av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, name, nullptr, 0));
    shared->gpu = gpu;
    shared->device.reset(device);
    return shared.release();
}

Result<AVBufferRef*> acquire_shared_device(int gpu)
{
    const SpinLockGuard guard;
    SharedDevice*& shared = find_list_link(gpu);
    if (!shared)
        shared = TRY_VALUE(create_device(gpu));
    AVBufferRef* reference =
        av_buffer_create(shared->device->data, shared->device->size, release_device, shared, 0);
    shared->user_count += reference != nullptr;
    close_if_unused(shared);
    TRY(check_allocation(reference));
    return reference;
}

} // namespace

int ff_cuda_upload_device(AVBufferRef** device, AVFilterContext* filter, int gpu)
{
    if (is_cuda_device(filter->hw_device_ctx) &&
        TRY_VALUE(get_gpu_index(filter, *filter->hw_device_ctx)) == gpu)
        return av_buffer_replace(device, filter->hw_device_ctx);
    *device = TRY_VALUE(acquire_shared_device(gpu));
    return 0;
}

// SPDX-License-Identifier: LGPL-2.1-or-later
// The mock driver's calls that allocate and copy memory.
#include "pointer_attributes.h"
#include "state.h"

#include <cstring>

using namespace mock_cuda;

namespace {

uint8_t* pointer(CUdeviceptr address)
{
    return reinterpret_cast<uint8_t*>(address); // NOLINT(performance-no-int-to-ptr)
}

struct Rows {
    uint8_t* data;
    size_t pitch;
    bool on_device;

    // Ordinary memory is copied during the call; pinned memory whenever the stream gets there.
    bool is_pageable() const { return !on_device && !is_inside(Kind::page_locked, data, 1); }

    void check(size_t width, size_t height) const
    {
        require(is_pageable() || is_inside(on_device ? Kind::device : Kind::page_locked, data,
                                           (height - 1) * pitch + width),
                "a copy reaches outside its allocation");
    }
};

void copy_now(const Rows& to, const Rows& from, size_t width, size_t height)
{
    for (size_t y = 0; y < height; y++)
        std::memcpy(to.data + y * to.pitch, from.data + y * from.pitch, width);
}

int copy(Rows to, Rows from, size_t width, size_t height, CUstream handle)
{
    if (to.pitch > INT32_MAX || from.pitch > INT32_MAX || width > to.pitch || width > from.pitch)
        return invalid_value;
    if (width == 0 || height == 0)
        return success;
    to.check(width, height);
    from.check(width, height);

    std::shared_ptr<std::vector<uint8_t>> snapshot;
    if (from.is_pageable()) {
        snapshot = std::make_shared<std::vector<uint8_t>>(width * height);
        copy_now({snapshot->data(), width, false}, from, width, height);
        from = {snapshot->data(), width, false};
    }
    const auto stream = current().stream(handle);
    // A flag raised from an idle stream must reach a kernel that is "running" on another.
    const bool is_flag = stream->is_idle() && to.on_device && width * height <= sizeof(uint32_t);
    stream->push([to, from, width, height, snapshot] { copy_now(to, from, width, height); });
    if (to.is_pageable() || is_flag)
        stream->finish();
    return success;
}

} // namespace

DRIVER_API cuMemAlloc_v2(void** memory, size_t bytes)
{
    BEGIN_CALL();
    *memory = allocate(Kind::device, bytes, &current());
    return *memory ? success : out_of_memory;
}

DRIVER_API cuMemHostAlloc(void** memory, size_t bytes, unsigned)
{
    BEGIN_CALL();
    *memory = allocate(Kind::page_locked, bytes, &current());
    return *memory ? success : out_of_memory;
}

DRIVER_API cuMemFree_v2(void* memory)
{
    BEGIN_RELEASE();
    if (push_has_failed() && !top_context())
        return invalid_context;
    current().finish();
    release(Kind::device, memory);
    return call.injected();
}

DRIVER_API cuMemFreeHost(void* memory)
{
    BEGIN_RELEASE();
    current().finish();
    release(Kind::page_locked, memory);
    return call.injected();
}

DRIVER_API cuPointerGetAttributes(unsigned count, const int* attributes, void** values, const void* address)
{
    BEGIN_CALL();
    const Allocation* found = find_allocation(address);
    for (unsigned i = 0; i < count; i++) {
        switch (attributes[i]) {
        case pointer_context:
            *static_cast<const void**>(values[i]) = found ? found->context : nullptr;
            break;
        case pointer_memory_type:
            *static_cast<unsigned*>(values[i]) = !found                        ? 0
                                                 : found->kind == Kind::device ? CU_MEMORYTYPE_DEVICE
                                                                               : CU_MEMORYTYPE_HOST;
            break;
        case pointer_buffer_id:
            *static_cast<uint64_t*>(values[i]) = found ? found->id : 0;
            break;
        default:
            fail("that attribute of a pointer is not modelled");
        }
    }
    return success;
}

DRIVER_API cuMemsetD8Async(uint8_t* memory, uint8_t value, size_t bytes, CUstream stream)
{
    BEGIN_CALL();
    require(is_inside(Kind::device, memory, bytes), "a memset reaches outside its allocation");
    current().stream(stream)->push([=] { std::memset(memory, value, bytes); });
    return success;
}

DRIVER_API cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D* c, CUstream stream)
{
    BEGIN_CALL();
    require(!c->srcXInBytes && !c->srcY && !c->dstXInBytes && !c->dstY,
            "offsets of a 2D copy are not modelled");
    const auto rows = [](CUmemorytype type, CUdeviceptr device, const void* host, size_t pitch) {
        const bool on_device = type == CU_MEMORYTYPE_DEVICE;
        return Rows{on_device ? pointer(device) : static_cast<uint8_t*>(const_cast<void*>(host)), pitch,
                    on_device};
    };
    return copy(rows(c->dstMemoryType, c->dstDevice, c->dstHost, c->dstPitch),
                rows(c->srcMemoryType, c->srcDevice, c->srcHost, c->srcPitch), c->WidthInBytes, c->Height,
                stream);
}

DRIVER_API cuMemcpyHtoDAsync_v2(uint8_t* to, uint8_t* from, size_t bytes, CUstream stream)
{
    BEGIN_CALL();
    return copy({to, bytes, true}, {from, bytes, false}, bytes, 1, stream);
}

DRIVER_API cuMemcpyDtoHAsync_v2(uint8_t* to, uint8_t* from, size_t bytes, CUstream stream)
{
    BEGIN_CALL();
    return copy({to, bytes, false}, {from, bytes, true}, bytes, 1, stream);
}

DRIVER_API cuMemcpyDtoDAsync_v2(uint8_t* to, uint8_t* from, size_t bytes, CUstream stream)
{
    BEGIN_CALL();
    return copy({to, bytes, true}, {from, bytes, true}, bytes, 1, stream);
}

DRIVER_API cuMemGetInfo_v2(size_t* free, size_t* total)
{
    BEGIN_CALL();
    *total = size_t{1} << 40;
    *free = *total - bytes_held(Kind::device);
    return success;
}

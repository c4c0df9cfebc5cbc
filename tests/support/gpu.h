// SPDX-License-Identifier: LGPL-2.1-or-later
// A CUDA device as an application holds one, with frames of its own making.
#pragma once

#include "image.h"

#include <ffnvcodec/dynlink_loader.h>
#undef near // windows.h defines these away
#undef far

extern "C" {
#include <libavfilter/version.h>
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}

#include <vector>

namespace support {

using Buffer = std::shared_ptr<AVBufferRef>;

Buffer adopt_pointer(AVBufferRef* buffer);

void require_success(CUresult result);

// From FFmpeg 9.1 on, a CUDA device lists nearly every pixel format.
inline bool lists_every_format()
{
    return LIBAVFILTER_VERSION_INT >= AV_VERSION_INT(12, 8, 0);
}

// Where an application's own allocator might put a frame's planes.
struct Packing {
    int offset = 0;    // of each plane from an aligned address
    int row_slack = 0; // the pitch less the row
};

class Gpu {
public:
    enum class Context {
        ffmpegs,
        own, // with a non-blocking stream
    };

    explicit Gpu(Context kind = Context::ffmpegs);

    AVBufferRef* device() const { return device_.get(); }
    AVCUDADeviceContext& context() const;
    CUstream stream() const { return context().stream; }
    std::vector<AVPixelFormat> formats() const;

    static const CudaFunctions& api();

    // A driver function that nv-codec-headers does not load; null if there is none.
    template <class Function>
    static Function* symbol(const char* name)
    {
        // NOLINTNEXTLINE(readability-redundant-casting): on Windows the symbol is a function pointer
        return reinterpret_cast<Function*>(reinterpret_cast<void*>(FFNV_SYM_FUNC(api().lib, name)));
    }

    // Keeps the context current while the result lives.
    std::shared_ptr<void> enter() const;

    Buffer allocate(size_t bytes) const;
    Buffer pool(AVPixelFormat format, Size size) const;

    // Into allocations that end with the last row.
    Frame upload(const Image& image, const Buffer& pool, Packing packing) const;

    std::vector<uint8_t> read(const void* memory, size_t bytes) const;
    void fill(void* memory, uint8_t value, size_t bytes) const;

private:
    Buffer device_;
};

Frame upload_into(const Buffer& pool, const Image& image);

// Returns a frame that is in ordinary memory already as it is.
Image download(const Frame& frame);

} // namespace support

// SPDX-License-Identifier: LGPL-2.1-or-later
// NPP is opened at run time, so that the benchmark builds without the toolkit. These mirror its C interface.
#pragma once

#include "workload.h"

namespace bench {

struct NppContext {
    CUstream stream;
    int device, processors, threads_a_processor, threads_a_block;
    size_t shared_bytes;
    int major, minor;
    unsigned stream_flags;
    int reserved;
};

struct NppPoint {
    int x, y;
};

using SobelBorder = int(const void*, int, Size, NppPoint, void* x, int, void* y, int, void* magnitude, int,
                        void* angle, int, Size, int mask, int norm, int border, NppContext);
constexpr int npp_mask_3x3 = 200;
constexpr int npp_norm_l1 = 1, npp_norm_l2 = 2;
constexpr int npp_border_replicate = 2;

template <class Function>
Function* npp(const char* library, const std::string& name)
{
    void* handle = dlopen(library, RTLD_NOW);
    return handle ? reinterpret_cast<Function*>(dlsym(handle, name.c_str())) : nullptr;
}

inline NppContext npp_context(const Gpu& gpu)
{
    const auto attribute = [](int number) {
        int value = 0;
        require_success(Gpu::api().cuDeviceGetAttribute(&value, static_cast<CUdevice_attribute>(number), 0));
        return value;
    };
    return {gpu.stream(),
            0,
            attribute(16),
            attribute(39),
            attribute(1),
            static_cast<size_t>(attribute(8)),
            attribute(75),
            attribute(76),
            0,
            0};
}

} // namespace bench

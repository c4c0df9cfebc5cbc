// SPDX-License-Identifier: LGPL-2.1-or-later
// What the mock decoder and encoder share. Both work through whichever libcuda is loaded.
#pragma once

#include "pointer_attributes.h"

#include <ffnvcodec/dynlink_loader.h>

#include <cstdio>
#include <cstdlib>

#define CODEC_API extern "C" __attribute__((visibility("default")))

namespace mock_cuda {

// Ends the process. The real codec might have given a wrong picture instead.
inline void require_condition(bool condition, const char* otherwise)
{
    if (condition)
        return;
    std::fprintf(stderr, "mock codec: %s\n", otherwise);
    std::abort();
}

inline void check(CUresult result)
{
    require_condition(result == CUDA_SUCCESS, "a call to the driver failed");
}

inline const CudaFunctions& cuda()
{
    static const CudaFunctions* const functions = [] {
        CudaFunctions* loaded = nullptr;
        require_condition(cuda_load_functions(&loaded, nullptr) == 0, "there is no libcuda");
        return loaded;
    }();
    return *functions;
}

inline CUcontext current_context()
{
    CUcontext context = nullptr;
    check(cuda().cuCtxGetCurrent(&context));
    return context;
}

} // namespace mock_cuda

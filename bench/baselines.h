// SPDX-License-Identifier: LGPL-2.1-or-later
// Other ways to do the same work on the GPU. NPP is skipped where it is not installed.
#pragma once

#include "workload.h"

namespace bench {

void time_pad_peers(Workload& workload, const Pad& pad);
void time_npp_sobel(Workload& workload);

// Of the context that is current.
class EmptyKernel {
public:
    EmptyKernel();
    EmptyKernel(const EmptyKernel&) = delete;
    EmptyKernel& operator=(const EmptyKernel&) = delete;
    ~EmptyKernel() { Gpu::api().cuModuleUnload(module_); }

    void launch(unsigned blocks, unsigned threads, CUstream stream) const;

private:
    CUmodule module_ = nullptr;
    CUfunction function_ = nullptr;
};

// What nothing can beat: a launch of a kernel that does nothing, and plain pinned copies of a frame.
void time_empty_launch(const Gpu& gpu);
void time_link(const Gpu& gpu, size_t bytes);

} // namespace bench

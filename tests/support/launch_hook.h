// SPDX-License-Identifier: LGPL-2.1-or-later
// Stands between the filters and the driver's cuLaunchKernel.
#pragma once

#include "gpu.h"

#include <map>

namespace support {

struct Launch {
    std::string kernel;
    unsigned blocks;
    CUstream stream;
    void** arguments;
    std::function<void(unsigned blocks)> proceed_with;

    void proceed() const { proceed_with(blocks); }
};

// Filters copy the driver's functions when they are configured, so only those configured while a hook lives
// are affected, by whichever hook lives when they launch.
class LaunchHook {
public:
    // FFmpeg keeps its table of functions first in the private part of the context.
    LaunchHook(const Gpu& gpu, std::function<void(const Launch&)> hook)
        : table_(**reinterpret_cast<CudaFunctions**>(gpu.context().internal))
    {
        active = std::move(hook);
        table_.cuModuleGetFunction = [](CUfunction* function, CUmodule module, const char* name) {
            const CUresult result = Gpu::api().cuModuleGetFunction(function, module, name);
            names[*function] = name;
            return result;
        };
        table_.cuLaunchKernel = [](CUfunction function, unsigned blocks, unsigned, unsigned, unsigned threads,
                                   unsigned, unsigned, unsigned, CUstream stream, void** arguments, void**) {
            active({names.at(function), blocks, stream, arguments, [=](unsigned count) {
                        require_success(Gpu::api().cuLaunchKernel(function, count, 1, 1, threads, 1, 1, 0,
                                                                  stream, arguments, nullptr));
                    }});
            return CUDA_SUCCESS;
        };
    }
    LaunchHook(const LaunchHook&) = delete;
    LaunchHook& operator=(const LaunchHook&) = delete;
    ~LaunchHook()
    {
        table_.cuModuleGetFunction = Gpu::api().cuModuleGetFunction;
        table_.cuLaunchKernel = Gpu::api().cuLaunchKernel;
    }

private:
    static inline std::function<void(const Launch&)> active;
    static inline std::map<CUfunction, std::string> names;
    CudaFunctions& table_;
};

} // namespace support

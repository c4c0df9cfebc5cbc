// SPDX-License-Identifier: LGPL-2.1-or-later
#include "kernel_cache.h"

#include <string_view>

namespace cudavf {

Result<CUmodule> KernelCache::load_module(const Kernel& kernel)
{
    if (const auto* loaded = std::ranges::find(modules_, kernel.ptx, &LoadedModule::ptx);
        loaded != modules_.end())
        return loaded->handle;

    CUmodule module = nullptr;
    Status status = device_.with_context([&] {
        return ff_cuda_load_module(device_.get_log_context(), &device_.get_context(), &module, kernel.ptx,
                                   *kernel.ptx_size);
    });
    if (status.code == AVERROR_EXTERNAL)
        av_log(device_.get_log_context(), AV_LOG_ERROR,
               "The driver did not load kernel %s. If it rejected the PTX version, update the driver, or "
               "build the kernels with clang.\n",
               kernel.name);
    if (!status.is_error())
        status = modules_.push_back({kernel.ptx, module});
    if (status.is_error() && module)
        std::ignore = CUDA_CALL(device_, cuModuleUnload, module);
    TRY(status);
    return module;
}

Result<CUfunction> KernelCache::load_kernel(const Kernel& kernel)
{
    for (const LoadedKernel& loaded : kernels_)
        if (std::string_view(loaded.name) == kernel.name)
            return loaded.handle;

    CUmodule module = TRY_VALUE(load_module(kernel));
    CUfunction function = nullptr;
    TRY(CUDA_CALL(device_, cuModuleGetFunction, &function, module, kernel.name));
    TRY(kernels_.push_back({kernel.name, function}));
    av_log(device_.get_log_context(), AV_LOG_VERBOSE, "kernel:%s\n", kernel.name);
    return function;
}

void KernelCache::unload_modules()
{
    if (modules_.size() > 0)
        std::ignore = CUDA_CALL(device_, cuStreamSynchronize, device_.get_stream());
    for (const LoadedModule& module : modules_)
        std::ignore = CUDA_CALL(device_, cuModuleUnload, module.handle);
    modules_.clear();
    kernels_.clear();
}

} // namespace cudavf

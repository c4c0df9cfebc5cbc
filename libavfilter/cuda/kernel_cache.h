// SPDX-License-Identifier: LGPL-2.1-or-later
// Launches kernels from embedded PTX. The driver compiles a module when one of its kernels is first needed.
#pragma once

#include "base/dynamic_array.h"
#include "device.h"
#include "generated/modules.h"
#include "kernels/common/tuning.h"

#include <algorithm>

// FFmpeg's build gives these names to the contents of NAME.ptx.
#define PTX(name) (cudavf::Kernel{#name, ff_##name##_ptx_data, &ff_##name##_ptx_len})

namespace cudavf {

struct Kernel {
    const char* name; // of the entry point; by default that of the module
    const unsigned char* ptx;
    const unsigned* ptx_size;

    constexpr Kernel with_entry(const char* entry_name) const { return {entry_name, ptx, ptx_size}; }
};

// One of the modules that are compiled from the same source.
template <class Key>
struct Variant {
    Key key;
    Kernel kernel;
};

template <class Key>
Kernel find_variant(std::span<const Variant<Key>> variants, const Key& key)
{
    const auto variant = std::ranges::find(variants, key, &Variant<Key>::key);
    av_assert0(variant != variants.end()); // filters.ini lists every combination
    return variant->kernel;
}

class KernelCache {
public:
    explicit KernelCache(const Device& device) : device_(device) {}
    KernelCache(const KernelCache&) = delete;
    KernelCache& operator=(const KernelCache&) = delete;
    ~KernelCache() { unload_modules(); }

    const Device& get_device() const { return device_; }

    Result<CUfunction> load_kernel(const Kernel& kernel);

    // Enqueues the kernel on the device's stream.
    template <class Params>
    Status launch_kernel(const Kernel& kernel, unsigned block_count, const Params& params,
                         unsigned thread_count = tuning::block_threads)
    {
        void* arguments[] = {const_cast<Params*>(&params)};
        CUfunction function = TRY_VALUE(load_kernel(kernel));
        return CUDA_CALL(device_, cuLaunchKernel, function, block_count, 1U, 1U, thread_count, 1U, 1U, 0U,
                         device_.get_stream(), +arguments, nullptr);
    }

    // Synchronizes first, so that the memory that the kernels use can be released next.
    void unload_modules();

private:
    struct LoadedModule {
        const unsigned char* ptx;
        CUmodule handle;
    };

    struct LoadedKernel {
        const char* name;
        CUfunction handle;
    };

    Result<CUmodule> load_module(const Kernel& kernel);

    const Device& device_;
    DynamicArray<LoadedModule> modules_;
    DynamicArray<LoadedKernel> kernels_;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// What every filter works with: its links, its device and its kernels.
#pragma once

#include "cuda/kernel_cache.h"
#include "input_link.h"
#include "output_link.h"
#include "pipeline.h"

namespace cudavf {

class FilterContext {
public:
    explicit FilterContext(AVFilterContext& filter) : filter_(filter), output_(*filter.outputs[0], device_) {}

    // Opens the device of the first input. The input links must be configured.
    Status open_inputs();

    // Completes the output link once the filter has configured it, and logs all links.
    Status finish_output();

    // The context that owns a frame does not wait for this one's stream before it reuses the frame.
    Status release_foreign_frames() const
    {
        return std::ranges::any_of(inputs_, &InputLink::is_foreign) ? device_.synchronize_work() : Status{};
    }

    AVFilterContext* get_filter() const { return &filter_; }
    const Device& get_device() const { return device_; }
    KernelCache& get_kernels() { return kernels_; }
    InputLink& get_input(size_t index = 0) const { return inputs_[index]; }
    Pipeline& get_pipeline() { return pipeline_; }
    ReadbackQueue& get_readback_queue() { return pipeline_.get_queue(); }
    OutputLink& get_output() { return output_; }

private:
    AVFilterContext& filter_;
    Device device_;
    KernelCache kernels_{device_};
    DynamicArray<InputLink> inputs_;
    OutputLink output_;
    Pipeline pipeline_{filter_, device_};
};

// A filter with its context, so that they are destroyed in the right order.
template <class Filter>
struct FilterInstance {
    template <class... Arguments>
    explicit FilterInstance(AVFilterContext& av_filter, const Arguments&... arguments)
        : context(av_filter), filter(context, arguments...)
    {
    }
    FilterInstance(const FilterInstance&) = delete;
    FilterInstance& operator=(const FilterInstance&) = delete;
    ~FilterInstance() { context.get_kernels().unload_modules(); }

    FilterContext context;
    Filter filter;
};

} // namespace cudavf

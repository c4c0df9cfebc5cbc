// SPDX-License-Identifier: LGPL-2.1-or-later
// What a class must have to be a filter.
#pragma once

#include "filter_context.h"
#include "frame_sync.h"

#include <concepts>

namespace cudavf {

// Returns the output frame, which may be the input frame.
template <class Filter>
concept HasOneInput = requires(Filter filter) {
    { filter.filter_frame(FramePtr{}) } -> std::same_as<Result<FramePtr>>;
};

// Each input gives its latest frame, or null before its first. The filter does not set the timestamp.
template <class Filter>
concept HasSyncedInputs =
    requires(Filter filter, Filter::Options options, std::span<const AVFrame* const> frames) {
        { Filter::get_input_count(nullptr, options) } -> std::same_as<Result<int>>;
        { Filter::get_sync_options(options) } -> std::same_as<SyncOptions>;
        { filter.filter_frames(frames) } -> std::same_as<Result<FramePtr>>;
    };

// An instance is constructed each time that the graph is configured. `Options` starts with its AVClass.
template <class Filter>
concept CudaFilter = requires(Filter filter, FilterContext& context, const Filter::Options& options) {
    { Filter::name } -> std::convertible_to<const char*>;
    { Filter::option_table.data() } -> std::same_as<const AVOption*>;
    Filter(context, options);
    { filter.config_output() } -> std::same_as<Status>;
} && (HasOneInput<Filter> || HasSyncedInputs<Filter>);

// The rest is optional.

// Called after a command has changed an option. An error restores the option.
template <class Filter>
concept TakesCommands = requires(Filter filter) {
    { filter.process_command() } -> std::same_as<Status>;
};

// A frame for which filter_frame() has enqueued a readback comes here once its results have arrived, which
// may be after later frames have been submitted. Returns the output frame.
template <class Filter>
concept CompletesFrames = requires(Filter filter, Filter::Options options) {
    { filter.complete_frame(FramePtr{}) } -> std::same_as<Result<FramePtr>>;
    { options.async_depth } -> std::same_as<int&>;
};

// Without this, a filter that completes frames reads results back whatever its options are.
template <class Filter>
concept ReadsBackOnRequest = requires(Filter::Options options) {
    { options.needs_readback() } -> std::same_as<bool>;
};

// Without this, the output has the matrix and range of the input.
template <class Filter>
concept NegotiatesColors = requires(Filter::Options options, AVFilterFormatsConfig& output) {
    { Filter::query_color_formats(options, output) } -> std::same_as<Status>;
};

// Without this, frames are forwarded while the `enable` option is false.
template <class Filter>
concept FiltersWhenDisabled = requires(Filter filter) {
    { filter.filter_disabled_frame(FramePtr{}) } -> std::same_as<Result<FramePtr>>;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Presents a CudaFilter to libavfilter.
#pragma once

#include "cuda_filter.h"
#include "frame_sync.h"
#include "options.h"

namespace cudavf {

enum class Timeline { unsupported, supported };

template <CudaFilter Filter>
class FilterAdapter {
public:
    static consteval FilterDefinition make_definition(const char* description,
                                                      Timeline timeline = Timeline::unsupported)
    {
        FilterDefinition definition{};
        AVFilter& filter = get_public_part(definition);
        filter.name = Filter::name;
        filter.description = description;
        filter.priv_class = &av_class;
        filter.flags = AVFILTER_FLAG_HWDEVICE; // an automatic upload uses the device
        if (timeline == Timeline::supported)
            filter.flags |= AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL;
        filter.outputs = &output_pad;
        definition.nb_outputs = 1;
        definition.formats_state = FF_FILTER_FORMATS_QUERY_FUNC2;
        definition.formats = {.query_func2 = query_formats};
        definition.priv_size = sizeof(Private);
        definition.flags_internal = FF_FILTER_FLAG_HWFRAME_AWARE | dynamic_size_flag;
        definition.uninit = uninit_filter;
        if constexpr (HasSyncedInputs<Filter>) {
            filter.flags |= AVFILTER_FLAG_DYNAMIC_INPUTS;
            definition.preinit = preinit_frame_sync;
            definition.init = create_inputs;
            definition.activate = activate_synced_inputs;
        } else {
            filter.inputs = &input_pad;
            definition.nb_inputs = 1;
            definition.activate = activate_one_input;
        }
        if constexpr (TakesCommands<Filter> || CompletesFrames<Filter>)
            definition.process_command = process_command;
        return definition;
    }

private:
    using Options = Filter::Options;
    using Instance = FilterInstance<Filter>;

    // libavfilter allocates this, zeroed.
    struct Private {
        Options options;
        Instance* instance;
        FFFrameSync sync;
        int deferred_error;
    };

    static Private& get_private(const AVFilterContext* context)
    {
        return *static_cast<Private*>(context->priv);
    }

    static void uninit_filter(AVFilterContext* context)
    {
        if constexpr (HasSyncedInputs<Filter>)
            ff_framesync_uninit(&get_private(context).sync);
        UniquePtr<Instance>(std::exchange(get_private(context).instance, nullptr)).reset();
    }

    static int query_formats(const AVFilterContext* context, AVFilterFormatsConfig** inputs,
                             AVFilterFormatsConfig** outputs)
    {
        if constexpr (NegotiatesColors<Filter>)
            TRY(Filter::query_color_formats(get_private(context).options, *outputs[0]));
        for (unsigned i = 1; i < context->nb_inputs; i++) { // the filter converts these itself
            TRY(ff_formats_ref(ff_all_color_spaces(), &inputs[i]->color_spaces));
            TRY(ff_formats_ref(ff_all_color_ranges(), &inputs[i]->color_ranges));
            TRY(accept_any_alpha_mode(*inputs[i]));
        }
        return ff_set_common_formats2(context, inputs, outputs,
                                      ff_make_formats_list_singleton(AV_PIX_FMT_CUDA));
    }

    // The application need not drain a filter that has no results to wait for.
    static int get_async_depth(const Options& options)
    {
        if constexpr (ReadsBackOnRequest<Filter>)
            if (options.async_depth == 0 && !options.needs_readback())
                return 1;
        return options.async_depth;
    }

    static int config_output(AVFilterLink* link)
    {
        Private& state = get_private(link->src);
        uninit_filter(link->src);
        auto instance = make_unique_ptr<Instance>(*link->src, state.options);
        TRY(check_allocation(instance));
        TRY(instance->context.open_inputs());
        TRY(instance->filter.config_output());
        TRY(instance->context.finish_output());
        if constexpr (HasSyncedInputs<Filter>)
            TRY(configure_frame_sync(state.sync, *link->src, Filter::get_sync_options(state.options),
                                     filter_synced_frames));
        if constexpr (CompletesFrames<Filter>)
            instance->context.get_pipeline().configure_depth(get_async_depth(state.options), complete_frame,
                                                             &instance->filter);
        state.instance = instance.release();
        return 0;
    }

    static Result<FramePtr> filter_frame(Instance& instance, FramePtr frame)
    {
        TRY(instance.context.get_input().validate_frame(*frame));
        if (!instance.context.get_filter()->is_disabled)
            return instance.filter.filter_frame(std::move(frame));
        if constexpr (FiltersWhenDisabled<Filter>)
            return instance.filter.filter_disabled_frame(std::move(frame));
        else
            return frame;
    }

    static Result<FramePtr> complete_frame(void* filter, FramePtr frame)
    {
        return static_cast<Filter*>(filter)->complete_frame(std::move(frame));
    }

    static Status submit_frame(Private& state, FramePtr frame)
    {
        Pipeline& pipeline = state.instance->context.get_pipeline();
        pipeline.begin_frame(*frame);
        Result<FramePtr> output = filter_frame(*state.instance, std::move(frame));
        if (output || pipeline.get_queue().get_size() == 0)
            return pipeline.push_frame(TRY_VALUE(std::move(output)));
        // The earlier frames go first: the filters downstream run before this one does again.
        state.deferred_error = output.error().code;
        return pipeline.drain_frames();
    }

    static int activate_one_input(AVFilterContext* context)
    {
        AVFilterLink *input = context->inputs[0], *output = context->outputs[0];
        Private& state = get_private(context);
        FF_FILTER_FORWARD_STATUS_BACK(output, input);
        if (state.deferred_error)
            return std::exchange(state.deferred_error, 0);
        AVFrame* frame = nullptr;
        TRY(ff_inlink_consume_frame(input, &frame));
        if (frame) {
            ff_filter_set_ready(context, 100); // for the frames or the status that may be queued behind it
            return submit_frame(state, FramePtr(frame)).code;
        }
        int status = 0;
        int64_t pts = 0;
        if (ff_inlink_acknowledge_status(input, &status, &pts)) {
            const Status drain_status = state.instance->context.get_pipeline().drain_frames();
            ff_outlink_set_status(output, status, pts);
            return drain_status.code;
        }
        FF_FILTER_FORWARD_WANTED(output, input);
        return FFERROR_NOT_READY;
    }

    static int preinit_frame_sync(AVFilterContext* context)
    {
        ff_framesync_preinit(&get_private(context).sync);
        return 0;
    }

    static int create_inputs(AVFilterContext* context)
    {
        return append_input_pads(*context,
                                 TRY_VALUE(Filter::get_input_count(context, get_private(context).options)))
            .code;
    }

    static int activate_synced_inputs(AVFilterContext* context)
    {
        return ff_framesync_activate(&get_private(context).sync);
    }

    static int filter_synced_frames(FFFrameSync* sync)
    {
        Instance& instance = *get_private(sync->parent).instance;
        const auto frames = TRY_VALUE(get_synced_frames(*sync, instance.context));
        FramePtr output = TRY_VALUE(instance.filter.filter_frames(frames));
        TRY(instance.context.release_foreign_frames());
        set_synced_timestamps(*sync, *output);
        return ff_filter_frame(sync->parent->outputs[0], output.release());
    }

    static int process_command(AVFilterContext* context, const char* name, const char* value, char* reply,
                               int reply_size, int flags)
    {
        if (Instance* instance = get_private(context).instance) {
            if (const std::optional<int> result = instance->context.get_pipeline().process_command(name))
                return *result;
            TRY(instance->context.get_pipeline().drain_frames());
        }
        if constexpr (TakesCommands<Filter>)
            return set_option(context, name, value, reply, reply_size, flags);
        else
            return AVERROR(ENOSYS);
    }

    // A command that fails leaves the filter unchanged.
    static int set_option(AVFilterContext* context, const char* name, const char* value, char* reply,
                          int reply_size, int flags)
    {
        Private& state = get_private(context);
        Options previous{};
        previous.av_class = &av_class;
        Status status = av_opt_copy(&previous, &state.options);
        if (!status.is_error()) {
            status = ff_filter_process_command(context, name, value, reply, reply_size, flags);
            if (!status.is_error() && state.instance)
                status = state.instance->filter.process_command();
            if (status.is_error())
                std::swap(state.options, previous);
        }
        av_opt_free(&previous);
        return status.code;
    }

    static constexpr AVClass av_class = [] {
        AVClass result{};
        result.class_name = Filter::name;
        result.item_name = av_default_item_name;
        result.option = Filter::option_table.data();
        result.version = LIBAVUTIL_VERSION_INT;
        result.category = AV_CLASS_CATEGORY_FILTER;
        if constexpr (HasSyncedInputs<Filter>) { // for eof_action, shortest and the other options of
                                                 // framesync
            result.child_class_iterate = ff_framesync_child_class_iterate;
            result.child_next = [](void* object, void* previous) -> void* {
                return previous ? nullptr : &static_cast<Private*>(object)->sync;
            };
        }
        return result;
    }();

    static constexpr AVFilterPad input_pad{"default", AVMEDIA_TYPE_VIDEO, 0, {}, nullptr, nullptr, nullptr};
    static constexpr AVFilterPad output_pad{"default", AVMEDIA_TYPE_VIDEO, 0, {}, nullptr,
                                            nullptr,   config_output};
};

} // namespace cudavf

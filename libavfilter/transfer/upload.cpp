// SPDX-License-Identifier: LGPL-2.1-or-later
// Uploads from pinned memory, on a stream of their own so that they overlap the kernels.
#include "staging.h"
#include "transfer.h"

using namespace cudavf;

struct FFCudaUpload {
    explicit FFCudaUpload(AVFilterContext& filter) : filter_(filter) {}

    Status open_pool(const AVHWFramesContext& frames)
    {
        // The driver takes a small frame at once, sooner than a second stream could be set to work on it.
        constexpr int64_t min_frame_bytes = 512 << 10;
        const bool is_small =
            PixelFormatInfo(frames.sw_format).get_byte_count({frames.width, frames.height}) < min_frame_bytes;
        return is_small ? Status{} : pool_.open_pool(&filter_, frames);
    }

    FramePtr get_upstream_buffer(Size size)
    {
        const AVFilterLink& input = *filter_.inputs[0];
        if (!pool_.should_use_pinned_memory() || input.format != pool_.get_pixel_format().format ||
            release_finished_copies().is_error())
            return nullptr;
        FramePtr frame = pool_.get_frame(size);
        if (frame) {
            frame->sample_aspect_ratio = input.sample_aspect_ratio;
            frame->colorspace = input.colorspace;
            frame->color_range = input.color_range;
            copy_alpha_mode(input, *frame);
        }
        return frame;
    }

    Status upload_frame(AVFrame& out, const AVFrame& in)
    {
        const bool uses_pinned_memory =
            pool_.should_use_pinned_memory() && in.format == pool_.get_pixel_format().format && in.buf[0];
        pool_.count_frame();
        if (!uses_pinned_memory)
            return av_hwframe_transfer_data(&out, &in, 0);

        TRY(release_finished_copies());
        const bool is_pinned = TRY_VALUE(can_send_directly(in));
        // One thread stages no faster than the driver does.
        const bool can_stage = ff_filter_get_nb_threads(&filter_) > 1;
        FramePtr src = is_pinned   ? FramePtr(av_frame_clone(&in))
                       : can_stage ? pool_.get_frame(get_size(in))
                                   : nullptr;
        if (!src)
            return av_hwframe_transfer_data(&out, &in, 0);

        TRY(stream_.create_once());
        TRY(swap_in_idle_buffer(out));
        PendingCopy& copy = copies_[next_copy_];
        Status status = is_pinned ? pool_.copy_frame(out, in, stream_.get_handle())
                                  : stage_upload(filter_, pool_, out, *src, in, stream_.get_handle(),
                                                 av_gettime_relative() - idle_since_);
        idle_since_ = av_gettime_relative();
        if (!status.is_error())
            status = copy.done.record_on(stream_.get_handle());
        if (!status.is_error())
            status = CUDA_CALL(get_device(), cuStreamWaitEvent, get_device().get_stream(),
                               copy.done.get_handle(), 0U);
        if (status.is_error()) {
            std::ignore = CUDA_CALL(get_device(), cuStreamSynchronize,
                                    stream_.get_handle()); // before either buffer is released
            return status;
        }
        copy.src = std::move(src);
        next_copy_ = (next_copy_ + 1) % max_pending_copies;
        return {};
    }

private:
    // A copy in flight, and the buffer that must not be reused until it ends.
    struct PendingCopy {
        Event done;
        FramePtr src = nullptr;
    };

    static constexpr int max_pending_copies = 3;

    const Device& get_device() const { return pool_.get_device(); }

    // Waits only for the oldest copy, whose slot the next one takes.
    Status release_finished_copies()
    {
        for (int i = 0; i < max_pending_copies; i++) {
            PendingCopy& copy = copies_[(next_copy_ + i) % max_pending_copies];
            if (!copy.src)
                continue;
            if (i == 0)
                TRY(CUDA_CALL(get_device(), cuEventSynchronize, copy.done.get_handle()));
            else if (!TRY_VALUE(get_device().poll_until_idle(0, copy.done.get_handle())))
                break;
            copy.src.reset();
        }
        return {};
    }

    // Whether the frame is pinned, by us or by anyone, and runs from top to bottom.
    Result<bool> can_send_directly(const AVFrame& frame) const
    {
        for (int i = 0; i < pool_.get_pixel_format().plane_count; i++) {
            const int memory_type_attribute = 2;
            unsigned memory_type = 0;
            void* value = &memory_type;
            TRY(CUDA_CALL(get_device(), cuPointerGetAttributes, 1U, &memory_type_attribute, &value,
                          reinterpret_cast<CUdeviceptr>(frame.data[i])));
            if (memory_type != CU_MEMORYTYPE_HOST || frame.linesize[i] < 0)
                return false;
        }
        return true;
    }

    // Work that is still queued on the context's stream may be reading a buffer fresh from the pool, and to
    // wait for all of it would end the overlap. So each buffer stays idle for one frame, and its copy waits
    // only for what had been queued when it left the pool.
    Status swap_in_idle_buffer(AVFrame& out)
    {
        if (!spare_frame_) {
            FramePtr first(av_frame_alloc());
            TRY(check_allocation(first));
            TRY(av_hwframe_get_buffer(out.hw_frames_ctx, first.get(), 0));
            TRY(spare_frame_idle_.record_on(get_device().get_stream()));
            spare_frame_ = std::move(first);
        }
        TRY(CUDA_CALL(get_device(), cuStreamWaitEvent, stream_.get_handle(), spare_frame_idle_.get_handle(),
                      0U));
        TRY(spare_frame_idle_.record_on(get_device().get_stream()));
        std::swap(out.hw_frames_ctx, spare_frame_->hw_frames_ctx);
        std::swap(out.buf, spare_frame_->buf);
        std::swap(out.data, spare_frame_->data);
        std::swap(out.linesize, spare_frame_->linesize);
        return {};
    }

    AVFilterContext& filter_;
    PinnedPool pool_;
    FramePtr spare_frame_;
    Event spare_frame_idle_{pool_.get_device()};
    PendingCopy copies_[max_pending_copies]{
        {Event{pool_.get_device()}}, {Event{pool_.get_device()}}, {Event{pool_.get_device()}}};
    int next_copy_ = 0;
    int64_t idle_since_ = av_gettime_relative();
    CopyStream stream_{pool_.get_device()}; // last, so that it is drained before any buffer is released
};

int ff_cuda_upload_open(FFCudaUpload** upload, AVFilterContext* filter, const AVBufferRef* frames)
{
    ff_cuda_upload_close(upload);
    if (get_frames_context(*frames).format != AV_PIX_FMT_CUDA) // CUDA arrays are left to FFmpeg
        return 0;
    auto uploader = make_unique_ptr<FFCudaUpload>(*filter);
    TRY(check_allocation(uploader));
    TRY(uploader->open_pool(get_frames_context(*frames)));
    *upload = uploader.release();
    return 0;
}

void ff_cuda_upload_close(FFCudaUpload** upload)
{
    UniquePtr<FFCudaUpload>(std::exchange(*upload, nullptr)).reset();
}

AVFrame* ff_cuda_upload_get_buffer(FFCudaUpload* upload, int width, int height)
{
    return upload ? upload->get_upstream_buffer({width, height}).release() : nullptr;
}

int ff_cuda_upload(FFCudaUpload* upload, AVFrame* out, const AVFrame* in)
{
    return upload ? upload->upload_frame(*out, *in).code : av_hwframe_transfer_data(out, in, 0);
}

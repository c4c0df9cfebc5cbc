// SPDX-License-Identifier: LGPL-2.1-or-later
// Downloads straight into pinned frames, which go downstream as they are.
#include "filter/pipeline.h"
#include "pinned_pool.h"
#include "transfer.h"

using namespace cudavf;

struct FFCudaDownload {
    explicit FFCudaDownload(AVFilterContext& filter) : filter_(filter) {}

    Status open_pool(const AVHWFramesContext& frames, int async_depth)
    {
        pipeline_.configure_depth(
            async_depth, [](void*, FramePtr frame) -> Result<FramePtr> { return frame; }, nullptr);
        return pool_.open_pool(&filter_, frames);
    }

    Pipeline& get_pipeline() { return pipeline_; }

    // Returns false, with no frame pending, if `in` needs the ordinary transfer.
    Result<bool> download_frame(const AVFrame& in)
    {
        const bool is_pipelined = pipeline_.begin_frame(in);
        FramePtr out = get_pinned_frame(in);
        pool_.count_frame();
        if (!out) {
            TRY(pipeline_.drain_frames());
            return false;
        }
        // A copy that is waited for at once starts soonest on the context's own stream.
        CUstream stream = is_pipelined ? TRY_VALUE(fork_stream()) : get_device().get_stream();
        if (const Status status = enqueue_copy(*out, in, stream); status.is_error()) {
            std::ignore =
                CUDA_CALL(get_device(), cuStreamSynchronize, stream); // before either buffer is released
            std::ignore = pipeline_.drain_frames();
            return Failure{status.code};
        }
        TRY(pipeline_.push_frame(std::move(out)));
        return true;
    }

private:
    const Device& get_device() const { return pool_.get_device(); }

    FramePtr get_pinned_frame(const AVFrame& in) const
    {
        // The filters after this one may keep reading the initial size.
        const Size size{std::max(in.width, pool_.get_frame_size().width),
                        std::max(in.height, pool_.get_frame_size().height)};
        return get_frames_context(*in.hw_frames_ctx).device_ctx->hwctx == &get_device().get_context()
                   ? pool_.get_frame(size)
                   : nullptr;
    }

    // A stream that continues from the work that is enqueued now, so that its copy overlaps later kernels.
    Result<CUstream> fork_stream()
    {
        TRY(stream_.create_once());
        TRY(frame_ready_.record_on(get_device().get_stream()));
        TRY(CUDA_CALL(get_device(), cuStreamWaitEvent, stream_.get_handle(), frame_ready_.get_handle(), 0U));
        return stream_.get_handle();
    }

    Status enqueue_copy(AVFrame& out, const AVFrame& in, CUstream stream)
    {
        ReadbackQueue& queue = pipeline_.get_queue();
        queue.get_back().source.reset(av_frame_clone(&in));
        TRY(check_allocation(queue.get_back().source));
        out.width = filter_.outputs[0]->w;
        out.height = filter_.outputs[0]->h;
        TRY(av_frame_copy_props(&out, &in));
        TRY(pool_.copy_frame(out, in, stream));
        return queue.record_work(stream);
    }

    AVFilterContext& filter_;
    PinnedPool pool_;
    Pipeline pipeline_{filter_, pool_.get_device()};
    Event frame_ready_{pool_.get_device()};
    CopyStream stream_{pool_.get_device()}; // last, so that it is drained before any buffer is released
};

int ff_cuda_download_open(FFCudaDownload** download, AVFilterContext* filter, const AVBufferRef* frames,
                          int async_depth)
{
    ff_cuda_download_close(download);
    if (get_frames_context(*frames).format != AV_PIX_FMT_CUDA)
        return 0;
    auto downloader = make_unique_ptr<FFCudaDownload>(*filter);
    TRY(check_allocation(downloader));
    TRY(downloader->open_pool(get_frames_context(*frames), async_depth));
    *download = downloader.release();
    return 0;
}

void ff_cuda_download_close(FFCudaDownload** download)
{
    UniquePtr<FFCudaDownload>(std::exchange(*download, nullptr)).reset();
}

int ff_cuda_download(FFCudaDownload* download, const AVFrame* in)
{
    return download && TRY_VALUE(download->download_frame(*in));
}

int ff_cuda_download_drain(FFCudaDownload* download)
{
    return download ? download->get_pipeline().drain_frames().code : 0;
}

int ff_cuda_download_command(FFCudaDownload* download, const char* name)
{
    return download ? download->get_pipeline().process_command(name).value_or(AVERROR(ENOSYS))
                    : AVERROR(ENOSYS);
}

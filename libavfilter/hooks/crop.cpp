// SPDX-License-Identifier: LGPL-2.1-or-later
// Lets FFmpeg's crop, which evaluates the rectangle, copy it as crop_cuda does.
#include "avfilter_hooks.h"
#include "crop/cropper.h"

using namespace cudavf;

struct FFCudaCrop : FilterInstance<Cropper> {
    using FilterInstance::FilterInstance;
};

int ff_cuda_sample_format(AVFilterLink* link)
{
    const AVBufferRef* frames = ff_filter_link(link)->hw_frames_ctx;
    return link->format == AV_PIX_FMT_CUDA && frames ? get_frames_context(*frames).sw_format : link->format;
}

int ff_cuda_crop_configure(FFCudaCrop** crop, AVFilterContext* filter, int width, int height)
{
    if (!*crop) {
        auto cropper = make_unique_ptr<FFCudaCrop>(*filter);
        TRY(check_allocation(cropper));
        TRY(cropper->context.open_inputs());
        *crop = cropper.release();
    }
    return (*crop)->filter.set_size({width, height}).code;
}

void ff_cuda_crop_close(FFCudaCrop** crop)
{
    UniquePtr<FFCudaCrop>(std::exchange(*crop, nullptr)).reset();
}

int ff_cuda_crop(FFCudaCrop* crop, AVFrame* frame, int x, int y)
{
    const FramePtr in(frame);
    TRY(crop->context.get_input().validate_frame(*in));
    FramePtr out = TRY_VALUE(crop->filter.crop_frame(*in, x, y));
    return ff_filter_frame(&crop->context.get_output().get_link(), out.release());
}

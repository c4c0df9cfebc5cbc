// SPDX-License-Identifier: LGPL-2.1-or-later
#include "sweep.h"

#include "cases.h"
#include "gpu_lock.h"

namespace bench {

void time_every_filter(const Gpu& gpu)
{
    const std::pair<const char*, std::string> chains[] = {
        {"pad", "pad_cuda=iw+64:ih+64:-1:-1"},
        {"crop", "crop_cuda=iw-32:ih-32"},
        {"fit to 3/4", "pad_cuda=iw*3/4:ih*3/4:fit=contain"},
        {"rotate", "pad_cuda=transpose=clock"},
        {"to rgb24", "convert_cuda=rgb24"},
        {"tone map", "tonemap_cuda=format=nv12:in_transfer=arib-std-b67"},
        {"sobel", "sobel_cuda"},
        {"canny", "canny_cuda"},
        {"fade", "setpts=5/TB,fade_cuda=d=10"},
        {"overlay", "setpts=N,split,overlay_cuda=32:32:opacity=0.5"},
        {"hstack", "setpts=N,split,hstack_cuda"},
    };
    for (const auto& [format, size] : {std::pair{nv12, Size{320, 240}},
                                       {AV_PIX_FMT_YUV420P, {1366, 768}},
                                       {AV_PIX_FMT_P010, {2704, 1520}},
                                       {AV_PIX_FMT_BGRA, {3440, 1440}},
                                       {AV_PIX_FMT_YUV444P, {4096, 2160}},
                                       {nv12, uhd8}}) {
        Workload workload(gpu, "sweep", run_without_gpu_lock([&] { return Image::scene(format, size); }),
                          name(size));
        workload.time_copy(size);
        // The tests check the pictures. This notices a graph whose output changes once it is warm.
        for (const auto& [who, chain] : chains)
            workload.time_graph(
                who, chain, [first = apply_filters(chain, workload.frame())](const Image& image) {
                    return compute_psnr(image, first, 0) > 50 ? "" : "not the first frame's picture";
                });
    }
}

} // namespace bench

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "footage.h"

#include "cases.h"

#include <fstream>

namespace bench {

Image load_footage(const Gpu& gpu, AVPixelFormat format, Size size)
{
    const Image image(nv12, hd);
    const char* path = std::getenv("CUDAVF_FOOTAGE");
    std::ifstream file(path ? path : "", std::ios::binary);
    for (int plane = 0; plane < 2; plane++)
        for (int y = 0; y < hd.height >> plane; y++)
            file.read(reinterpret_cast<char*>(image.frame()->data[plane]) +
                          y * image.frame()->linesize[plane],
                      hd.width);
    if (!file)
        throw std::runtime_error("CUDAVF_FOOTAGE must name a file with a 1080p NV12 frame");
    const std::string fit = size.width < hd.width || size.height < hd.height ? ":fit=cover" : ":fill=mirror";
    return apply_filters("pad_cuda=" + format_as_options(size) + fit +
                             ":format=" + av_get_pix_fmt_name(format),
                         upload_into(gpu.pool(nv12, hd), image));
}

} // namespace bench

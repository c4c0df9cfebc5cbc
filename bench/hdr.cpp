// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hdr.h"

#include "cases.h"
#include "footage.h"
#include "tests/support/dolby_vision.h"

namespace bench {
namespace {

constexpr AVPixelFormat p010 = AV_PIX_FMT_P010;

// The time of a look-up in the table depends on how similar neighboring pixels are.
Workload make_workload(const Gpu& gpu, const Image& sdr)
{
    const Frame frame = upload_into(gpu.pool(p010, sdr.size()), sdr);
    Workload workload(gpu, "tonemap", apply_filters("convert_cuda=out_transfer=smpte2084", frame),
                      name(sdr.size()) + " footage");
    workload.set_matrix(AVCOL_SPC_BT2020_NCL);
    return workload;
}

// The tests check the colors. This compares with the 10-bit result, as swscale converts and scales it.
Check make_similarity_check(const Image& expected)
{
    return [expected](const Image& image) {
        const std::string chain =
            "scale=" + format_as_options(image.size()) + ",format=" + image.descriptor().name;
        return check_psnr(image, apply_filters(chain, expected.frame()), 38);
    };
}

} // namespace

void time_tone_mapping(const Gpu& gpu)
{
    const std::string pq = "in_transfer=smpte2084:format=";
    for (const Size size : {Size{640, 360}, hd, uhd, uhd8}) {
        Workload workload = make_workload(gpu, load_footage(gpu, p010, size));
        const Check check =
            make_similarity_check(apply_filters("tonemap_cuda=in_transfer=smpte2084", workload.frame()));
        workload.time_copy(size);
        workload.time_graph("to nv12", "convert_cuda=" + pq + "nv12", check);
        workload.time_graph("to rgb24", "convert_cuda=" + pq + "rgb24", check);
        workload.time_graph("fitted in 720p", "pad_cuda=1280:720:fit=contain:" + pq + "nv12", check);
        workload.time_animation("PQ, on the clock", "convert_cuda=" + pq + "nv12", [](AVFrame&, size_t) {});
        workload.time_animation(
            "Dolby Vision, on the clock", "tonemap_cuda=format=nv12", [](AVFrame& frame, size_t count) {
                for (AVDOVIReshapingCurve& curve :
                     av_dovi_get_mapping(&attach_dolby_vision(frame, 3000 + static_cast<int>(count % 500)))
                         ->curves)
                    curve.poly_coef[0][0] = static_cast<int64_t>(count);
            });
    }
}

} // namespace bench

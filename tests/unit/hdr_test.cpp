// SPDX-License-Identifier: LGPL-2.1-or-later
// HDR metadata that no command line can make: Dolby Vision, HDR10+ and implausible values.
#include "random_test.h"
#include "tests/support/dolby_vision.h"

extern "C" {
#include <libavutil/hdr_dynamic_metadata.h>
#include <libavutil/mastering_display_metadata.h>
}

#include <cmath>

namespace {

constexpr int pq_of_1000_nits = 3079, pq_of_4000_nits = 3696; // in 12 bits

class Hdr : public RandomTrials {
protected:
    // Each column is one color, at full range.
    static Frame upload_colors(const std::function<double(int component, int x)>& get_signal)
    {
        const Image image(AV_PIX_FMT_YUV444P16, {64, 2});
        image.fill([&](int c, int x, int) { return std::lround(65535 * get_signal(c, x)); });
        image.frame()->color_range = AVCOL_RANGE_JPEG;
        return upload(image);
    }

    static Frame upload_pq_ramp()
    {
        Frame frame = upload_colors([](int c, int x) { return c ? 0.5 : x / 63.0; });
        frame->colorspace = AVCOL_SPC_BT2020_NCL;
        frame->color_trc = AVCOL_TRC_SMPTE2084;
        return frame;
    }

    static std::string compare_images(const Image& actual, const Image& expected, double levels)
    {
        return difference(actual, [&](int c, int x, int y) { return expected.at(c, x, y); }, {256 * levels});
    }

    static void expect_peak(Graph& graph, const Frame& frame, int nits)
    {
        const Image expected =
            apply_filters("tonemap_cuda=peak=" + std::to_string(nits / 10), upload_pq_ramp());
        EXPECT_EQ(compare_images(download(graph.filter(frame)), expected, 0.3), "") << nits;
    }
};

TEST_F(Hdr, TakesThePeakFromTheMostSpecificPlausibleMetadata)
{
    const Frame frame = upload_pq_ramp();
    Graph graph("tonemap_cuda", frame);
    expect_peak(graph, frame, 1000);
    AVMasteringDisplayMetadata& display = *av_mastering_display_metadata_create_side_data(frame.get());
    display.has_luminance = 1;
    for (const auto& [nits, expected] : {std::pair{1, 1000}, {10000000, 1000}, {2000, 2000}}) {
        display.max_luminance = {nits, 1};
        expect_peak(graph, frame, expected);
    }
    AVContentLightMetadata& light = *av_content_light_metadata_create_side_data(frame.get());
    for (const auto& [nits, expected] : {std::pair{0U, 2000}, {65535, 2000}, {600, 600}}) {
        light.MaxCLL = nits;
        expect_peak(graph, frame, expected);
    }
    AVDynamicHDRPlus& scene = *av_dynamic_hdr_plus_create_side_data(frame.get());
    scene.num_windows = 1;
    scene.params[0].maxscl[1] = {3, 100};
    expect_peak(graph, frame, 300);

    // As in profile 8.1, whose base layer is HDR10.
    av_dovi_get_header(&attach_dolby_vision(*frame, pq_of_4000_nits))->vdr_rpu_profile = 1;
    expect_peak(graph, frame, 4000);
    EXPECT_EQ(graph.filter(frame)->nb_side_data, 0);
    Graph ignoring("tonemap_cuda=apply_dovi=0", frame);
    expect_peak(ignoring, frame, 300);
}

TEST_F(Hdr, ReshapesGrayToTheSamePqSignal)
{
    const Frame frame = upload_colors([](int c, int x) { return c ? 0.5 : x / 63.0; });
    attach_dolby_vision(*frame, pq_of_1000_nits);
    const Image out = apply_filters("convert_cuda=out_transfer=smpte2084", frame);
    EXPECT_EQ(difference(out, [](int c, int x, int) { return 256 * (c ? 128 : 16 + 219 * x / 63.0); }, {64}),
              "");
    EXPECT_EQ(out.frame()->colorspace, AVCOL_SPC_BT2020_NCL);
    EXPECT_EQ(out.frame()->color_range, AVCOL_RANGE_MPEG);
    EXPECT_EQ(compare_images(apply_filters("fade_cuda=out:9", frame), out, 0), "");

    const Frame padded = Graph("pad_cuda=70:4", frame).filter(frame);
    EXPECT_EQ(padded->color_trc, AVCOL_TRC_UNSPECIFIED);
    EXPECT_NE(av_frame_get_side_data(padded.get(), AV_FRAME_DATA_DOVI_METADATA), nullptr);
}

// The reference reshapes the samples, and gives them to the filter with curves that change nothing.
TEST_F(Hdr, ReshapesByPolynomialAndByMmrWithEachFramesMetadata)
{
    const auto get_base = [](int c, int x) { return c ? 0.5 + 0.06 * std::sin(x * c) : 0.15 + x / 130.0; };
    const Frame frame = upload_colors(get_base);
    Graph graph("tonemap_cuda", frame);
    for (const double strength : {0.02, -0.03}) {
        AVDOVIDataMapping& mapping = *av_dovi_get_mapping(&attach_dolby_vision(*frame, pq_of_1000_nits));
        const double polynomials[2][3] = {{0, 1, 10 * strength},
                                          {-1.6 * strength, 1 + 8 * strength, 0}}; // they meet at 0.4
        AVDOVIReshapingCurve& luma = mapping.curves[0];
        luma = {.num_pivots = 3,
                .pivots = {0, 409, 1023},
                .mapping_idc = {},
                .poly_order = {2, 1},
                .poly_coef = {},
                .mmr_order = {},
                .mmr_constant = {},
                .mmr_coef = {}};
        for (int i = 0; i < 6; i++)
            luma.poly_coef[i / 3][i % 3] = to_dolby_vision_coefficient(polynomials[i / 3][i % 3]);
        const auto get_mmr_coefficient = [&](int c, int i) {
            return (i == c) + strength * std::cos(3 * i + c);
        };
        for (int c = 1; c < 3; c++) {
            mapping.curves[c].mapping_idc[0] = AV_DOVI_MAPPING_MMR;
            mapping.curves[c].mmr_order[0] = 3;
            mapping.curves[c].mmr_constant[0] = to_dolby_vision_coefficient(strength / 2);
            for (int i = 0; i < 21; i++)
                mapping.curves[c].mmr_coef[0][i / 7][i % 7] =
                    to_dolby_vision_coefficient(get_mmr_coefficient(c, i));
        }

        const Frame reshaped = upload_colors([&](int c, int x) {
            const double y = get_base(0, x), u = get_base(1, x), v = get_base(2, x);
            const double* polynomial = polynomials[y >= 0.4];
            const double terms[] = {y, u, v, y * u, y * v, u * v, y * u * v};
            double sum = strength / 2;
            for (int i = 0, order = 1; i < 21; order = ++i / 7 + 1)
                sum += get_mmr_coefficient(c, i) * std::pow(terms[i % 7], order);
            return c ? sum : polynomial[0] + y * (polynomial[1] + y * polynomial[2]);
        });
        attach_dolby_vision(*reshaped, pq_of_1000_nits);
        const Image actual = download(graph.filter(frame));
        EXPECT_EQ(compare_images(actual, apply_filters("tonemap_cuda", reshaped), 2), "");
        attach_dolby_vision(*frame, pq_of_1000_nits);
        EXPECT_NE(compare_images(actual, download(graph.filter(frame)), 4), "");
    }
}

TEST_F(Hdr, RejectsACurveWithNoPiece)
{
    const Frame frame = upload_pq_ramp();
    av_dovi_get_mapping(&attach_dolby_vision(*frame, pq_of_1000_nits))->curves[1].num_pivots = 1;
    Frame out;
    EXPECT_EQ(Graph("tonemap_cuda", frame).try_filter(frame, out), AVERROR(EINVAL));
    EXPECT_THAT(take_errors(), HasSubstr("1 pivots for component 1"));
}

} // namespace

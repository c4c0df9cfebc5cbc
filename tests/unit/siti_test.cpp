// SPDX-License-Identifier: LGPL-2.1-or-later
// siti_cuda against the plain formulas. tests/cli/test_siti.py holds it to siti and to siti-tools.
#include "random_test.h"
#include "tests/support/reference_metrics.h"

namespace {

class Siti : public RandomTrials {
protected:
    // To the last printed digit or one off. At 16 bits a float's digits end before that.
    static void expect_figures(Graph& graph, const Frame& in, double spatial, double temporal)
    {
        const Frame out = graph.filter(in);
        EXPECT_EQ(out->data[0], in->data[0]);
        EXPECT_NEAR(std::stod(metadata(*out, "lavfi.siti.si")), spatial, std::max(0.01, spatial * 2e-6));
        EXPECT_NEAR(std::stod(metadata(*out, "lavfi.siti.ti")), temporal, std::max(0.01, temporal * 2e-6));
    }
};

TEST_F(Siti, IsRightInEveryFormatAndSize)
{
    repeat([&](const Image& image, const Frame& in) {
        if (std::min(in->width, in->height) < 3) {
            EXPECT_THAT(get_rejection_message("siti_cuda", in), HasSubstr("3x3"));
            return;
        }
        if (image.is_rgb()) {
            const Frame out = Graph("siti_cuda", in).filter(in);
            EXPECT_NEAR(std::stod(metadata(*out, "lavfi.siti.si")),
                        compute_spatial_information(download(out)), 0.01);
            return;
        }
        const Image before = make_test_pattern(image.format(), image.size());
        before.frame()->color_range = pick({AVCOL_RANGE_JPEG, AVCOL_RANGE_MPEG});
        const Frame first = upload(before);
        first->color_range = before.frame()->color_range;
        in->color_range = AVCOL_RANGE_MPEG;
        Graph graph("siti_cuda", first);
        expect_figures(graph, first, compute_spatial_information(before), 0);
        expect_figures(graph, in, compute_spatial_information(image),
                       compute_temporal_information(image, before));
    });
}

TEST_F(Siti, SeesNoVarianceInRampsAndFlashes)
{
    const Size size{2000, 1504}; // large enough for the longer strips
    const Image dark(p010, size), bright(p010, size);
    dark.fill([](int, int, int) { return 64 << 6; });
    bright.fill([](int, int, int) { return 937 << 6; });
    Graph graph("siti_cuda", upload(dark));
    for (const Image& image : {dark, bright, dark})
        expect_figures(graph, upload(image), 0, 0);

    const Image ramp(AV_PIX_FMT_YUV444P16, {70, 60});
    ramp.fill([](int, int x, int y) { return 500 * x + 301 * y; });
    const Frame in = upload(ramp);
    in->color_range = AVCOL_RANGE_JPEG;
    Graph deep("siti_cuda", in);
    EXPECT_LT(std::stod(metadata(*deep.filter(in), "lavfi.siti.si")), 0.02);
}

TEST_F(Siti, StartsAnewAtAChangeOfSizeAndHoldsNoFrame)
{
    const Image first = make_test_pattern(nv12, {40, 30}), second = make_test_pattern(nv12, {90, 50}),
                third = make_test_pattern(nv12, {90, 50});
    const Frame in = upload(first);
    Graph graph("siti_cuda", in);
    expect_figures(graph, in, compute_spatial_information(first), 0);
    EXPECT_EQ(av_buffer_get_ref_count(in->buf[0]), 1);
    expect_figures(graph, upload(second), compute_spatial_information(second), 0);
    expect_figures(graph, upload(third), compute_spatial_information(third),
                   compute_temporal_information(third, second));

    Frame out;
    EXPECT_LT(graph.try_filter(upload(make_test_pattern(nv12, {2, 30})), out), 0);
    EXPECT_THAT(take_errors(), HasSubstr("not 2x30"));
    EXPECT_THAT(get_rejection_message("siti_cuda=edition=2010", in), HasSubstr("2008 or 2022"));
}

} // namespace

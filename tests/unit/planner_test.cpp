// SPDX-License-Identifier: LGPL-2.1-or-later
// The planner is a pure function, so these tests run without a driver.
#include <gmock/gmock.h>

#include "compose/planner.h"

#include <string>

namespace cudavf {
namespace {

constexpr Size hd{1920, 1080}, uhd{3840, 2160}, portrait{1080, 1920};
constexpr Orientation clockwise{true, true, false}, hflip{false, true, false}, vflip{false, false, true};

ImageDesc make_desc(Size size, AVPixelFormat format = AV_PIX_FMT_NV12, AVColorSpace matrix = AVCOL_SPC_BT709)
{
    return {{PixelFormatInfo(format), {matrix, AVCOL_RANGE_MPEG}, {}}, size};
}

Layer make_layer(const ImageDesc& src, const Rect& dst_rect, Orientation orientation = {})
{
    return {src, true, dst_rect, orientation};
}

// Each pass's name, with its launch count if that is not 1.
std::string describe_plan(const RenderTarget& target, std::initializer_list<Layer> layers)
{
    const Result<RenderPlan> plan = plan_composition(nullptr, {target, {layers.begin(), layers.size()}});
    if (!plan)
        return "error";
    std::string text;
    for (const Pass& pass : plan->passes) {
        text += (text.empty() ? "" : " ") + std::string(pass.get_name());
        if (pass.get_launch_count() != 1)
            text += "*" + std::to_string(pass.get_launch_count());
    }
    return text;
}

TEST(Planner, PadsWithOneLaunchAndNoScratch)
{
    for (const BorderMode mode : {BorderMode::color, BorderMode::smear, BorderMode::wrap}) {
        const RenderTarget target{make_desc(uhd), {mode}};
        const Layer layer = make_layer(make_desc(hd), {64, 32, 1920, 1080});
        EXPECT_EQ(describe_plan(target, {layer}), "pad");
        EXPECT_EQ(plan_composition(nullptr, {target, {&layer, 1}})->scratch_bytes, 0U);
    }
}

TEST(Planner, RotatesDirectlyIntoTheOutput)
{
    EXPECT_EQ(
        describe_plan({make_desc(portrait)}, {make_layer(make_desc(hd), make_rect(portrait), clockwise)}),
        "transpose");
    EXPECT_EQ(describe_plan({make_desc(hd)}, {make_layer(make_desc(hd), make_rect(hd), hflip)}), "hflip");
}

TEST(Planner, FlipsVerticallyWithoutAPass)
{
    EXPECT_EQ(describe_plan({make_desc(hd)}, {make_layer(make_desc(uhd), make_rect(hd), vflip)}), "scale");
}

TEST(Planner, FusesTheBackgroundAndTheDepthIntoScaling)
{
    const Layer layer = make_layer(make_desc(uhd, AV_PIX_FMT_P010), {0, 656, 1080, 608});
    EXPECT_EQ(describe_plan({make_desc(portrait), {BorderMode::color}}, {layer}), "scale");
    EXPECT_EQ(describe_plan({make_desc(portrait), {BorderMode::mirror}}, {layer}), "scale pad");
}

TEST(Planner, SplitsLongFiltersIntoSeveralLaunches)
{
    EXPECT_EQ(describe_plan({make_desc({64, 36})}, {make_layer(make_desc(uhd), {0, 0, 64, 36})}), "scale*2");
    const Background blur{BorderMode::blur, {}, {-1166, 0, 3413, 1920}, 20, 20};
    EXPECT_EQ(describe_plan({make_desc(portrait), blur}, {make_layer(make_desc(hd), {0, 656, 1080, 608})}),
              "scale*3");
}

TEST(Planner, TransposesThenScalesThenConverts)
{
    const RenderTarget target{make_desc(hd, AV_PIX_FMT_RGB24), {BorderMode::color}};
    EXPECT_EQ(describe_plan(target, {make_layer(make_desc(uhd), {656, 0, 608, 1080}, clockwise)}),
              "transpose scale convert");
}

TEST(Planner, AlignsTheInputOfAConversionOnlyIfNeeded)
{
    const RenderTarget target{make_desc(hd, AV_PIX_FMT_BGR0)};
    Layer layer = make_layer(make_desc(hd), make_rect(hd));
    EXPECT_EQ(describe_plan(target, {layer}), "convert");
    layer.is_aligned = false;
    EXPECT_EQ(describe_plan(target, {layer}), "pad convert");
}

TEST(Planner, SplitsFieldsOnlyIfRowsAreMixed)
{
    const RenderTarget target{make_desc(uhd), {BorderMode::color}, true};
    EXPECT_EQ(describe_plan(target, {make_layer(make_desc(hd), make_rect(uhd))}), "scale scale");
    EXPECT_EQ(describe_plan(target, {make_layer(make_desc(hd), make_rect(hd))}), "pad");
}

TEST(Planner, FillsBehindTilesOnlyIfThereAreGaps)
{
    const Layer left = make_layer(make_desc(hd), make_rect(hd));
    const RenderTarget target{make_desc({3840, 1080}), {BorderMode::color}};
    EXPECT_EQ(describe_plan(target, {left, make_layer(make_desc(uhd), {1920, 0, 1920, 1080})}),
              "scale scale");
    EXPECT_EQ(describe_plan(target, {left, make_layer(make_desc(uhd), {1920, 0, 960, 540})}),
              "pad scale scale");
    EXPECT_EQ(
        describe_plan(target, {left, make_layer(make_desc(hd, AV_PIX_FMT_BGR0), {1920, 0, 1920, 1080})}),
        "convert scale scale");
}

TEST(Planner, FusesTheCopyIntoABlendOrATint)
{
    const Layer main = make_layer(make_desc(hd), make_rect(hd));
    Layer logo = make_layer(make_desc({64, 32}, AV_PIX_FMT_YUVA420P), {8, 8, 64, 32});
    logo.opacity = 1;
    EXPECT_EQ(describe_plan({make_desc(hd)}, {main, logo}), "blend");
    EXPECT_EQ(describe_plan({.desc = make_desc(hd), .tint = Tint{}}, {main}), "tint");
    const ImageDesc rgb = make_desc(hd, AV_PIX_FMT_RGB24);
    EXPECT_EQ(describe_plan({.desc = rgb, .tint = Tint{}}, {make_layer(rgb, make_rect(hd))}),
              "unpack pad tint convert");
}

TEST(Planner, ToneMapsAfterDownscaling)
{
    ImageDesc hdr = make_desc(uhd, AV_PIX_FMT_P010, AVCOL_SPC_BT2020_NCL);
    hdr.format.space.transfer = AVCOL_TRC_SMPTE2084;
    EXPECT_EQ(describe_plan({make_desc(uhd)}, {make_layer(hdr, make_rect(uhd))}), "convert");
    EXPECT_EQ(describe_plan({make_desc(hd)}, {make_layer(hdr, make_rect(hd))}), "scale convert");
    const RenderTarget padded{make_desc(hd), {BorderMode::color}};
    EXPECT_EQ(describe_plan(padded, {make_layer(hdr, {0, 140, 1920, 800})}), "scale convert");
    EXPECT_EQ(describe_plan(padded, {make_layer(hdr, {240, 0, 1440, 1080})}), "scale pad convert");
}

TEST(Planner, RejectsAnUnsupportedMatrix)
{
    const Layer layer = make_layer(make_desc(hd, AV_PIX_FMT_NV12, AVCOL_SPC_ICTCP), make_rect(hd));
    EXPECT_EQ(describe_plan({make_desc(hd, AV_PIX_FMT_BGR0)}, {layer}), "error");
}

} // namespace
} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Seeded random options, commands, formats, sizes, pitches and alignments give the reference's picture or a
// clean refusal.
#include "random_test.h"
#include "tests/support/reference_scale.h"

#include <cmath>

namespace {

class Property : public RandomTrials {
protected:
    Pad placement(const Image& image)
    {
        const Size grid{1 << image.shifts(1).width, 1 << image.shifts(1).height};
        const int x = grid.width * pick({0, 8, between(0, 50)});
        const int y = grid.height * between(0, 9);
        return {{FFALIGN(x + image.size().width + between(0, 70), grid.width),
                 FFALIGN(y + image.size().height + between(0, 20), grid.height)},
                x,
                y};
    }

    uint32_t color() { return pick({0x000000ffU, 0xffffffffU, 0x3060c0ffU, 0xe0401080U}); }

    Gradient gradient(const Image& image, const std::string& op)
    {
        Gradient g{.op = op};
        if (draw_one_in(4))
            return g;
        g.planes = draw_one_in(2) ? 15 : between(0, 15);
        g.scale = pick({1.0F, 0.25F, static_cast<float>(between(0, 3000)) / 1000, 65535.0F});
        g.delta = pick({0.0F, 128.0F, static_cast<float>(between(-image.peak(), image.peak())) / 7});
        if (draw_one_in(4))
            return g;
        if (op != "kirsch")
            g.norm = op == "roberts" ? pick({"l2", "l1", "mean"})
                                     : pick({"l2", "l2", "l1", "mean", "sum", "x", "y"});
        g.border = pick({"mirror", "replicate", "zero", "crop"});
        g.output = pick({"edges", "edges", "overlay", "source"});
        g.threshold = draw_one_in(3) ? between(0, std::min(image.peak() + 8, 65535)) : -1;
        g.invert = draw_one_in(4);
        g.gray = draw_one_in(4);
        g.color = color();
        g.stats = draw_one_in(3);
        g.quantum = draw_one_in(6) ? 1 : 0;
        if (draw_one_in(g.stats ? 2 : 30))
            g.region = Area{between(0, image.size().width / 2), between(0, image.size().height / 2),
                            between(1, image.size().width / 2 + 1), between(1, image.size().height / 2 + 1)};
        return g;
    }

    static bool makes_sense(const Gradient& g, const Image& image)
    {
        const Size out = g.get_output_size(image.size());
        const bool region_fits = !g.region || (g.stats && g.region->x + g.region->width <= out.width &&
                                               g.region->y + g.region->height <= out.height);
        const bool needs_luma = g.stats || g.gray || g.output == "overlay";
        const bool measures_rgb = g.stats && image.is_rgb() && !g.gray && g.output == "edges";
        return out.width > 0 && out.height > 0 && region_fits && g.threshold <= image.peak() &&
               !(g.output == "source" && (g.invert || g.border == "crop")) && (!needs_luma || g.planes & 1) &&
               !measures_rgb;
    }

    static void expect_gradient(Graph& graph, const Gradient& g, const Image& image, const Frame& in)
    {
        SCOPED_TRACE(g.filter());
        const Frame out =
            expect_picture(graph, in, g.get_output_size(image.size()), g.expected(image), g.tolerance(image));
        EXPECT_EQ(out->data[0] == in->data[0], g.output == "source");
        const auto expect_score = [&](const char* key, bool present, double value) {
            EXPECT_EQ(metadata(*out, key), present ? (std::ostringstream() << value).str() : "") << key;
        };
        const Gradient::Scores scores = g.stats ? g.scores(image) : Gradient::Scores{};
        expect_score("lavfi.sobel.mean", g.stats, scores.mean);
        expect_score("lavfi.sobel.mean8", g.stats, scores.mean8);
        expect_score("lavfi.sobel.max", g.stats, scores.max);
        expect_score("lavfi.sobel.density", g.stats && g.threshold >= 0, scores.density);
    }

    // `g` with one option taken from `other`.
    Gradient with_one_change(Gradient g, const Gradient& other)
    {
        const auto take = [&](auto member) {
            return std::function([&, member] { g.*member = other.*member; });
        };
        pick({take(&Gradient::planes), take(&Gradient::scale), take(&Gradient::delta), take(&Gradient::norm),
              take(&Gradient::border), take(&Gradient::output), take(&Gradient::threshold),
              take(&Gradient::invert), take(&Gradient::gray), take(&Gradient::color), take(&Gradient::stats),
              take(&Gradient::region), take(&Gradient::quantum)})();
        return g;
    }
};

TEST_F(Property, Pad)
{
    repeat([&](const Image& image, const Frame& in) {
        Pad pad = placement(image);
        pad.fill = pick({"color", "color", "color", "smear", "mirror", "reflect", "wrap"});
        pad.color = color();
        SCOPED_TRACE(pad.filter());
        Graph graph(pad.filter(), in);
        const Frame out = expect_picture(graph, in, pad.canvas, pad.expected(image));
        EXPECT_EQ(out->data[0] == in->data[0], pad.canvas == image.size());
    });
}

TEST_F(Property, Crop)
{
    repeat([&](const Image& image, const Frame& in) {
        const Size size{between(1, in->width), between(1, in->height)};
        const int x = between(0, in->width - size.width);
        const int y = between(0, in->height - size.height);
        const std::string filter = (std::ostringstream() << "crop_cuda=" << size.width << ":" << size.height
                                                         << ":" << x << ":" << y << ":exact=1")
                                       .str();
        SCOPED_TRACE(filter);
        Graph graph(filter, in);
        expect_picture(graph, in, size, [&](int c, int column, int row) {
            return image.at(c, column + (x >> image.shifts(c).width), row + (y >> image.shifts(c).height));
        });
    });
}

TEST_F(Property, Gradient)
{
    repeat([&](const Image& image, const Frame& in) {
        Gradient g = gradient(image, pick({"sobel", "sobel", "prewitt", "scharr", "roberts", "kirsch"}));
        if (!makes_sense(g, image)) {
            EXPECT_NE(get_rejection_message(g.filter(), in), "");
            return;
        }
        Graph graph(g.filter(), in);
        expect_gradient(graph, g, image, in);

        const Gradient changed = with_one_change(g, gradient(image, g.op));
        for (const auto& [name, value] : changed.options(g)) {
            SCOPED_TRACE(testing::Message() << name << " " << value);
            const bool allowed =
                makes_sense(changed, image) && changed.get_output_size({}) == g.get_output_size({});
            EXPECT_EQ(graph.command(name, value) >= 0, allowed);
            EXPECT_EQ(take_errors().empty(), allowed);
            expect_gradient(graph, allowed ? changed : g, image, in);
        }
    });
}

TEST_F(Property, Mean8IsTheSameInBothRanges)
{
    for (const Image& image :
         {Image::scene(AV_PIX_FMT_BGR0, {200, 120}), make_test_pattern(AV_PIX_FMT_BGR0, {200, 120})}) {
        const Frame in = upload(image);
        const auto get_score = [&](const std::string& conversion) {
            Graph graph("convert_cuda=" + conversion + ",sobel_cuda=stats=1:output=source", in);
            return std::stod(metadata(*graph.filter(in), "lavfi.sobel.mean8"));
        };
        const double expected = get_score("nv12:out_range=tv");
        for (const char* conversion : {"nv12:out_range=pc", "p010le:out_range=pc", "bgr0"})
            EXPECT_NEAR(get_score(conversion), expected, 0.25 + expected / 100) << conversion;
    }
}

#if LIBAVFILTER_VERSION_MAJOR >= 11
// These options mark every pixel as an edge.
TEST_F(Property, OverlaysOnPremultipliedFramesArePremultiplied)
{
    for (const AVPixelFormat format : {AV_PIX_FMT_RGBA, AV_PIX_FMT_YUVA420P}) {
        for (const char* filter : {"sobel_cuda=output=overlay:threshold=0:invert=1:scale=0",
                                   "canny_cuda=9000:9000:output=overlay:invert=1"}) {
            const Image image = make_test_pattern(format, {71, 21});
            const Frame in = upload(image);
            const Image opaque = apply_filters(filter, in);
            in->alpha_mode = AVALPHA_MODE_PREMULTIPLIED;
            const auto premultiply = [&](int c, int x, int y) -> double {
                const int shift = image.shifts(c).width;
                const double black = image.is_rgb() ? 0 : c ? 128 : 16;
                double alpha = 0;
                for (int i = 0; i < 4; i++)
                    alpha += image.at(3, std::min((x << shift) + i % 2 * shift, 70),
                                      std::min((y << shift) + i / 2 * shift, 20)) /
                             1020.0;
                return c == 3 ? image.at(c, x, y) : std::lerp(black, opaque.at(c, x, y), alpha);
            };
            EXPECT_EQ(difference(apply_filters(filter, in), premultiply, {0.51}), "") << filter;
        }
    }
}
#endif

TEST_F(Property, Rotate)
{
    repeat([&](const Image& image, const Frame& in) {
        const std::string direction =
            pick({"clock", "cclock", "clock_flip", "cclock_flip", "reversal", "hflip", "vflip"});
        if (swaps_axes(direction) && image.shifts(1).width != image.shifts(1).height)
            return; // Rotate.ResamplesTheChromaOf422 has these
        const Size size = image.size();
        const Image rotated(image.format(), swaps_axes(direction) ? Size{size.height, size.width} : size);
        rotated.fill([&, formula = rotate_image(image, direction)](int c, int x, int y) {
            return static_cast<int>(formula(c, x, y)) << image.descriptor().comp[c].shift;
        });
        Pad pad = draw_one_in(2) ? placement(rotated) : Pad{rotated.size()};
        pad.fill = pick({"color", "mirror"});
        SCOPED_TRACE(pad.filter() + " " + direction);
        Graph graph(pad.filter() + ":transpose=" + direction, in);
        expect_picture(graph, in, pad.canvas, pad.expected(rotated));
    });
}

// Whatever the curve, the scale and the siting, a picture is within one level of the plain formula.
TEST_F(Property, Scale)
{
    repeat([&](const Image& image, const Frame& in) {
        image.frame()->chroma_location = in->chroma_location =
            pick({AVCHROMA_LOC_UNSPECIFIED, AVCHROMA_LOC_LEFT, AVCHROMA_LOC_TOPLEFT, AVCHROMA_LOC_BOTTOM});
        // Stronger reductions take two passes, whose curve is another. Fit.AliasesNoMoreThanSwscale has
        // those.
        const auto scaled_length = [&](int source, int longest) {
            return std::max(length(longest), source / 10 + 1);
        };
        const Size size{scaled_length(in->width, 150), scaled_length(in->height, 50)};
        const Scaled scaled{{0, 0, size.width, size.height},
                            pick({"bicubic", "bicubic", "bilinear", "lanczos"}),
                            !draw_one_in(5),
                            std::min(size.height, in->height) >= 4 && draw_one_in(3)};
        in->flags |= scaled.by_fields ? AV_FRAME_FLAG_INTERLACED : 0;
        const std::string filter =
            (std::ostringstream() << "pad_cuda=" << size.width << ":" << size.height
                                  << ":fit=stretch:interp_algo=" << scaled.algorithm
                                  << ":antialias=" << scaled.antialias
                                  << (scaled.by_fields && image.is_rgb() ? ":interl=1" : ""))
                .str();
        SCOPED_TRACE(filter + (scaled.by_fields ? ", interlaced" : ""));
        Graph graph(filter, in);
        expect_picture(graph, in, size, scaled.expected(image), 1);
    });
}

// The picture is exact, and the bars are those of a source with the pool's own alignment.
TEST_F(Property, PictureOverBlur)
{
    repeat([&](const Image& image, const Frame& in) {
        Pad pad = placement(image);
        pad.fill = "blur";
        const std::string filter = pad.filter() + ":sigma=" + pick({"0", "2", "20"});
        SCOPED_TRACE(filter);
        const Image aligned = apply_filters(filter, upload(image));
        Graph graph(filter, in);
        expect_picture(graph, in, pad.canvas, [&](int c, int x, int y) {
            const int column = x - (pad.x >> image.shifts(c).width);
            const int row = y - (pad.y >> image.shifts(c).height);
            const bool in_bar =
                column < 0 || column >= image.size(c).width || row < 0 || row >= image.size(c).height;
            return in_bar ? aligned.at(c, x, y) : image.at(c, column, row);
        });
    });
}

// Whatever the scale, a flat picture stays flat, and nothing is left unwritten or written outside.
TEST_F(Property, FitAndBlur)
{
    repeat([&](const Image& image, const Frame& in) {
        const Image flat(image.format(), image.size());
        const std::array<int, 4> samples = get_samples(0x3060c0ff, flat);
        flat.fill([&](int c, int, int) { return samples[c] << flat.descriptor().comp[0].shift; });
        const Frame flat_in = gpu().upload(flat, adopt_pointer(av_buffer_ref(in->hw_frames_ctx)),
                                           {between(0, 17), between(0, 17)});
        flat_in->sample_aspect_ratio = pick<AVRational>({{1, 1}, {0, 1}, {32, 27}, {1, 3}});

        const Size canvas{2 * length(200), 2 * length(30)};
        const std::string filter =
            (std::ostringstream() << "pad_cuda=" << canvas.width << ":" << canvas.height << ":"
                                  << between(-20, 20) << ":" << between(-20, 20)
                                  << ":0x3060c0:fit=" << pick({"contain", "cover", "shrink"})
                                  << ":fill=" << pick({"color", "blur", "blur", "mirror"})
                                  << ":sigma=" << pick({0.0, 0.7, 2.0, 3.5, 20.0, 150.0, 1024.0}))
                .str();
        SCOPED_TRACE(filter);
        Graph graph(filter, flat_in);
        expect_picture(graph, flat_in, canvas, [&](int c, int, int) { return samples[c]; });
    });
}

} // namespace

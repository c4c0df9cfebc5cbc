// SPDX-License-Identifier: LGPL-2.1-or-later
// overlay_cuda, fade_cuda and the stacks in random formats, sizes and alignments, against plain formulas.
#include "random_test.h"

#include <sstream>

namespace {

class Blend : public RandomTrials {
protected:
    static double get_black(const Image& image, int c)
    {
        return image.is_rgb() ? 0 : (c ? 128 : 16) << (image.depth() - 8);
    }

    // From 0 to 1, as the mean over the pixels of a sample of component c.
    static double get_alpha(const Image& image, Size shift, int x, int y)
    {
        double sum = 0;
        for (int i = 0; i < 4 && image.components() == 4; i++)
            sum += image.at(3, std::min((x << shift.width) + (i % 2 & shift.width), image.size().width - 1),
                            std::min((y << shift.height) + (i / 2 & shift.height), image.size().height - 1));
        return image.components() == 4 ? sum / 4 / image.peak() : 1;
    }

    // `layer` has the depth and the subsampling of `main`.
    static ReferenceImage blend_images(const Image& main, const Image& layer, int left, int top,
                                       double opacity, bool is_premultiplied)
    {
        return [=](int c, int x, int y) -> double {
            const Size shift = main.shifts(c);
            const int u = x - (left >> shift.width), v = y - (top >> shift.height);
            if (u < 0 || v < 0 || u >= layer.size(c % 3).width || v >= layer.size(c % 3).height)
                return main.at(c, x, y);
            const double alpha = opacity * get_alpha(layer, shift, u, v),
                         main_alpha = get_alpha(main, shift, x, y);
            const double out_alpha = alpha + main_alpha * (1 - alpha), black = get_black(main, c);
            if (c == 3)
                return out_alpha * main.peak();
            const double front = (layer.at(c, u, v) - black) * (is_premultiplied ? opacity : alpha);
            const double back = main.at(c, x, y) - black;
            return std::clamp<double>(
                black + (alpha > 0 ? (front + back * main_alpha * (1 - alpha)) / out_alpha : front + back), 0,
                main.peak());
        };
    }

    // A format with alpha that needs no conversion to be blended over `main`, if there is one.
    static AVPixelFormat find_alpha_format(const Image& main)
    {
        if (main.is_rgb())
            return main.descriptor().comp[0].offset ? AV_PIX_FMT_BGRA : AV_PIX_FMT_RGBA;
        const Size shift = main.shifts(1);
        const std::string depth = main.depth() > 8 ? std::to_string(main.depth()) + "le" : "";
        const AVPixelFormat format = av_get_pix_fmt((std::string(shift.height  ? "yuva420p"
                                                                 : shift.width ? "yuva422p"
                                                                               : "yuva444p") +
                                                     depth)
                                                        .c_str());
        return format == AV_PIX_FMT_NONE ? main.format() : format;
    }

    Frame upload_unaligned(const Image& image)
    {
        return gpu().upload(image, gpu().pool(image.format(), image.size()),
                            {pick({0, between(1, 31)}), pick({0, between(1, 31)})});
    }
};

TEST_F(Blend, OverlaysAnyFormatAnywhere)
{
    const std::vector<AVPixelFormat> formats = gpu().formats();
    repeat([&](const Image& main, const Frame& in) {
        const AVPixelFormat like = draw_one_in(4) ? main.format() : find_alpha_format(main);
        const bool converts = draw_one_in(3);
        const Image layer =
            make_test_pattern(converts ? formats[random() % formats.size()] : like, {length(70), length(20)});
        const Size shift = main.shifts(1);
        const int left = between(-layer.size().width, main.size().width),
                  top = between(-layer.size().height, main.size().height);
        const double opacity = pick({1.0, 1.0, 0.3});
        const bool is_premultiplied = !converts && layer.components() == 4 && draw_one_in(3);
        const std::string filter =
            (std::ostringstream() << "overlay_cuda=" << left << ":" << top << ":opacity=" << opacity
                                  << (is_premultiplied ? ":alpha=premultiplied" : ""))
                .str();
        SCOPED_TRACE(testing::Message() << layer.descriptor().name << " " << layer.size().width << "x"
                                        << layer.size().height << " " << filter);

        const Frame layer_frame = upload_unaligned(layer);
        const AVPixelFormat blended = layer.components() == 4 ? find_alpha_format(main) : main.format();
        if (layer.components() == 4 && av_pix_fmt_desc_get(blended)->nb_components < 4)
            return; // the reference has no format for it
        const Image converted_layer =
            apply_filters(std::string("convert_cuda=") + av_get_pix_fmt_name(blended), layer_frame);
        const Frame out = Graph(filter, std::vector{in, layer_frame}).filter_inputs({in, layer_frame});
        const ReferenceImage expected =
            blend_images(main, converted_layer, left >> shift.width << shift.width,
                         top >> shift.height << shift.height, opacity, is_premultiplied);
        EXPECT_EQ(difference(download(out), expected,
                             {.levels = 0.52 + main.peak() * 2e-6,
                              .checks_unused_bits = out->data[0] != in->data[0]}),
                  "");
    });
}

TEST_F(Blend, FadesAnyFormat)
{
    repeat([&](const Image& image, const Frame& in) {
        const bool fades_alpha = image.components() == 4 && draw_one_in(2);
        Graph graph(fades_alpha ? "fade_cuda=in:0:4:alpha=1" : "fade_cuda=in:0:4", in);
        in->pts = 0;
        for (const double weight : {0.0, 0.25})
            expect_picture(
                graph, in, image.size(),
                [&](int c, int x, int y) {
                    const double black = c == 3 ? 0 : get_black(image, c);
                    return (c == 3) == fades_alpha ? black + (image.at(c, x, y) - black) * weight
                                                   : image.at(c, x, y);
                },
                0.5);
    });
}

TEST_F(Blend, StacksAnyFormat)
{
    repeat([&](const Image& first, const Frame& in) {
        const Image second = make_test_pattern(first.format(), {length(70), first.size().height});
        const std::vector frames{in, upload_unaligned(second)};
        const Image out = download(Graph("hstack_cuda", frames).filter_inputs(frames));
        EXPECT_EQ(out.size(), (Size{first.size().width + second.size().width, first.size().height}));
        EXPECT_EQ(difference(out,
                             [&](int c, int x, int y) {
                                 return x < first.size(c).width ? first.at(c, x, y)
                                                                : second.at(c, x - first.size(c).width, y);
                             }),
                  "");
    });
}

} // namespace

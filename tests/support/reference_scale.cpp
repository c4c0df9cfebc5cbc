// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference_scale.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace support {
namespace {

double get_height(const std::string& algorithm, double x)
{
    const auto sinc = [](double t) {
        return t == 0 ? 1 : std::sin(std::numbers::pi * t) / (std::numbers::pi * t);
    };
    if (algorithm == "bilinear")
        return std::max(1 - x, 0.0);
    if (algorithm == "lanczos")
        return x < 3 ? sinc(x) * sinc(x / 3) : 0;
    const double a = -0.6; // Keys's cubic
    return x < 1   ? (a + 2) * x * x * x - (a + 3) * x * x + 1
           : x < 2 ? a * (x * x * x - 5 * x * x + 8 * x - 4)
                   : 0;
}

// The weighted mean of a line of samples round a position.
template <class Line>
double interpolate(const std::string& algorithm, double position, double width, int count, Line line)
{
    double sum = 0;
    double total = 0;
    for (auto i = static_cast<int>(position - 3 * width - 1); i <= position + 3 * width; i++) {
        const double weight = get_height(algorithm, std::abs(i - position) / width);
        sum += weight == 0 ? 0 : weight * line(std::clamp(i, 0, count - 1));
        total += weight;
    }
    return sum / total;
}

struct Point {
    double x, y;
};

// On the way to RGB, limited-range video with neither a matrix nor a chroma location has its chroma on the
// left.
Image assume_chroma_location(const Image& source, const Image& like)
{
    const Frame frame = adopt_pointer(av_frame_clone(source.frame().get()));
    if (like.is_rgb() && !frame->chroma_location && frame->colorspace == AVCOL_SPC_UNSPECIFIED &&
        frame->color_range != AVCOL_RANGE_JPEG)
        frame->chroma_location = AVCHROMA_LOC_LEFT;
    return Image(frame);
}

// Of a component's first sample, in pixels from the first pixel.
Point first_sample(const Image& image, int component)
{
    const AVChromaLocation siting = image.frame()->chroma_location;
    const bool left =
        siting == AVCHROMA_LOC_LEFT || siting == AVCHROMA_LOC_TOPLEFT || siting == AVCHROMA_LOC_BOTTOMLEFT;
    const double down = siting == AVCHROMA_LOC_TOPLEFT || siting == AVCHROMA_LOC_TOP         ? 0
                        : siting == AVCHROMA_LOC_BOTTOMLEFT || siting == AVCHROMA_LOC_BOTTOM ? 1
                                                                                             : 0.5;
    return {image.shifts(component).width * (left ? 0 : 0.5), image.shifts(component).height * down};
}

struct Levels {
    double black, span;
};

Levels get_levels(const Image& image, int component)
{
    const bool chroma = !image.is_rgb() && (component == 1 || component == 2);
    const double unit = 1 << (image.depth() - 8);
    if (image.is_rgb() || component == 3 || image.frame()->color_range == AVCOL_RANGE_JPEG)
        return {chroma ? 128 * unit : 0, 1.0 * image.peak()};
    return {(chroma ? 128 : 16) * unit, (chroma ? 224 : 219) * unit};
}

// Of red and of blue.
std::pair<double, double> luma_weights(const Image& image)
{
    switch (image.frame()->colorspace) {
    case AVCOL_SPC_BT709:
        return {0.2126, 0.0722};
    case AVCOL_SPC_BT2020_NCL:
        return {0.2627, 0.0593};
    default:
        return {0.299, 0.114};
    }
}

} // namespace

ReferenceImage Scaled::expected(const Image& source, const Image& like) const
{
    return [*this, source, like](int c, int x, int y) {
        const int fields = by_fields ? 2 : 1;
        const int parity = y % fields;
        const auto own_rows = [&](int rows) { return (rows + fields - 1 - parity) / fields; };
        const auto get_first = [&](const Image& image) {
            const Point first = first_sample(image, c);
            return by_fields && image.shifts(c).height ? Point{first.x, (first.y + parity) / 2} : first;
        };
        const Point from = get_first(source), to = get_first(like);
        const Size from_shift = source.shifts(c), to_shift = like.shifts(c);

        const Point scale{1.0 * source.size().width / area.width,
                          1.0 * own_rows(source.size().height) / own_rows(area.height)};
        const Point position{
            (((x << to_shift.width) + to.x - area.x + 0.5) * scale.x - 0.5 - from.x) /
                (1 << from_shift.width),
            (((y / fields << to_shift.height) + to.y - (area.y >> by_fields) + 0.5) * scale.y - 0.5 -
             from.y) /
                (1 << from_shift.height)};
        const auto width = [&](double scale, int shift) {
            return antialias ? std::max(std::ldexp(scale, shift), 1.0) : 1;
        };
        const auto row = [&](int i) {
            return interpolate(algorithm, position.x, width(scale.x, to_shift.width - from_shift.width),
                               source.size(c).width,
                               [&](int column) { return source.at(c, column, i * fields + parity); });
        };
        return std::clamp<double>(interpolate(algorithm, position.y,
                                              width(scale.y, to_shift.height - from_shift.height),
                                              own_rows(source.size(c).height), row),
                                  0, source.peak());
    };
}

Image scale_for_conversion(const Image& source, Size size, const Image& like)
{
    const Size shift = (like.components() == 1 ? source : like).shifts(1);
    const AVPixelFormat yuv = shift.height  ? AV_PIX_FMT_YUVA420P16
                              : shift.width ? AV_PIX_FMT_YUVA422P16
                                            : AV_PIX_FMT_YUVA444P16;
    const Image scaled(source.is_rgb() ? AV_PIX_FMT_GBRAP16 : yuv, size);
    require_success(av_frame_copy_props(scaled.frame().get(), source.frame().get()));
    scaled.frame()->chroma_location = like.frame()->chroma_location;
    scaled.fill([&, formula = Scaled{{0, 0, size.width, size.height}}.expected(
                        assume_chroma_location(source, like), scaled)](int c, int x, int y) {
        const Levels from = get_levels(source, c), to = get_levels(scaled, c);
        const double value = c < source.components() ? (formula(c, x, y) - from.black) / from.span : 1;
        return std::clamp<int>(std::lround(to.black + to.span * value), 0, scaled.peak());
    });
    return scaled;
}

ReferenceImage convert_image(const Image& source, const Image& like)
{
    return [source = assume_chroma_location(source, like), like](int c, int x, int y) {
        const Size to = like.shifts(c);
        const Point location{(x << to.width) + first_sample(like, c).x,
                             (y << to.height) + first_sample(like, c).y};
        const auto value = [&](int component) {
            const Size from = source.shifts(component);
            const Point first = first_sample(source, component);
            // A mean over two pixels is that of the two points half a pixel to either side.
            const auto along = [](double position, bool averages, int count, auto line) {
                const double reach = averages ? 0.5 : 0;
                return (interpolate("bilinear", position - reach, 1, count, line) +
                        interpolate("bilinear", position + reach, 1, count, line)) /
                       2;
            };
            const double level =
                along((location.y - first.y) / (1 << from.height), false, source.size(component).height,
                      [&](int row) {
                          return along((location.x - first.x) / (1 << from.width), to.width > from.width,
                                       source.size(component).width,
                                       [&](int column) { return source.at(component, column, row); });
                      });
            return (level - get_levels(source, component).black) / get_levels(source, component).span;
        };

        std::array<double, 4> v{value(0), value(1), value(2),
                                c == 3 && source.components() == 4 ? value(3) : 1};
        if (!source.is_rgb()) {
            const auto [kr, kb] = luma_weights(source);
            const double red = v[0] + 2 * (1 - kr) * v[2];
            const double blue = v[0] + 2 * (1 - kb) * v[1];
            v = {red, (v[0] - kr * red - kb * blue) / (1 - kr - kb), blue, v[3]};
        }
        for (int i = 0; i < 3 && luma_weights(source) != luma_weights(like); i++)
            v[i] = std::clamp(v[i], 0.0, 1.0);
        if (!like.is_rgb()) {
            const auto [kr, kb] = luma_weights(like);
            const double luma = kr * v[0] + (1 - kr - kb) * v[1] + kb * v[2];
            v = {luma, (v[2] - luma) / (2 * (1 - kb)), (v[0] - luma) / (2 * (1 - kr)), v[3]};
        }
        return std::clamp<double>(get_levels(like, c).black + get_levels(like, c).span * v[c], 0,
                                  like.peak());
    };
}

} // namespace support

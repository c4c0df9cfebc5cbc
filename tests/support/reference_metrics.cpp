// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference_metrics.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

namespace support {
namespace {

struct Slope {
    double x = 0, y = 0, strength = 0;
};

template <class Sample>
Slope sobel(Sample at, int x, int y)
{
    Slope slope;
    for (int i = -1; i <= 1; i++) {
        slope.x += (i ? 1 : 2) * (at(x + 1, y + i) - at(x - 1, y + i));
        slope.y += (i ? 1 : 2) * (at(x + i, y + 1) - at(x + i, y - 1));
    }
    return slope;
}

Slope find_strongest_gradient(const Image& image, int x, int y, bool is_squared)
{
    const auto [width, height] = image.size();
    Slope best{0, 0, -1};
    for (int byte = 0; byte < (image.is_rgb() ? 3 : 1); byte++) {
        const int c = image.is_rgb() && image.descriptor().comp[0].offset ? 2 - byte : byte;
        const auto at = [&, right = width - 1, bottom = height - 1](int column, int row) {
            return image.at(c, std::clamp(column, 0, right), std::clamp(row, 0, bottom));
        };
        Slope s = sobel(at, x, y);
        // The filter's squares are floats, which round above 10 bits.
        s.strength = is_squared ? std::fmaf(static_cast<float>(s.x), static_cast<float>(s.x),
                                            static_cast<float>(s.y * s.y))
                                : std::abs(s.x) + std::abs(s.y);
        best = s.strength > best.strength ? s : best;
    }
    return best;
}

double deviation(const std::vector<double>& values)
{
    double mean = 0, squares = 0;
    for (const double value : values)
        mean += value / static_cast<double>(values.size());
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    return std::sqrt(squares / static_cast<double>(values.size()));
}

double full_range_luma(const Image& image, int x, int y)
{
    if (image.frame()->color_range == AVCOL_RANGE_JPEG)
        return image.at(0, x, y);
    const double step = 1 << (image.depth() - 8);
    return std::floor((std::clamp<double>(image.at(0, x, y), 16 * step, 235 * step) - 16 * step) *
                      image.peak() / (219 * step));
}

} // namespace

std::string Canny::filter() const
{
    return (std::ostringstream() << "canny_cuda=" << low << ":" << high << ":norm=" << norm
                                 << ":output=" << output << ":invert=" << invert)
        .str();
}

std::vector<bool> Canny::edges(const Image& source) const
{
    const int width = source.size().width + 2; // with a frame of zeros
    const int height = source.size().height + 2;
    std::vector<Slope> slopes(static_cast<size_t>(width) * height);
    for (int y = 1; y < height - 1; y++)
        for (int x = 1; x < width - 1; x++)
            slopes[y * width + x] = find_strongest_gradient(source, x - 1, y - 1, norm == "l2");

    const auto exceeds = [&](int i, double threshold) {
        return slopes[i].strength > std::pow(threshold * (1 << (source.depth() - 8)), norm == "l2" ? 2 : 1);
    };
    const auto is_peak = [&](int i) {
        const auto [x, y, strength] = slopes[i];
        const double tangent = std::abs(y / x), shallow = 13573.0 / 32768;
        const bool is_diagonal = tangent >= shallow && tangent <= shallow + 2;
        const int step = is_diagonal ? width + (x * y > 0 ? 1 : -1) : tangent < shallow ? 1 : width;
        const double next = slopes[i + step].strength;
        return strength > slopes[i - step].strength && (is_diagonal ? strength > next : strength >= next);
    };

    std::vector<bool> is_edge(static_cast<size_t>(width - 2) * (height - 2));
    std::vector<int> found;
    const auto visit = [&](int i, double threshold) {
        const int pixel = (i / width - 1) * (width - 2) + i % width - 1;
        if (exceeds(i, threshold) && !is_edge[pixel] && is_peak(i)) {
            is_edge[pixel] = true;
            found.push_back(i);
        }
    };
    for (int i = 0; i < width * height; i++)
        visit(i, std::max(low, high));
    while (!found.empty()) {
        const int i = found.back();
        found.pop_back();
        for (int near = 0; near < 9; near++)
            visit(i + (near / 3 - 1) * width + near % 3 - 1, std::min(low, high));
    }
    return is_edge;
}

ReferenceImage Canny::expected(const Image& source) const
{
    return [*this, source, is_edge = edges(source), red = get_samples(0xff0000ff, source)](int c, int x,
                                                                                           int y) {
        const auto [width, height] = source.size();
        const Size shifts = source.shifts(c);
        bool is_marked = false;
        for (int row = y << shifts.height; row < std::min((y + 1) << shifts.height, height); row++)
            for (int column = x << shifts.width; column < std::min((x + 1) << shifts.width, width); column++)
                is_marked |= is_edge[row * width + column] != invert;
        if (c == 3 || (output == "overlay" && !is_marked))
            return source.at(c, x, y);
        if (output == "overlay")
            return red[c];
        if (source.is_rgb() || (c == 0 && source.frame()->color_range == AVCOL_RANGE_JPEG))
            return is_marked ? source.peak() : 0;
        return (c ? 128 : is_marked ? 235 : 16) << (source.depth() - 8);
    };
}

Image make_spiral(AVPixelFormat format, Size size)
{
    constexpr int spacing = 6;
    std::vector<int> levels(static_cast<size_t>(size.width) * size.height, 100);
    int x = 2, y = 2, dx = 1, dy = 0;
    int lengths[2] = {size.width - 5, size.height - 5};
    for (int side = 0; lengths[side % 2] > spacing; side++) {
        for (int i = 0; i < lengths[side % 2]; i++, x += dx, y += dy)
            levels[y * size.width + x] = 110;
        lengths[side % 2] -= side ? spacing : 0;
        dx = -std::exchange(dy, dx);
    }
    for (int i = 1; i < spacing; i++) // it brightens by steps, so that its flanks stay edges
        levels[(y + i * dx) * size.width + x - i * dy] = 110 + 4 * (spacing - i);
    Image image(format, size);
    const int shift = image.depth() - 8 + image.descriptor().comp[0].shift;
    image.fill([&](int, int column, int row) { return levels[row * size.width + column] << shift; });
    return image;
}

double compute_spatial_information(const Image& image)
{
    std::vector<double> lengths;
    for (int y = 1; y < image.size().height - 1; y++) {
        for (int x = 1; x < image.size().width - 1; x++) {
            const Slope slope =
                sobel([&](int column, int row) { return full_range_luma(image, column, row); }, x, y);
            lengths.push_back(std::hypot(slope.x, slope.y));
        }
    }
    return deviation(lengths);
}

double compute_temporal_information(const Image& image, const Image& previous)
{
    std::vector<double> changes;
    for (int y = 0; y < image.size().height; y++)
        for (int x = 0; x < image.size().width; x++)
            changes.push_back(full_range_luma(image, x, y) - full_range_luma(previous, x, y));
    return deviation(changes);
}

} // namespace support

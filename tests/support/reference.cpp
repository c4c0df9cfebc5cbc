// SPDX-License-Identifier: LGPL-2.1-or-later
#include "reference.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <map>
#include <numeric>
#include <sstream>

namespace support {
namespace {

template <class... Parts>
std::string text(const Parts&... parts)
{
    std::ostringstream out;
    ((out << std::setprecision(9)) << ... << parts);
    return out.str();
}

std::string hex(uint32_t rgba)
{
    return text("0x", std::hex, std::setw(8), std::setfill('0'), rgba);
}

// Steps back toward the picture until it is there.
int continued(int i, int size, const std::string& rule)
{
    while (i < 0 || i >= size) {
        if (rule == "smear" || size == 1)
            i = std::clamp(i, 0, size - 1);
        else if (rule == "wrap")
            i += i < 0 ? size : -size;
        else if (rule == "mirror")
            i = i < 0 ? -1 - i : 2 * size - 1 - i;
        else
            i = i < 0 ? -i : 2 * size - 2 - i;
    }
    return i;
}

using Window = std::array<int, 9>;

int weigh(const Window& p, const Window& mask)
{
    return std::inner_product(p.begin(), p.end(), mask.begin(), 0);
}

std::pair<float, float> get_components(const std::string& op, const Window& p)
{
    if (op == "roberts")
        return {p[0] - p[1], p[4] - p[3]};
    const int a = op == "scharr" ? 47 : 1;
    const int b = op == "scharr" ? 162 : op == "sobel" ? 2 : 1;
    const float divisor = op == "scharr" ? 256 : 1;
    return {static_cast<float>(weigh(p, {-a, 0, a, -b, 0, b, -a, 0, a})) / divisor,
            static_cast<float>(weigh(p, {-a, -b, -a, 0, 0, 0, a, b, a})) / divisor};
}

float kirsch(const Window& p)
{
    const int order[] = {0, 1, 2, 3, 5, 6, 7, 8};
    int best = INT32_MIN;
    for (int turn = 0; turn < 8; turn++) {
        int sum = 0;
        for (int i = 0; i < 8; i++)
            sum += (i < 3 ? 5 : -3) * p[order[(turn + i) % 8]];
        best = std::max(best, sum);
    }
    return static_cast<float>(std::abs(best));
}

float combine(const std::string& norm, float gx, float gy, float peak)
{
    if (norm == "l2")
        return std::sqrt(gx * gx + gy * gy);
    if (norm == "l1")
        return std::abs(gx) + std::abs(gy);
    if (norm == "mean")
        return std::floor((std::min(std::abs(gx), peak) + std::min(std::abs(gy), peak)) / 2);
    return norm == "sum" ? gx - gy : norm == "x" ? gx : gy;
}

} // namespace

std::array<int, 4> get_samples(uint32_t rgba, const Image& like)
{
    const auto part = [&](int i) { return (rgba >> (24 - 8 * i) & 0xff) / 255.0; };
    const auto full = [&](int i) { return static_cast<int>(std::lround(part(i) * like.peak())); };
    if (like.is_rgb())
        return {full(0), full(1), full(2), full(3)};
    const double luma = 0.299 * part(0) + 0.587 * part(1) + 0.114 * part(2);
    const auto level = [&](double value) {
        return static_cast<int>(std::lround(value * (1 << (like.depth() - 8))));
    };
    return {level(16 + 219 * luma), level(128 + 224 * (part(2) - luma) / 1.772),
            level(128 + 224 * (part(0) - luma) / 1.402), full(3)};
}

std::string Pad::filter() const
{
    return text("pad_cuda=", canvas.width, ":", canvas.height, ":", x, ":", y, ":", hex(color),
                fill == "color" ? "" : ":fill=" + fill);
}

ReferenceImage Pad::expected(const Image& source) const
{
    return [*this, source, bars = get_samples(color, source)](int c, int canvas_x, int canvas_y) {
        const auto [width, height] = source.size(c);
        const int from_x = canvas_x - (x >> source.shifts(c).width);
        const int from_y = canvas_y - (y >> source.shifts(c).height);
        if (fill == "color" && (from_x < 0 || from_x >= width || from_y < 0 || from_y >= height))
            return bars[c];
        return source.at(c, continued(from_x, width, fill), continued(from_y, height, fill));
    };
}

bool swaps_axes(const std::string& direction)
{
    return direction.contains("clock");
}

ReferenceImage rotate_image(const Image& source, const std::string& direction)
{
    return [source, direction](int c, int x, int y) {
        const int right = source.size(c).width - 1;
        const int bottom = source.size(c).height - 1;
        const auto [from_x, from_y] =
            std::map<std::string, std::pair<int, int>>{{"clock", {y, bottom - x}},
                                                       {"cclock", {right - y, x}},
                                                       {"clock_flip", {right - y, bottom - x}},
                                                       {"cclock_flip", {y, x}},
                                                       {"reversal", {right - x, bottom - y}},
                                                       {"hflip", {right - x, y}},
                                                       {"vflip", {x, bottom - y}}}[direction];
        return source.at(c, from_x, from_y);
    };
}

std::vector<std::pair<std::string, std::string>> Gradient::options(const Gradient& other) const
{
    const auto all = [](const Gradient& g) {
        const Area r = g.region.value_or(Area{});
        return std::vector<std::pair<std::string, std::string>>{
            {"planes", text(g.planes)},
            {"scale", text(g.scale)},
            {"delta", text(g.delta)},
            {"norm", g.norm},
            {"border", g.border},
            {"output", g.output},
            {"threshold", text(g.threshold)},
            {"invert", text(g.invert)},
            {"gray", text(g.gray)},
            {"color", hex(g.color)},
            {"stats", text(g.stats)},
            {"quantum", text(g.quantum)},
            {"region", g.region ? text(r.width, "x", r.height, "+", r.x, "+", r.y) : ""}};
    };
    auto result = all(*this);
    std::erase_if(
        result, [others = all(other)](const auto& option) { return std::ranges::count(others, option) > 0; });
    return result;
}

std::string Gradient::filter() const
{
    std::string result;
    for (const auto& [name, value] : options({}))
        result += text(result.empty() ? "=" : ":", name, "=", value);
    return op + "_cuda" + result;
}

Size Gradient::get_output_size(Size input) const
{
    return border == "crop" ? Size{input.width - 2, input.height - 2} : input;
}

// Before threshold and inversion, at a position of the output.
int Gradient::level(const Image& source, int component, int x, int y) const
{
    const auto [width, height] = source.size(component);
    const int inset = border == "crop";
    const std::string rule = border == "replicate" ? "smear" : "reflect";
    Window p{};
    for (int i = 0; i < 9; i++) {
        const int raw_x = x + inset + i % 3 - 1;
        const int raw_y = y + inset + i / 3 - 1;
        const int px = continued(raw_x, width, rule);
        const int py = continued(raw_y, height, rule);
        if (border == "zero" && (px != raw_x || py != raw_y))
            p[i] = 0;
        else if (source.is_rgb() && uses_luma())
            p[i] = (19595 * source.at(0, px, py) + 38470 * source.at(1, px, py) +
                    7471 * source.at(2, px, py) + 32768) >>
                   16;
        else
            p[i] = source.at(component, px, py);
    }
    const auto peak = static_cast<float>(source.peak());
    const auto [gx, gy] = get_components(op, p);
    const float value = (op == "kirsch" ? kirsch(p) : combine(norm, gx, gy, peak)) * scale + delta;
    return static_cast<int>(std::clamp(value, 0.0F, peak));
}

int Gradient::edge(const Image& source, int component, int x, int y) const
{
    int value = level(source, component, x, y);
    if (threshold >= 0)
        value = value > threshold ? source.peak() : 0;
    return invert ? source.peak() - value : value;
}

double Gradient::tint_image(const Image& source, int component, int x, int y) const
{
    const Size shift = source.shifts(component);
    const Size out = get_output_size(source.size());
    int strongest = 0;
    for (int luma_y = y << shift.height; luma_y < std::min((y + 1) << shift.height, out.height); luma_y++)
        for (int luma_x = x << shift.width; luma_x < std::min((x + 1) << shift.width, out.width); luma_x++)
            strongest = std::max(strongest, edge(source, 0, luma_x, luma_y));

    const double share = 1.0 * strongest / source.peak() * (color & 0xff) / 255;
    const int inset = border == "crop";
    return std::lerp(source.at(component, x + inset, y + inset), get_samples(color, source)[component],
                     share);
}

// An overlay blends in 256 steps, by the top 8 bits of the edge. No edge and a full, opaque one are exact.
double Gradient::tolerance(const Image& source) const
{
    if (output != "overlay" || (threshold >= 0 && (color & 0xff) == 0xff))
        return 0;
    return 0.5 + source.peak() * (source.depth() == 8 ? 1 : 2) / 256.0;
}

ReferenceImage Gradient::expected(const Image& source) const
{
    return [*this, source](int c, int x, int y) -> double {
        const int bit = source.is_rgb() ? std::array{2, 0, 1, 3}[c] : c;
        if (uses_luma() ? c == 3 || output == "source" : !(planes >> bit & 1))
            return source.at(c, x + (border == "crop"), y + (border == "crop"));
        if (output == "overlay")
            return tint_image(source, c, x, y);
        return gray && c > 0 && !source.is_rgb() ? (source.peak() + 1) / 2 : edge(source, c, x, y);
    };
}

Gradient::Scores Gradient::scores(const Image& source) const
{
    const Size out = get_output_size(source.size());
    const Area area = region.value_or(Area{0, 0, out.width, out.height});
    const bool is_full_range = source.is_rgb() || source.frame()->color_range == AVCOL_RANGE_JPEG;
    const double white = is_full_range ? source.peak() : 219 << (source.depth() - 8);
    Scores totals{};
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            const double value = level(source, 0, x, y);
            totals = {totals.mean + value, std::max(totals.max, value), totals.density + (value > threshold),
                      totals.mean8 + std::min(value, white)};
        }
    }
    const double pixels = 1.0 * area.width * area.height;
    return {totals.mean / pixels, totals.max, totals.density / pixels, totals.mean8 / pixels * 219 / white};
}

} // namespace support

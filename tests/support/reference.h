// SPDX-License-Identifier: LGPL-2.1-or-later
// What the filters should give, one sample at a time, written as plainly as can be.
#pragma once

#include "image.h"

#include <array>
#include <optional>
#include <vector>

namespace support {

struct Area {
    int x, y, width, height;
};

// 0xRRGGBBAA as samples of an untagged frame like this one: BT.601 of limited range, or RGB.
std::array<int, 4> get_samples(uint32_t rgba, const Image& like);

// The picture's corner lies on the chroma grid, and off the canvas for a crop.
struct Pad {
    Size canvas;
    int x = 0, y = 0;
    std::string fill = "color";
    uint32_t color = 0x000000ff;

    std::string filter() const;
    ReferenceImage expected(const Image& source) const;
};

// The image turned in one of transpose_cuda's directions. Each plane is turned by itself.
ReferenceImage rotate_image(const Image& source, const std::string& direction);
bool swaps_axes(const std::string& direction);

struct Gradient {
    std::string op = "sobel";
    int planes = 15;
    float scale = 1, delta = 0;
    std::string norm = "l2", border = "mirror", output = "edges";
    int threshold = -1;
    bool invert = false, gray = false;
    uint32_t color = 0xff0000ff;
    bool stats = false;
    std::optional<Area> region = std::nullopt;
    int quantum = 0;

    // Those that differ from `other`'s.
    std::vector<std::pair<std::string, std::string>> options(const Gradient& other) const;
    std::string filter() const;

    Size get_output_size(Size input) const;
    ReferenceImage expected(const Image& source) const;

    double tolerance(const Image& source) const; // in levels

    struct Scores {
        double mean, max, density, mean8;
    };
    Scores scores(const Image& source) const;

private:
    bool uses_luma() const { return gray || output != "edges"; }
    int level(const Image& source, int component, int x, int y) const;
    int edge(const Image& source, int component, int x, int y) const;
    double tint_image(const Image& source, int component, int x, int y) const;
};

} // namespace support

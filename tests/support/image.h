// SPDX-License-Identifier: LGPL-2.1-or-later
// Frames in ordinary memory, read sample by sample.
#pragma once

extern "C" {
#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>
}

#include <functional>
#include <memory>
#include <random>
#include <string>

namespace support {

using Frame = std::shared_ptr<AVFrame>;
using Random = std::mt19937_64;

struct Size {
    int width, height;

    bool operator==(const Size&) const = default;
};

// For set-up that should not fail. Throws with FFmpeg's words for the error.
int require_success(int result);

Frame adopt_pointer(AVFrame* frame);

// Components count as in the pixel descriptor: Y, U, V, A or R, G, B, A.
class Image {
public:
    explicit Image(Frame frame);
    Image(AVPixelFormat format, Size size);

    // Patches of noise, of near-zero and of near-peak samples, with junk in any unused low bits.
    static Image make_test_pattern(AVPixelFormat format, Size size, Random& random);

    // Detail at every scale that falls off as in a photograph.
    static Image scene(AVPixelFormat format, Size size);

    const Frame& frame() const { return frame_; }
    AVPixelFormat format() const { return static_cast<AVPixelFormat>(frame_->format); }
    const AVPixFmtDescriptor& descriptor() const { return *descriptor_; }
    int components() const { return descriptor_->nb_components; }
    int depth() const { return descriptor_->comp[0].depth; }
    int peak() const { return (1 << depth()) - 1; }
    bool is_rgb() const { return descriptor_->flags & AV_PIX_FMT_FLAG_RGB; }

    Size size() const { return {frame_->width, frame_->height}; }
    Size shifts(int component) const;
    Size size(int component) const;

    // With the unused low bits.
    int stored(int component, int x, int y) const;
    int at(int component, int x, int y) const
    {
        return stored(component, x, y) >> descriptor_->comp[component].shift;
    }

    void fill(const std::function<int(int component, int x, int y)>& stored_value) const;

private:
    uint8_t* address(int component, int x, int y) const;

    Frame frame_;
    const AVPixFmtDescriptor* descriptor_;
};

using ReferenceImage = std::function<double(int component, int x, int y)>;

struct Tolerance {
    double levels = 0; // by which a sample may differ
    int stride = 1;    // above 1, only the edges and a sample of the rest are looked at
    bool checks_unused_bits = true;
};

// Describes the first sample that is wrong or has unused bits set; empty if none is.
std::string difference(const Image& image, const ReferenceImage& expected, Tolerance tolerance = {});

double compute_psnr(const Image& a, const Image& b, int component);

} // namespace support

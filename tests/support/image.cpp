// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>
#include <stdexcept>

namespace support {

int require_success(int result)
{
    if (result >= 0)
        return result;
    char text[AV_ERROR_MAX_STRING_SIZE];
    throw std::runtime_error(av_make_error_string(text, sizeof text, result));
}

Frame adopt_pointer(AVFrame* frame)
{
    return {frame, [](AVFrame* owned) { av_frame_free(&owned); }};
}

Image::Image(Frame frame) : frame_(std::move(frame)), descriptor_(av_pix_fmt_desc_get(format())) {}

Image::Image(AVPixelFormat format, Size size)
    : frame_(adopt_pointer(av_frame_alloc())), descriptor_(av_pix_fmt_desc_get(format))
{
    frame_->format = format;
    frame_->width = size.width;
    frame_->height = size.height;
    require_success(av_frame_get_buffer(frame_.get(), 0));
    std::memset(frame_->buf[0]->data, 0, frame_->buf[0]->size);
}

Image Image::make_test_pattern(AVPixelFormat format, Size size, Random& random)
{
    Image image(format, size);
    const int shift = image.descriptor().comp[0].shift;
    const int top = (image.peak() + 1) << shift;
    const int phase = static_cast<int>(random() % 4);
    image.fill([&](int, int x, int y) {
        const int noise = static_cast<int>(random() % top);
        const int kinds[] = {noise, noise / 32, top - 1 - noise / 32,
                             (x * 3 + y * 5) % 128 * (top / 256) + noise / 16};
        return kinds[(x / 7 + y / 5 + phase) % 4];
    });
    return image;
}

Image Image::scene(AVPixelFormat format, Size size)
{
    Image image(format, size);
    image.fill([&](int component, int x, int y) {
        double value = 0.5;
        for (int octave = 0; octave < 7; octave++) {
            const double angle = 2.4 * octave + component;
            const double along = (x << image.shifts(component).width) * std::cos(angle) +
                                 (y << image.shifts(component).height) * std::sin(angle);
            value += 0.16 * std::pow(0.65, octave) * std::sin(along * 0.012 * (1 << octave) + octave);
        }
        return static_cast<int>(std::lround(value * image.peak())) << image.descriptor().comp[0].shift;
    });
    return image;
}

Size Image::shifts(int component) const
{
    return component == 1 || component == 2 ? Size{descriptor_->log2_chroma_w, descriptor_->log2_chroma_h}
                                            : Size{};
}

Size Image::size(int component) const
{
    const Size shift = shifts(component);
    return {AV_CEIL_RSHIFT(frame_->width, shift.width), AV_CEIL_RSHIFT(frame_->height, shift.height)};
}

uint8_t* Image::address(int component, int x, int y) const
{
    const AVComponentDescriptor& c = descriptor_->comp[component];
    return frame_->data[c.plane] + ptrdiff_t{y} * frame_->linesize[c.plane] + ptrdiff_t{x} * c.step +
           c.offset;
}

int Image::stored(int component, int x, int y) const
{
    const uint8_t* sample = address(component, x, y);
    return depth() > 8 ? sample[0] | sample[1] << 8 : sample[0];
}

void Image::fill(const std::function<int(int, int, int)>& stored_value) const
{
    for (int c = 0; c < components(); c++) {
        const auto [width, height] = size(c);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                const int value = stored_value(c, x, y);
                uint8_t* sample = address(c, x, y);
                sample[0] = value & 0xff;
                if (depth() > 8)
                    sample[1] = value >> 8;
            }
        }
    }
}

std::string difference(const Image& image, const ReferenceImage& expected, Tolerance tolerance)
{
    for (int c = 0; c < image.components(); c++) {
        const auto [width, height] = image.size(c);
        const auto next = [stride = tolerance.stride](int i, int count) {
            return i == count - 1 ? count : std::min(i + stride, count - 1);
        };
        for (int y = 0; y < height; y = next(y, height)) {
            for (int x = 0; x < width; x = next(x, width)) {
                const double expected_value = expected(c, x, y);
                const int unit = 1 << image.descriptor().comp[c].shift;
                if ((tolerance.checks_unused_bits && image.stored(c, x, y) % unit) ||
                    !(std::abs(image.at(c, x, y) - expected_value) <= tolerance.levels))
                    return (std::ostringstream()
                            << "component " << c << " at " << x << "," << y << " holds "
                            << 1.0 * image.stored(c, x, y) / unit << ", not " << expected_value)
                        .str();
            }
        }
    }
    return {};
}

double compute_psnr(const Image& a, const Image& b, int component)
{
    const auto [width, height] = a.size(component);
    if (a.size() != b.size())
        return 0;
    double squares = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            squares += std::pow(a.at(component, x, y) - b.at(component, x, y), 2);
    return 10 * std::log10(std::pow(a.peak(), 2) * width * height / squares);
}

} // namespace support

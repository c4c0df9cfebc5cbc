// SPDX-License-Identifier: LGPL-2.1-or-later
#include "workload.h"

#include "gpu_lock.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace bench {
namespace {

// On each side, in and out. An H100's L2 cache holds 50 MB.
constexpr size_t rotated_bytes = 200 << 20;

size_t get_byte_count(AVPixelFormat format, Size size)
{
    return av_image_get_buffer_size(format, size.width, size.height, 1);
}

size_t get_rotation_frame_count(AVPixelFormat format, Size size)
{
    return rotated_bytes / get_byte_count(format, size) + 2;
}

Image noise(AVPixelFormat format, Size size)
{
    Image image(format, size);
    const AVComponentDescriptor& c = image.descriptor().comp[0];
    const uint64_t valid_bits =
        c.depth == 8 ? UINT64_MAX : (uint64_t(image.peak()) << c.shift) * 0x0001000100010001;
    const AVBufferRef& buffer = *image.frame()->buf[0];
    uint64_t state = 1;
    for (size_t i = 0; i + sizeof state <= buffer.size; i += sizeof state) {
        state = state * 6364136223846793005 + 1442695040888963407;
        const uint64_t samples = (state ^ state >> 32) & valid_bits;
        std::memcpy(buffer.data + i, &samples, sizeof samples);
    }
    return image;
}

std::vector<Frame> allocate_frames(const Gpu& gpu, AVPixelFormat format, Size size)
{
    const Buffer pool = gpu.pool(format, size);
    std::vector<Frame> frames(get_rotation_frame_count(format, size));
    for (Frame& frame : frames) {
        frame = adopt_pointer(av_frame_alloc());
        require_success(av_hwframe_get_buffer(pool.get(), frame.get(), 0));
    }
    return frames;
}

} // namespace

Check make_tolerance_check(double levels, const ReferenceImage& expected)
{
    return [=](const Image& image) {
        return difference(image, expected, {levels, 1 + image.size().width / 128 * 2});
    };
}

void report(const std::string& group, const std::string& format, const std::string& label,
            const std::string& who, const Times& times)
{
    std::printf(
        R"({"group": "%s", "format": "%s", "case": "%s", "who": "%s", "gpu": %.2f, "host": %.2f, "wall": %.2f})"
        "\n",
        group.c_str(), format.c_str(), label.c_str(), who.c_str(), times.gpu, times.host, times.wall);
    std::fflush(stdout);
}

Workload::Workload(const Gpu& gpu, std::string group, AVPixelFormat format, Size size, std::string label,
                   std::optional<Packing> packing)
    : Workload(gpu, std::move(group), noise(format, size), std::move(label), packing)
{
}

Workload::Workload(const Gpu& gpu, std::string group, Image source, std::string label,
                   std::optional<Packing> packing)
    : gpu_(gpu), group_(std::move(group)), label_(std::move(label)), source_(std::move(source)),
      frames_(allocate_frames(gpu, source_.format(), source_.size()))
{
    if (packing)
        for (Frame& frame : frames_)
            frame = gpu.upload(source_, adopt_pointer(av_buffer_ref(frame->hw_frames_ctx)), *packing);
    for (const Frame& frame : frames_)
        require_success(av_hwframe_transfer_data(
            frame.get(), (frame == frames_[0] ? source_.frame() : frames_[0]).get(), 0));
}

void Workload::set_matrix(AVColorSpace matrix)
{
    source_.frame()->colorspace = matrix;
    for (const Frame& frame : frames_)
        frame->colorspace = matrix;
}

void Workload::time_graph(const std::string& who, const std::string& description, const Check& check,
                          bool waits)
{
    Graph graph(description, frame());
    // Holding on to the outputs makes the filter's pool rotate too.
    const Frame first = graph.filter(frame());
    std::vector<Frame> held(
        get_rotation_frame_count(graph.output_pool().sw_format, {first->width, first->height}));
    size_t count = 0;
    const auto filter_one = [&] {
        held[count % held.size()] = graph.filter(frames_[count % frames_.size()]);
        count++;
    };
    while (count <= held.size())
        filter_one();
    const Times times = time_frames(gpu_, filter_one, waits);
    finish(who, held[(count - 1) % held.size()], check, times);
}

void Workload::time_operation(const std::string& who, AVPixelFormat format, Size output,
                              const Operation& operation, const Check& check)
{
    const std::vector<Frame> outputs = allocate_frames(gpu_, format, output);
    size_t count = 0;
    const Times times = time_frames(gpu_, [&] {
        operation(*frames_[count % frames_.size()], *outputs[count % outputs.size()]);
        count++;
    });
    finish(who, outputs[0], check, times);
}

void Workload::time_launches(const std::string& who, const std::function<void(const AVFrame& in)>& launch)
{
    size_t count = 0;
    report(group_, source_.descriptor().name, label_, who,
           time_frames(gpu_, [&] { launch(*frames_[count++ % frames_.size()]); }));
}

void Workload::time_animation(const std::string& who, const std::string& description,
                              const std::function<void(AVFrame&, size_t count)>& animate)
{
    Graph graph(description, frame());
    size_t count = 0;
    Frame in, out;
    const Times times = time_frames(
        gpu_,
        [&] {
            in = adopt_pointer(av_frame_clone(frames_[count % frames_.size()].get()));
            animate(*in, count++);
            out = graph.filter(in);
        },
        true);
    finish(who, out,
           make_exact_check(Pad{{out->width, out->height}}.expected(apply_filters(description, in))), times);
}

void Workload::time_copy(Size size, std::optional<AVPixelFormat> format)
{
    const size_t bytes = get_byte_count(format.value_or(source_.format()), size);
    const size_t stride = FFALIGN(bytes, 512);
    const size_t slots = get_rotation_frame_count(format.value_or(source_.format()), size);
    const Buffer from = gpu_.allocate(stride * slots);
    const Buffer to = gpu_.allocate(stride * slots);
    const auto copy = [&](uint8_t* target, const uint8_t* origin, size_t count) {
        require_success(Gpu::api().cuMemcpyDtoDAsync(reinterpret_cast<CUdeviceptr>(target),
                                                     reinterpret_cast<CUdeviceptr>(origin), count,
                                                     gpu_.stream()));
    };

    const auto current = gpu_.enter();
    const AVBufferRef& noise = *frame()->buf[0];
    for (size_t done = 0; done < from->size; done += noise.size)
        copy(from->data + done, noise.data, std::min(noise.size, from->size - done));
    size_t count = 0;
    const Times times = time_frames(gpu_, [&] {
        const size_t offset = count++ % slots * stride;
        copy(to->data + offset, from->data + offset, bytes);
    });
    if (gpu_.read(to->data + bytes - 4096, 4096) != gpu_.read(from->data + bytes - 4096, 4096))
        throw std::runtime_error("the device copy is wrong");
    report(group_, source_.descriptor().name, label_, "device copy", times);
}

void Workload::finish(const std::string& who, const Frame& output, const Check& check,
                      const Times& times) const
{
    const Image image = download(output);
    if (const std::string fault = run_without_gpu_lock([&] { return check(image); }); !fault.empty())
        throw std::runtime_error(who + ", " + source_.descriptor().name + " " + label_ + ": " + fault);
    report(group_, source_.descriptor().name, label_, who, times);
}

} // namespace bench

// SPDX-License-Identifier: LGPL-2.1-or-later
// Frames on the GPU, by default of noise, enough of them that the L2 cache does not help, and the timing of
// work on them.
#pragma once

#include "stopwatch.h"
#include "tests/support/graph.h"
#include "tests/support/reference.h"

namespace bench {

using namespace support;

// Empty if the picture is right.
using Check = std::function<std::string(const Image&)>;
using Operation = std::function<void(const AVFrame& in, const AVFrame& out)>;

Check make_tolerance_check(double levels, const ReferenceImage& expected);

inline Check make_exact_check(const ReferenceImage& expected)
{
    return make_tolerance_check(0, expected);
}

// Prints one line of JSON.
void report(const std::string& group, const std::string& format, const std::string& label,
            const std::string& who, const Times& times);

class Workload {
public:
    Workload(const Gpu& gpu, std::string group, AVPixelFormat format, Size size, std::string label,
             std::optional<Packing> packing = std::nullopt);

    Workload(const Gpu& gpu, std::string group, Image source, std::string label,
             std::optional<Packing> packing = std::nullopt);

    const Gpu& gpu() const { return gpu_; }
    const Image& source() const { return source_; }
    const Frame& frame() const { return frames_[0]; }

    void set_matrix(AVColorSpace matrix);

    // Each ends the program if the picture is wrong.
    void time_graph(const std::string& who, const std::string& description, const Check& check,
                    bool waits = false);
    void time_operation(const std::string& who, AVPixelFormat format, Size output, const Operation& operation,
                        const Check& check);

    // For work whose result the caller checks.
    void time_launches(const std::string& who, const std::function<void(const AVFrame& in)>& launch);

    // `animate` changes each frame's crop fields. The picture is checked against a graph that is new.
    void time_animation(const std::string& who, const std::string& description,
                        const std::function<void(AVFrame&, size_t count)>& animate);

    // Of as many bytes as a frame of this size has, by default in the source's format.
    void time_copy(Size size, std::optional<AVPixelFormat> format = std::nullopt);

private:
    void finish(const std::string& who, const Frame& output, const Check& check, const Times& times) const;

    const Gpu& gpu_;
    std::string group_, label_;
    Image source_;
    std::vector<Frame> frames_;
};

} // namespace bench

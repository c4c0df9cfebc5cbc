// SPDX-License-Identifier: LGPL-2.1-or-later
// What every test has: a device, FFmpeg's messages, and the mock driver's controls if it is the driver.
#pragma once

#include "tests/mock_cuda/controls.h"
#include "tests/support/graph.h"
#include "tests/support/reference.h"

#include <gmock/gmock.h>

#include <cstring>

using namespace support;
using testing::HasSubstr;

constexpr AVPixelFormat nv12 = AV_PIX_FMT_NV12;
constexpr AVPixelFormat p010 = AV_PIX_FMT_P010;
constexpr AVPixelFormat yuv420p = AV_PIX_FMT_YUV420P;

// Null on a real driver.
const mock_cuda::Controls* get_mock_driver();

#define NEEDS_MOCK_DRIVER()                                                                                  \
    if (!get_mock_driver())                                                                                  \
    GTEST_SKIP() << "only the mock driver can do this"

#define NEEDS_GPU()                                                                                          \
    if (get_mock_driver())                                                                                   \
    GTEST_SKIP() << "only a GPU can do this"

// Errors logged since the last call.
std::string take_errors();

// The number in an environment variable, for runs longer than the suite's.
long setting(const char* name, long preset);

std::string metadata(const AVFrame& frame, const char* key);

class OnGpu : public testing::Test {
protected:
    OnGpu() { take_errors(); }

    // One for the process, since a context takes long to make.
    static const Gpu& gpu();

    Image make_test_pattern(AVPixelFormat format, Size size)
    {
        return Image::make_test_pattern(format, size, random);
    }
    static Frame upload(const Image& image)
    {
        return upload_into(gpu().pool(image.format(), image.size()), image);
    }

    // The errors that configuring the graph logs; a failure of the test if it succeeds.
    static std::string get_rejection_message(const std::string& description, const Frame& like);

    Random random{static_cast<uint64_t>(setting("CUDAVF_SEED", 1))};
};

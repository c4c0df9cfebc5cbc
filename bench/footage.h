// SPDX-License-Identifier: LGPL-2.1-or-later
// A frame of real video, for kernels whose time depends on the picture.
#pragma once

#include "workload.h"

namespace bench {

// CUDAVF_FOOTAGE names a file with one 1080p NV12 frame. It is mirrored to fill a larger size, so that its
// edges are as dense there.
Image load_footage(const Gpu& gpu, AVPixelFormat format, Size size);

} // namespace bench

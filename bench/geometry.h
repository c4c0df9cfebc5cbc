// SPDX-License-Identifier: LGPL-2.1-or-later
// The groups that rotate, zoom and convert. Those named stock run in a program linked with stock FFmpeg.
#pragma once

#include "workload.h"

namespace bench {

void time_rotation(const Gpu& gpu);
void time_stock_rotation(const Gpu& gpu);
void time_zoom(const Gpu& gpu);
void convert(const Gpu& gpu);
void time_stock_conversion(const Gpu& gpu);

} // namespace bench

// SPDX-License-Identifier: LGPL-2.1-or-later
// Canny, and spatial and temporal information.
#pragma once

#include "workload.h"

namespace bench {

void canny(const Gpu& gpu);
void cropdetect(const Gpu& gpu);
void siti(const Gpu& gpu);

} // namespace bench

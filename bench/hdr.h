// SPDX-License-Identifier: LGPL-2.1-or-later
// Times tone mapping through libavfilter.
#pragma once

#include "workload.h"

namespace bench {

void time_tone_mapping(const Gpu& gpu);

} // namespace bench

// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "workload.h"

namespace bench {

// Every filter beside a device copy, on sizes and formats that no kernel was tuned for.
void time_every_filter(const Gpu& gpu);

} // namespace bench

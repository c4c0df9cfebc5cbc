// SPDX-License-Identifier: LGPL-2.1-or-later
// What `quantum` costs, and what it gains for an urgent kernel that shares the GPU.
#pragma once

#include "workload.h"

namespace bench {

// Prints one line of JSON.
void time_preemption(const Workload& workload, const std::string& label, int quantum);

} // namespace bench

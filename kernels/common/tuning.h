// SPDX-License-Identifier: LGPL-2.1-or-later
// The launch shape that most kernels have. Each family has a tuning.h for the rest. All were measured on an
// H100, and none affects a result.
#pragma once

namespace cudavf::tuning {

constexpr int block_threads = 128;

// Blocks that should fit on a multiprocessor, which caps a kernel's registers just short of spilling.
// A T4 holds 8 at most, and ignores a request for more.
constexpr int resident_blocks = 8;

} // namespace cudavf::tuning

// SPDX-License-Identifier: LGPL-2.1-or-later
// The values of CUpointer_attribute that the mocks use. nv-codec-headers has none.
#pragma once

namespace mock_cuda {

constexpr int pointer_context = 1;
constexpr int pointer_memory_type = 2;
constexpr int pointer_buffer_id = 7; // never the same for two allocations

} // namespace mock_cuda

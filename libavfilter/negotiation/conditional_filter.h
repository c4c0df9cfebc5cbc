// SPDX-License-Identifier: LGPL-2.1-or-later
// The ffmpeg CLI appends filters to a graph before it is known which links carry CUDA frames. So it appends a
// null filter with the name "CONDITION FILTER=OPTIONS", and negotiation inserts FILTER if the condition
// holds.
#pragma once

#include <string_view>

namespace cudavf {

constexpr std::string_view if_cuda_frames = "if_cuda ", if_software_frames = "if_software ";

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Negotiation does not know the sw_format or the device of CUDA frames, which links get only when they are
// configured. These functions predict them from the filters upstream.
#pragma once

#include "base/unique_ptr.h"

namespace cudavf {

// The sw_format of a CUDA link, or the format of a software link. AV_PIX_FMT_NONE if it is unknown.
Result<AVPixelFormat> predict_sample_format(const AVFilterLink& link);

// Leaves the output of a download only the accepted format that loses least of its input.
Status pick_download_format(const AVFilterContext& download, const AVFilterFormats& accepted);

// The CUDA device of a source's frames, or else of any filter. Null if the graph has none.
Result<UniquePtr<AVBufferRef>> find_cuda_device(const AVFilterGraph& graph);

} // namespace cudavf

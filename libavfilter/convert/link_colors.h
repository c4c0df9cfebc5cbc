// SPDX-License-Identifier: LGPL-2.1-or-later
// Changes the matrix and range of links after negotiation, which knows neither frame sizes nor CUDA frames'
// formats.
#pragma once

#include "base/errors.h"
#include "base/image_desc.h"

namespace cudavf {

// Whether a filter downstream requires the matrix that was negotiated for the link.
Result<bool> is_matrix_constrained(const AVFilterLink& link);

// Sets the properties of the link, and of the links downstream that inherited them. Software YUV links get
// `yuv_matrix`.
Status propagate_colors(AVFilterLink& link, const ColorRepr& colors, AVColorSpace yuv_matrix);

} // namespace cudavf

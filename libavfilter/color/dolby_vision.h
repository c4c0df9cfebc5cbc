// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads Dolby Vision metadata into the parameters of a table.
#pragma once

#include "base/errors.h"
#include "kernels/color/lut_params.h"
#include "matrix.h"

struct AVDOVIMetadata;

namespace cudavf {

// Returns the matrix from the linear result to cone responses without crosstalk.
Result<Matrix3x4> set_reshaping_params(void* log, const AVDOVIMetadata& metadata, LutParams& params);

} // namespace cudavf

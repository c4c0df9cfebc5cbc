// SPDX-License-Identifier: LGPL-2.1-or-later
// Chooses a gradient kernel and its launch parameters.
#pragma once

#include "gradient_options.h"

namespace cudavf {

struct GradientKey {
    Storage storage;
    Features features;

    bool operator==(const GradientKey&) const = default;
};

// The variant with the fewest features that supports the options.
GradientKey choose_variant(const GradientOptions& options, const ImageFormat& format);

GradientParams plan_gradient(const GradientOptions& options, const ImageDesc& src,
                             const EdgeOutputParams& output);

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Measures the spatial and temporal information of consecutive images.
#pragma once

#include "cuda/kernel_cache.h"
#include "cuda/readback.h"
#include "cuda/scratch_image.h"
#include "kernels/siti/siti_params.h"
#include "luma_scale.h"

namespace cudavf {

struct SitiValues {
    double spatial;
    std::optional<double> temporal; // none for the first image of a size and depth
};

class SitiCalculator {
public:
    SitiCalculator(KernelCache& kernels, ReadbackQueue& queue);

    Status submit_image(ImageView image, const LumaScale& scale);

    // Of the queue's front frame.
    SitiValues get_values() const;

private:
    // An image's luma is copied, so that its frame can go back to the decoder.
    struct LumaHistory {
        explicit LumaHistory(const Device& device) : memory(device), values(device) {}

        ScratchImage memory;
        ImageView luma;
        DeviceBuffer values;
        std::optional<LumaScale> scale;
    };

    struct Submission {
        Size size;
        double fixed_one, unit;
        bool has_previous;
    };

    Status upload_lookup_table(const LumaScale& scale, LumaHistory& history);

    KernelCache& kernels_;
    const Device& device_;
    LumaHistory history_[2];
    int current_index_ = 0; // which of them takes the next image
    Readback<SitiSums> sums_;
    PendingValues<Submission> submissions_;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Measures each row and each column of an image.
#pragma once

#include "base/image_view.h"
#include "cuda/kernel_cache.h"
#include "cuda/readback.h"
#include "kernels/cropdetect/line_stats_params.h"

namespace cudavf {

// Left and top are where columns and rows start.
enum Side : int { left_side, top_side, right_side, bottom_side };
constexpr Side all_sides[] = {left_side, top_side, right_side, bottom_side};

constexpr Side get_opposite(Side side)
{
    return static_cast<Side>(side ^ 2);
}

// By Side, in pixels.
using Margins = std::array<int, 4>;

// The lines of an image, from one side inward. An RGB pixel counts as the mean of its components.
class LineProfile {
public:
    LineProfile(std::span<const LineSums> sums, Side side, int length, const PixelFormatInfo& pixel_format)
        : sums_(sums), is_reversed_(side >= right_side), length_(length),
          channels_(pixel_format.is_rgb() ? 3 : 1), level_(channels_ << (pixel_format.encoding.depth - 8))
    {
    }

    int get_line_count() const { return static_cast<int>(sums_.size()); }
    int get_line_length() const { return length_; }
    double get_stored_mean(int line) const { return get_sum(line) / (length_ * channels_); }

    // On the 8-bit scale.
    double get_mean(int line) const { return get_sum(line) / length_ / level_; }
    double get_maximum(int line) const { return get_sums(line).maximum / level_; }

    // What the kernel adds up for a pixel of that level.
    uint32_t to_stored_threshold(double level) const { return static_cast<uint32_t>(level * level_); }

private:
    const LineSums& get_sums(int line) const
    {
        return sums_[is_reversed_ ? get_line_count() - 1 - line : line];
    }
    double get_sum(int line) const { return static_cast<double>(get_sums(line).sum); }

    std::span<const LineSums> sums_;
    bool is_reversed_;
    int length_, channels_;
    double level_;
};

// Asks how many pixels of a line are brighter than a level.
struct ThresholdQuery {
    int line;
    double level;
};

struct SideQuery {
    std::optional<ThresholdQuery> threshold;
    int color_line_count; // the outermost lines whose color is sampled
};

struct SideResult {
    int brighter_count;
    double saturation; // the distance of the mean color from gray, in 8-bit chroma code values
};

class RowColumnStats {
public:
    RowColumnStats(KernelCache& kernels, ReadbackQueue& queue)
        : kernels_(kernels), submissions_(queue), sums_(kernels, queue), query_queue_(kernels.get_device()),
          counts_(kernels, query_queue_)
    {
    }

    // The queue must hold the frame of the image.
    Status submit_image(const ImageView& image, bool holds_rgb);

    // The rest are of the queue's front frame.
    const ImageView& get_image() const { return submissions_.get_front().image; }
    Size get_image_size() const { return get_image().size; }
    LineProfile get_profile(Side side) const;

    // By Side. It synchronizes once, if any query has a threshold.
    Result<std::array<SideResult, 4>> query_sides(const std::array<SideQuery, 4>& queries);

private:
    struct Submission {
        ImageView image;
        bool holds_rgb;
    };

    Status launch_reduction(const ImageView& image, const Rect& rect, ReductionInput input,
                            uint32_t threshold, LineSums* columns, LineSums* rows);

    Status sample_colors(const std::array<SideQuery, 4>& queries, LineSums* sums);
    double get_saturation(std::span<const LineSums> component_sums) const;

    KernelCache& kernels_;
    PendingValues<Submission> submissions_;
    Readback<LineSums> sums_;   // columns, then rows
    ReadbackQueue query_queue_; // its one slot is both its back and its front
    Readback<LineSums> counts_; // by Side, then the color areas, then the lines that cross the queried ones
};

} // namespace cudavf

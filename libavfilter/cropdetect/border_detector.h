// SPDX-License-Identifier: LGPL-2.1-or-later
// Tracks the black borders of a video. The crop rectangle expands at any sign of content, and shrinks only
// after several frames agree on a border.
#pragma once

#include "border_classifier.h"

namespace cudavf {

class BorderDetector {
public:
    // With the front frame of the readback queue. A new size resets the detector.
    Status update_state(RowColumnStats& line_stats);

    Margins get_margins() const;

private:
    // One side of the crop rectangle. `thickness` is that of the frame's classified border, or 0.
    class SideTracker {
    public:
        int get_margin() const { return margin_; }
        bool could_shrink(const BorderCandidate& candidate) const;
        bool has_brightened(const BorderCandidate& candidate) const;
        bool sees_edge(const BorderCandidate& candidate, int thickness) const;
        int count_empty_lines(const LineProfile& profile, const BorderCandidate& candidate, int thickness);
        void expand_to(int margin);
        void detect_captions(const BorderCandidate& candidate, const SideTracker& opposite);
        void update_hysteresis(const BorderCandidate& candidate, int thickness, bool is_first_content);

    private:
        enum class LastChange { none, shrunk, expanded };

        // Consecutive frames that show a thicker border than margin_.
        struct PendingShrink {
            int min_thickness;
            int frame_count;
        };

        int get_required_frame_count(int thickness) const;

        int margin_ = 0;
        BorderStats margin_stats_{};
        LastChange last_change_ = LastChange::none;
        std::optional<PendingShrink> pending_;

        // These slow down later shrinks.
        int first_content_line_ = INT_MAX; // in any frame so far
        int reverted_shrink_count_ = 0;
        bool has_had_captions_ = false;
    };

    void expand_to_content(const RowColumnStats& line_stats, const BorderCandidates& candidates,
                           const Margins& borders);

    Size size_{};
    bool has_seen_content_ = false;
    std::array<SideTracker, 4> sides_{};
};

// The rectangle inside the margins, expanded to multiples of `alignment` or to the edge of the image.
Rect get_inner_rect(Size size, const Margins& margins, Size alignment);

} // namespace cudavf

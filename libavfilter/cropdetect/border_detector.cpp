// SPDX-License-Identifier: LGPL-2.1-or-later
#include "border_detector.h"

#include <algorithm>

namespace cudavf {
namespace {

// The frames that must agree before the rectangle shrinks: over lines that never had content, over other
// lines, and over lines that have had captions. The last two double each time that a shrink is reverted.
constexpr int frames_without_content = 5, frames_after_content = 20, frames_after_captions = 500,
              max_doublings = 8;

} // namespace

bool BorderDetector::SideTracker::could_shrink(const BorderCandidate& candidate) const
{
    return candidate.thickness > margin_ + (margin_ ? edge_tolerance : 0);
}

bool BorderDetector::SideTracker::has_brightened(const BorderCandidate& candidate) const
{
    return margin_ && candidate.stats.level > margin_stats_.level + margin_stats_.drift;
}

bool BorderDetector::SideTracker::sees_edge(const BorderCandidate& candidate, int thickness) const
{
    return candidate.step && std::abs(candidate.thickness - margin_) <= edge_tolerance &&
           (thickness || !has_brightened(candidate));
}

int BorderDetector::SideTracker::count_empty_lines(const LineProfile& profile,
                                                   const BorderCandidate& candidate, int thickness)
{
    // While the edge is visible, the border may change its level, as it does in a fade.
    if (sees_edge(candidate, thickness)) {
        const BorderStats& seen = candidate.stats;
        margin_stats_ = {seen.level, std::max(seen.drift, margin_stats_.drift),
                         std::max(seen.noise, margin_stats_.noise)};
        return margin_;
    }
    BorderStats known = margin_stats_;
    known.level = std::min(known.level, profile.get_mean(0));
    const int empty_lines = skip_ringing(count_flat_lines_before(margin_, profile, known), profile, known);
    return empty_lines + edge_tolerance < margin_ ? empty_lines : margin_;
}

void BorderDetector::SideTracker::expand_to(int margin)
{
    if (margin >= margin_)
        return;
    reverted_shrink_count_ += std::exchange(last_change_, LastChange::expanded) == LastChange::shrunk;
    first_content_line_ = std::min(first_content_line_, margin);
    pending_.reset();
    margin_ = margin;
}

// A film that changes its aspect ratio does so on both sides at once.
void BorderDetector::SideTracker::detect_captions(const BorderCandidate& candidate,
                                                  const SideTracker& opposite)
{
    has_had_captions_ |= candidate.thickness + edge_tolerance < opposite.margin_;
}

int BorderDetector::SideTracker::get_required_frame_count(int thickness) const
{
    if (first_content_line_ + edge_tolerance >= thickness)
        return frames_without_content;
    const int doublings = std::clamp(reverted_shrink_count_ - 1, 0, max_doublings);
    return (has_had_captions_ ? frames_after_captions : frames_after_content) << doublings;
}

void BorderDetector::SideTracker::update_hysteresis(const BorderCandidate& candidate, int thickness,
                                                    bool is_first_content)
{
    first_content_line_ = std::min(first_content_line_, candidate.thickness);
    if (!thickness || !could_shrink(candidate)) {
        if (pending_ &&
            candidate.thickness + edge_tolerance < pending_->min_thickness) // a darker frame is no evidence
            pending_.reset();
        return;
    }
    if (pending_ && std::abs(thickness - pending_->min_thickness) <= edge_tolerance)
        pending_ = {std::min(pending_->min_thickness, thickness), pending_->frame_count + 1};
    else
        pending_ = {thickness, 1};
    if (is_first_content || pending_->frame_count >= get_required_frame_count(thickness)) {
        margin_ = pending_->min_thickness;
        margin_stats_ = candidate.stats;
        pending_.reset();
        last_change_ = LastChange::shrunk;
    }
}

void BorderDetector::expand_to_content(const RowColumnStats& line_stats, const BorderCandidates& candidates,
                                       const Margins& borders)
{
    const Margins before = get_margins();
    Margins empty_lines;
    for (const Side side : all_sides)
        empty_lines[side] =
            sides_[side].count_empty_lines(line_stats.get_profile(side), candidates[side], borders[side]);
    for (const Side side : all_sides) {
        // An image grows on both sides, even if it is black on one.
        const Side other = get_opposite(side);
        const bool follows =
            empty_lines[other] < before[other] && !sides_[side].sees_edge(candidates[side], borders[side]);
        sides_[side].expand_to(follows ? std::min(empty_lines[side], empty_lines[other]) : empty_lines[side]);
    }
}

Status BorderDetector::update_state(RowColumnStats& line_stats)
{
    if (line_stats.get_image_size() != size_)
        *this = {};
    size_ = line_stats.get_image_size();

    BorderCandidates candidates;
    for (const Side side : all_sides)
        candidates[side] = BorderCandidate::from_profile(line_stats.get_profile(side));

    // A frame that only confirms the rectangle needs no further measurement.
    const auto needs_classification = [&](Side side) {
        return sides_[side].could_shrink(candidates[side]) || sides_[side].has_brightened(candidates[side]);
    };
    Margins borders{};
    if (std::ranges::any_of(all_sides, needs_classification))
        borders = TRY_VALUE(classify_borders(line_stats, candidates));
    expand_to_content(line_stats, candidates, borders);
    for (const Side side : all_sides)
        sides_[side].detect_captions(candidates[side], sides_[get_opposite(side)]);
    for (const Side side : all_sides)
        sides_[side].update_hysteresis(candidates[side], borders[side], !has_seen_content_);
    has_seen_content_ |=
        candidates[top_side].thickness < size_.height || candidates[left_side].thickness < size_.width;

    // Borders that were found in different scenes could overlap.
    for (const Side side : {left_side, top_side})
        if (sides_[side].get_margin() + sides_[get_opposite(side)].get_margin() >=
            line_stats.get_profile(side).get_line_count())
            sides_[side] = sides_[get_opposite(side)] = {};
    return {};
}

Margins BorderDetector::get_margins() const
{
    Margins margins;
    std::ranges::transform(sides_, margins.begin(), &SideTracker::get_margin);
    return margins;
}

Rect get_inner_rect(Size size, const Margins& margins, Size alignment)
{
    const int x = margins[left_side] / alignment.width * alignment.width;
    const int y = margins[top_side] / alignment.height * alignment.height;
    return {x, y, std::min(FFALIGN(size.width - margins[right_side], alignment.width), size.width) - x,
            std::min(FFALIGN(size.height - margins[bottom_side], alignment.height), size.height) - y};
}

} // namespace cudavf

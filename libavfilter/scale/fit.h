// SPDX-License-Identifier: LGPL-2.1-or-later
// How pad_cuda scales its input. The ffmpeg CLI uses this too.
#pragma once

namespace cudavf {

enum class Fit : int { none, contain, cover, shrink, stretch };

// These respect the input's sample aspect ratio, and produce square pixels.
constexpr bool keeps_aspect_ratio(Fit fit)
{
    return fit != Fit::none && fit != Fit::stretch;
}

} // namespace cudavf

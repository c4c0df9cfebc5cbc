// SPDX-License-Identifier: LGPL-2.1-or-later
// Queries and edits the lists that links negotiate with.
#pragma once

#include "base/compat.h"

#include <algorithm>
#include <span>

namespace cudavf {

inline std::span<int> get_values(const AVFilterFormats& list)
{
    return {list.formats, list.nb_formats};
}

inline bool has_value(const AVFilterFormats& list, int value)
{
    return std::ranges::count(get_values(list), value) > 0;
}

inline bool is_cuda_only(const AVFilterFormats& list)
{
    return list.nb_formats == 1 && list.formats[0] == AV_PIX_FMT_CUDA;
}

inline void keep_only_value(AVFilterFormats& list, int value)
{
    list.formats[0] = value;
    list.nb_formats = 1;
}

inline void remove_value(AVFilterFormats& list, int value)
{
    list.nb_formats -= std::ranges::remove(get_values(list), value).size();
}

inline bool is_software_format(int format)
{
    return !(av_pix_fmt_desc_get(static_cast<AVPixelFormat>(format))->flags & AV_PIX_FMT_FLAG_HWACCEL);
}

// The format that loses least of `src`, as libavfilter picks it.
inline AVPixelFormat find_best_format(const AVFilterFormats& list, AVPixelFormat src)
{
    if (has_value(list, src))
        return src;
    const bool has_alpha = av_pix_fmt_desc_get(src)->flags & AV_PIX_FMT_FLAG_ALPHA;
    AVPixelFormat best = AV_PIX_FMT_NONE;
    for (const int format : get_values(list))
        best = av_find_best_pix_fmt_of_2(best, static_cast<AVPixelFormat>(format), src, has_alpha, nullptr);
    return best;
}

} // namespace cudavf

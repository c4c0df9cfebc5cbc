// SPDX-License-Identifier: LGPL-2.1-or-later
// Tells the ffmpeg CLI which graphs need to see a change of sample aspect ratio.
#include "base/graph_walk.h"
#include "ffmpeg_hooks.h"
#include "scale/fit.h"

using namespace cudavf;

namespace {

bool fits_by_aspect(const AVFilterContext& filter)
{
    return get_filter_name(filter) == "pad_cuda" &&
           keeps_aspect_ratio(static_cast<Fit>(get_integer_option(filter, "fit")));
}

// It would change its size in the middle of the stream, which the filters after it do not expect.
bool resizes_by_aspect(const AVFilterContext& filter)
{
    return get_filter_name(filter) == "scale" &&
           (get_integer_option(filter, "reset_sar") || get_integer_option(filter, "eval"));
}

} // namespace

int cuda_wants_aspect_changes(const AVFilterContext* first)
{
    bool fits = false;
    bool resizes = false;
    const int result = visit_downstream(*first, [&](const AVFilterContext& filter) {
        fits |= fits_by_aspect(filter);
        resizes |= resizes_by_aspect(filter);
        return !fits_by_aspect(filter);
    });
    return result < 0 ? result : fits && !resizes;
}

// SPDX-License-Identifier: LGPL-2.1-or-later
// FFmpeg's filters that accept every format, but then offset or dereference a frame's pointers.
#include "avfilter_hooks.h"
#include "base/graph_walk.h"
#include "negotiation/format_list.h"

using namespace cudavf;

namespace {

bool reads_software_frames(const AVFilterContext& filter)
{
    constexpr std::string_view names[] = {"vflip", "field", "separatefields", "pixdesctest"};
    return std::ranges::count(names, get_filter_name(filter)) > 0 ||
           (get_filter_name(filter) == "showinfo" && get_integer_option(filter, "checksum"));
}

} // namespace

void ff_cuda_exclude_unsupported_filters(AVFilterLink* link)
{
    if (link->incfg.formats && reads_software_frames(*link->src))
        remove_value(*link->incfg.formats, AV_PIX_FMT_CUDA);
    if (link->outcfg.formats && reads_software_frames(*link->dst))
        remove_value(*link->outcfg.formats, AV_PIX_FMT_CUDA);
}

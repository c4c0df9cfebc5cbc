// SPDX-License-Identifier: LGPL-2.1-or-later
// convert_cuda: converts the pixel format, matrix, range, transfer function and primaries.
#include "convert/convert_filter.h"
#include "filter/adapter.h"

namespace cudavf {
namespace {

struct ConvertCudaFilter : ConvertFilter {
    using ConvertFilter::ConvertFilter;
    static constexpr const char* name = "convert_cuda";
    static constexpr auto option_table =
        option::make_table(make_conversion_options(offsetof(Options, conversion)),
                           make_color_space_options(offsetof(Options, conversion)));
};

} // namespace
} // namespace cudavf

extern "C" constinit const cudavf::FilterDefinition ff_vf_convert_cuda =
    cudavf::FilterAdapter<cudavf::ConvertCudaFilter>::make_definition(
        "Convert the pixel format and the colors using CUDA.");

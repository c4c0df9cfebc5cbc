// SPDX-License-Identifier: LGPL-2.1-or-later
// hstack_cuda, vstack_cuda and xstack_cuda: put their inputs side by side.
#include "filter/adapter.h"
#include "stack/stack_filter.h"

namespace cudavf {
namespace {

using namespace option;
using O = StackOptions;

constexpr AVOption inputs = make_int_option("inputs", "the number of inputs", offsetof(O, input_count), 2, 2,
                                            max_stack_inputs, FLAGS);
constexpr AVOption shortest =
    make_bool_option("shortest", "end with the shortest input", offsetof(O, shortest), false, FLAGS);
constexpr AVOption fill = make_string_option("fill", "the color where there is no input; none is black",
                                             offsetof(O, fill), "none", FLAGS);

constexpr std::array horizontal_options{
    inputs, shortest,
    make_int_option("height", "the height of all tiles; 0 is that of the first input",
                    offsetof(O, tile_size.height), 0, 0, UINT16_MAX, FLAGS),
    fill};
constexpr std::array vertical_options{inputs, shortest,
                                      make_int_option("width",
                                                      "the width of all tiles; 0 is that of the first input",
                                                      offsetof(O, tile_size.width), 0, 0, UINT16_MAX, FLAGS),
                                      fill};
constexpr std::array grid_options{
    inputs,
    make_string_option("layout", "the position of each input, such as 0_0|w0_0", offsetof(O, layout), nullptr,
                       FLAGS),
    make_size_option("grid", "COLUMNSxROWS", offsetof(O, grid), FLAGS),
    shortest,
    fill,
    make_size_option("grid_tile_size", "the size of all tiles", offsetof(O, tile_size), FLAGS),
};

template <StackKind kind, const auto& own_options>
struct Stack : StackFilter {
    static constexpr const char* name =
        std::array{"hstack_cuda", "vstack_cuda", "xstack_cuda"}[std::to_underlying(kind)];
    static constexpr auto option_table =
        make_table(own_options, make_fit_options(offsetof(O, fit), Fit::contain),
                   make_interpolation_options(offsetof(O, interpolation)));

    Stack(FilterContext& context, const Options& options) : StackFilter(context, options, kind) {}

    static Result<int> get_input_count(void* log, const Options& options)
    {
        return count_stack_inputs(log, kind, options);
    }
};

} // namespace

extern "C" constinit const FilterDefinition ff_vf_hstack_cuda =
    FilterAdapter<Stack<StackKind::horizontal, horizontal_options>>::make_definition(
        "Stack video inputs horizontally using CUDA.");
extern "C" constinit const FilterDefinition ff_vf_vstack_cuda =
    FilterAdapter<Stack<StackKind::vertical, vertical_options>>::make_definition(
        "Stack video inputs vertically using CUDA.");
extern "C" constinit const FilterDefinition ff_vf_xstack_cuda =
    FilterAdapter<Stack<StackKind::grid, grid_options>>::make_definition(
        "Stack video inputs in a grid or a layout using CUDA.");

} // namespace cudavf

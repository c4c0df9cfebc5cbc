// SPDX-License-Identifier: LGPL-2.1-or-later
// Where hstack_cuda, vstack_cuda and xstack_cuda put their inputs. These are pure functions.
#pragma once

#include "base/dynamic_array.h"
#include "base/fill_color.h"
#include "scale/scale_options.h"

namespace cudavf {

enum class StackKind { horizontal, vertical, grid };

constexpr int max_stack_inputs = 256;

struct StackOptions {
    const AVClass* av_class;
    int input_count;
    int shortest;
    char* layout;
    Size grid;      // columns and rows
    Size tile_size; // hstack has only the height, and vstack the width; 0 where it is not given
    char* fill;
    Fit fit;
    Interpolation interpolation;
};

struct StackInput {
    Size size;
    AVRational sar; // relative to that of the output
};

struct StackLayout {
    Size size;
    DynamicArray<Rect> tiles;
};

Result<int> count_stack_inputs(void* log, StackKind kind, const StackOptions& options);

// Wherever the CPU filter accepts the sizes and no tile size is given, each tile has the size of its input.
Result<StackLayout> lay_out_stack(void* log, StackKind kind, const StackOptions& options,
                                  std::span<const StackInput> inputs, Size alignment);

} // namespace cudavf

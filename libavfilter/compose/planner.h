// SPDX-License-Identifier: LGPL-2.1-or-later
// Lowers a composition to the fewest passes. It is a pure function, and needs no device.
#pragma once

#include "base/dynamic_array.h"
#include "blend/blend_pass.h"
#include "composition.h"
#include "convert/convert_pass.h"
#include "convert/unpack_pass.h"
#include "pad/pad_pass.h"
#include "scale/scale_pass.h"
#include "transpose/transpose_pass.h"

#include <optional>
#include <variant>

namespace cudavf {

// Names an image before it has an address. The image is flipped before the field is selected.
struct ImageRef {
    enum class Storage { input, scratch, output };

    Storage storage;
    size_t location; // the index of the input, or the offset into scratch memory
    ImageShape frame_shape;
    bool is_aligned = true;
    bool is_flipped = false;
    std::optional<int> parity{};

    ImageShape get_shape() const { return parity ? frame_shape.get_field(*parity) : frame_shape; }
};

struct Pass {
    ImageRef src, dst;
    std::variant<UnpackPass, TransposePass, FlipPass, PadPass, ScalePass, ConvertPass, BlendPass, TintPass,
                 GlyphPass>
        operation;
    std::optional<ImageRef> backdrop{};

    const char* get_name() const;
    int get_launch_count() const;
};

// A table in scratch memory for the colors of one layer. Its contents depend on each frame's HDR metadata,
// and the plan does not.
struct LutSlot {
    size_t layer_index;
    size_t scratch_offset;
};

struct RenderPlan {
    DynamicArray<Pass> passes;
    DynamicArray<LutSlot> luts;
    size_t scratch_bytes = 0;
};

Result<RenderPlan> plan_composition(void* log, const Composition& composition);

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts the frames of an overlay to the format in which they are blended, each only once.
#pragma once

#include "compose/compositor.h"
#include "cuda/scratch_image.h"
#include "filter/input_link.h"

namespace cudavf {

class LayerCache {
public:
    struct Image {
        ImageDesc desc;
        ImageView view;
    };

    explicit LayerCache(KernelCache& kernels) : straightened_(kernels), converted_(kernels) {}

    // The image is valid until the next call, and while `frame` lives.
    Result<Image> prepare_layer(const InputLink& input, const AVFrame& frame, bool is_premultiplied,
                                const ImageDesc& backdrop);

private:
    struct Stage {
        explicit Stage(KernelCache& kernels) : compositor(kernels), memory(kernels.get_device()) {}
        Result<Image> render_image(const Image& src, const ImageFormat& format, bool is_interlaced,
                                   std::optional<float> opacity);

        Compositor compositor;
        ScratchImage memory;
    };

    // Frame sync frees a frame only once it has a later one.
    struct Key {
        const uint8_t* data;
        int64_t pts;
        ImageFormat format;

        bool operator==(const Key&) const = default;
    };

    Stage straightened_, converted_;
    std::optional<Key> key_;
    Image image_{};
};

} // namespace cudavf

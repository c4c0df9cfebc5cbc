// SPDX-License-Identifier: LGPL-2.1-or-later
#include "compositor.h"

#include "color/color_lut.h"

namespace cudavf {
namespace {

// Enough for most filter banks up to 4K, so that a zoom does not keep reallocating.
constexpr size_t min_scratch_bytes = 2 << 20;

Layer remove_hdr_metadata(Layer layer)
{
    layer.src.format.space.hdr = {};
    return layer;
}

RenderTarget remove_hdr_metadata(RenderTarget target)
{
    target.desc.format.space.hdr = {};
    return target;
}

void log_plan(void* log, const RenderPlan& plan)
{
    for (const Pass& pass : plan.passes) {
        const Size src = pass.src.get_shape().size, dst = pass.dst.get_shape().size;
        av_log(log, AV_LOG_VERBOSE, "pass:%s w:%d h:%d -> w:%d h:%d launches:%d\n", pass.get_name(),
               src.width, src.height, dst.width, dst.height, pass.get_launch_count());
    }
}

} // namespace

Status Compositor::update_plan(const Composition& composition)
{
    const RenderTarget target = remove_hdr_metadata(composition.target);
    if (planned_target_ == target &&
        std::ranges::equal(planned_layers_, composition.layers, {}, {},
                           [](const Layer& layer) { return remove_hdr_metadata(layer); }))
        return {};
    planned_target_.reset();
    planned_layers_.clear();
    luts_.clear();
    lut_peaks_.clear();
    void* const log = kernels_.get_device().get_log_context();
    plan_ = TRY_VALUE(plan_composition(log, composition));
    log_plan(log, plan_);

    if (plan_.scratch_bytes > 0)
        TRY(scratch_.reserve_bytes(std::max(plan_.scratch_bytes, min_scratch_bytes)));
    for (const Pass& pass : plan_.passes)
        if (const auto* scale = std::get_if<ScalePass>(&pass.operation))
            TRY(scale->compute_coeffs({kernels_, {}, {}, scratch_.get_pointer<uint8_t>()}));
    for (const Layer& layer : composition.layers)
        TRY(planned_layers_.push_back(remove_hdr_metadata(layer)));
    for (size_t i = 0; i < plan_.luts.size(); i++) {
        TRY(luts_.push_back({}));
        TRY(lut_peaks_.push_back(-1));
    }
    planned_target_ = target;
    return {};
}

Status Compositor::update_luts(const Composition& composition)
{
    for (size_t i = 0; i < plan_.luts.size(); i++) {
        const Layer& layer = composition.layers[plan_.luts[i].layer_index];
        const HdrMetadata& hdr = layer.src.format.space.hdr;
        if (hdr.peak == lut_peaks_[i] && layer.src.format.repr.matrix != AVCOL_SPC_IPT_C2)
            continue;
        LutParams params = TRY_VALUE(plan_lut(kernels_.get_device().get_log_context(), layer.src.format,
                                              composition.target.desc.format, layer.tone_map));
        params.table = scratch_.get_pointer<uint8_t>() + plan_.luts[i].scratch_offset;
        if (params != luts_[i])
            TRY(launch_lut_kernel(kernels_, params));
        luts_[i] = params;
        lut_peaks_[i] = hdr.peak;
    }
    return {};
}

ImageView Compositor::resolve_image(const ImageRef& image, std::span<const ImageView> inputs,
                                    const ImageView& dst) const
{
    ImageView view = dst;
    if (image.storage == ImageRef::Storage::input)
        view = inputs[image.location];
    if (image.storage == ImageRef::Storage::scratch)
        view = ImageView::from_scratch(image.frame_shape.pixel_format, image.frame_shape.size,
                                       scratch_.get_pointer<uint8_t>() + image.location);
    if (image.is_flipped)
        view = view.flip_vertically();
    return image.parity ? view.get_field(*image.parity) : view;
}

Status Compositor::render_composition(const Composition& composition, std::span<const ImageView> inputs,
                                      const ImageView& dst)
{
    TRY(update_plan(composition));
    TRY(update_luts(composition));
    ResampleParams batch{};
    for (const Pass& pass : plan_.passes) {
        const PassContext context{kernels_,
                                  resolve_image(pass.src, inputs, dst),
                                  resolve_image(pass.dst, inputs, dst),
                                  scratch_.get_pointer<uint8_t>(),
                                  luts_,
                                  pass.backdrop ? resolve_image(*pass.backdrop, inputs, dst) : ImageView{},
                                  &batch};
        TRY(std::visit([&](const auto& operation) { return operation.launch_kernels(context); },
                       pass.operation));
    }
    return {};
}

} // namespace cudavf

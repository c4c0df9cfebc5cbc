// SPDX-License-Identifier: LGPL-2.1-or-later
#include "planner.h"

#include "base/image_view.h"
#include "base/scratch_allocator.h"

namespace cudavf {
namespace {

// Where and how one image or field is drawn.
struct Placement {
    Rect dst_rect;
    ScaleParams scale_params;
    Background background;

    Placement get_field(int parity) const
    {
        Placement field = *this;
        field.dst_rect = get_field_rect(dst_rect, parity);
        field.background.blur_rect = get_field_rect(background.blur_rect, parity);
        field.background.sigma_y /= 2;
        return field;
    }
};

ImageShape get_shape(const ImageDesc& desc)
{
    return {desc.format.pixel_format, desc.size, ChromaLocation::from_enum(desc.format.chroma_location)};
}

ImageRef flip_if(bool flips, ImageRef image)
{
    image.is_flipped ^= flips;
    return image;
}

ImageRef select_field(ImageRef image, int parity)
{
    image.parity = parity;
    return image;
}

// The border repeats pixels of the image.
bool extends_image(BorderMode mode)
{
    return mode != BorderMode::none && mode != BorderMode::color && mode != BorderMode::blur;
}

// Each field has at least one row of chroma.
bool has_two_fields(int height, const PixelFormatInfo& pixel_format)
{
    return height >= 2 * pixel_format.get_chroma_alignment().height;
}

enum class TileCoverage { exact, with_gaps, overlapping };

// Tiles that start between chroma samples may share them.
TileCoverage analyze_tiles(std::span<const Layer> layers, const ImageShape& dst)
{
    const Size alignment = dst.pixel_format.get_chroma_alignment();
    int64_t area = 0;
    for (size_t i = 0; i < layers.size(); i++) {
        const Rect& rect = layers[i].dst_rect;
        const auto overlaps = [&](const Layer& other) { return do_rects_overlap(rect, other.dst_rect); };
        if (rect.x % alignment.width || rect.y % alignment.height ||
            std::ranges::any_of(layers.first(i), overlaps))
            return TileCoverage::overlapping;
        area += int64_t{rect.width} * rect.height;
    }
    return area == int64_t{dst.size.width} * dst.size.height ? TileCoverage::exact : TileCoverage::with_gaps;
}

class Planner {
public:
    Planner(void* log, const Composition& composition, RenderPlan& plan)
        : log_(log), target_(composition.target), layers_(composition.layers), plan_(plan),
          format_(target_.desc.format)
    {
    }

    Status add_composition()
    {
        const ImageRef output{ImageRef::Storage::output, 0, get_shape(target_.desc)};
        const bool is_plain =
            layers_.size() == 1 && !layers_[0].opacity && !target_.tint && !target_.glyphs.tile_count;
        if (is_plain)
            return add_layer(layers_[0], 0, output, target_.background);
        if (!format_.pixel_format.needs_unpacking())
            return add_drawing(output);

        format_.pixel_format = PixelFormatInfo(get_unpacked_format(format_.pixel_format.format));
        const ImageRef unpacked = allocate_image(get_shape({format_, target_.desc.size}));
        TRY(add_drawing(unpacked));
        return add_conversion(unpacked, output, {format_, target_.desc.format}, make_rect(target_.desc.size),
                              {});
    }

private:
    Status add_drawing(const ImageRef& dst)
    {
        const auto opaque_count = static_cast<size_t>(
            std::ranges::find_if(layers_, [](const Layer& layer) { return layer.opacity.has_value(); }) -
            layers_.begin());
        const bool tints_all = target_.tint && !target_.tint->only_background;
        ImageRef backdrop = dst;
        if (opaque_count > 1)
            TRY(add_tiles(opaque_count, dst));
        else if (opaque_count == 1 && (layers_.size() > 1 || tints_all) && is_identity(layers_[0]))
            backdrop = get_input(layers_[0], 0); // the next pass writes all of dst, so it can do the copy
        else if (opaque_count == 1)
            TRY(add_layer(layers_[0], 0, dst, target_.background));

        for (size_t i = opaque_count; i < layers_.size(); i++) {
            const Layer& layer = layers_[i];
            const BlendPass blend{format_, i > 0, layer.dst_rect, layer.opacity.value_or(1),
                                  layer.src.format.repr.is_premultiplied};
            TRY(plan_.passes.push_back({get_input(layer, i), dst, blend, std::exchange(backdrop, dst)}));
        }
        if (target_.tint)
            TRY(plan_.passes.push_back(
                {backdrop, dst, TintPass{*target_.tint, tints_all ? Rect{} : layers_[0].dst_rect}}));
        return target_.glyphs.tile_count ? plan_.passes.push_back({dst, dst, GlyphPass{target_.glyphs}})
                                         : Status{};
    }

    bool is_identity(const Layer& layer) const
    {
        return layer.src.size == target_.desc.size && layer.dst_rect == make_rect(layer.src.size) &&
               layer.orientation == Orientation{} && !get_conversion(layer).changes_samples();
    }

    // Only the scale pass leaves the rest of dst untouched, so it does the last copy of each layer. Those
    // passes come last, so that they can share launches.
    Status add_tiles(size_t count, const ImageRef& dst)
    {
        const ImageShape& shape = dst.frame_shape;
        const TileCoverage coverage = analyze_tiles(layers_.first(count), shape);
        if (coverage != TileCoverage::exact) // with src beside dst, all of dst is border
            TRY(plan_.passes.push_back(
                {dst, dst,
                 PadPass{FFALIGN(shape.size.width, 2), 0, BorderMode::color, target_.background.color}}));

        DynamicArray<ImageRef> images;
        for (size_t i = 0; i < count; i++) {
            Layer layer = layers_[i];
            layer.dst_rect = make_rect(get_size(layer.dst_rect));
            ImageRef image = get_input(layer, i);
            if (layer.orientation != Orientation{} || get_conversion(layer).changes_samples()) {
                image = allocate_image({shape.pixel_format, get_size(layer.dst_rect), shape.chroma_location});
                TRY(add_layer(layer, i, image, {}));
            }
            TRY(images.push_back(image));
        }
        for (size_t i = 0; i < count; i++)
            TRY(add_scale_pass(images[i], dst, {layers_[i].dst_rect, layers_[i].scale_params, {}},
                               coverage != TileCoverage::overlapping && i + 1 < count));
        return {};
    }

    static ImageRef get_input(const Layer& layer, size_t index)
    {
        return {ImageRef::Storage::input, index, get_shape(layer.src), layer.is_aligned};
    }

    Conversion get_conversion(const Layer& layer) const { return {layer.src.format, format_}; }

    ImageRef allocate_image(const ImageShape& shape)
    {
        return {ImageRef::Storage::scratch,
                allocate_scratch(plan_.scratch_bytes, get_scratch_size(shape.pixel_format, shape.size)),
                shape};
    }

    Result<ImageRef> unpack_image(const ImageRef& src)
    {
        ImageShape shape = src.frame_shape;
        if (!shape.pixel_format.needs_unpacking())
            return src;
        shape.pixel_format = PixelFormatInfo(get_unpacked_format(shape.pixel_format.format));
        const ImageRef unpacked = allocate_image(shape);
        TRY(plan_.passes.push_back({src, unpacked, UnpackPass{}}));
        return unpacked;
    }

    Status add_layer(Layer layer, size_t index, const ImageRef& dst, const Background& background)
    {
        const ImageRef input = TRY_VALUE(unpack_image(get_input(layer, index)));
        layer.src.format.pixel_format = input.frame_shape.pixel_format;
        const Conversion conversion = get_conversion(layer);
        if (conversion.needs_lut())
            TRY(plan_.luts.push_back({index, allocate_scratch(plan_.scratch_bytes, lut::total_bytes)}));
        const Orientation& orientation = layer.orientation;
        const ImageShape& dst_shape = dst.frame_shape;
        const bool only_moves_samples =
            get_size(layer.dst_rect) == orientation.rotate_size(layer.src.size) &&
            !conversion.changes_samples() &&
            rotate_pixel_format(layer.src.format.pixel_format, orientation) == dst_shape.pixel_format;
        if (only_moves_samples && layer.dst_rect == make_rect(dst_shape.size))
            return add_rotation(input, dst, orientation);

        const ImageRef src = TRY_VALUE(rotate_image(input, orientation));
        const bool has_border = !contains_size(get_size(layer.dst_rect), dst_shape.size);
        const Placement placement{layer.dst_rect, layer.scale_params, has_border ? background : Background{}};
        const bool mixes_rows = !only_moves_samples || (has_border && background.mode != BorderMode::color);
        if (!target_.is_interlaced || !mixes_rows ||
            !can_split_fields(src.frame_shape, dst_shape, layer.dst_rect))
            return add_placement_and_conversion(src, dst, placement, conversion);
        for (const int parity : {0, 1})
            TRY(add_placement_and_conversion(select_field(src, parity), select_field(dst, parity),
                                             placement.get_field(parity), conversion));
        return {};
    }

    static bool can_split_fields(const ImageShape& src, const ImageShape& dst, const Rect& dst_rect)
    {
        return dst_rect.y % (2 * dst.pixel_format.get_chroma_alignment().height) == 0 &&
               has_two_fields(std::min(dst_rect.height, dst.size.height), dst.pixel_format) &&
               has_two_fields(src.size.height, src.pixel_format);
    }

    Status add_rotation(const ImageRef& src, const ImageRef& dst, const Orientation& orientation)
    {
        if (orientation.transposes) // the rows of src become the columns of dst
            return plan_.passes.push_back(
                {flip_if(orientation.flips_x, src), flip_if(orientation.flips_y, dst), TransposePass{}});
        if (orientation.flips_x)
            return plan_.passes.push_back({flip_if(orientation.flips_y, src), dst, FlipPass{}});
        return plan_.passes.push_back({flip_if(orientation.flips_y, src), dst, PadPass{}});
    }

    // A vertical flip is a negative pitch, and needs no pass.
    Result<ImageRef> rotate_image(ImageRef src, const Orientation& orientation)
    {
        ImageShape& shape = src.frame_shape;
        shape.chroma_location = shape.chroma_location.rotate_by(orientation);
        if (!orientation.transposes && !orientation.flips_x)
            return flip_if(orientation.flips_y, src);
        const ImageRef rotated = allocate_image({rotate_pixel_format(shape.pixel_format, orientation),
                                                 orientation.rotate_size(shape.size), shape.chroma_location});
        TRY(add_rotation(src, rotated, orientation));
        return rotated;
    }

    // The conversion comes last, because the other passes cannot write every format, and a downscaled image
    // has fewer pixels.
    Status add_placement_and_conversion(const ImageRef& src, const ImageRef& dst, Placement placement,
                                        const Conversion& conversion)
    {
        const ImageShape src_shape = src.get_shape(), dst_shape = dst.get_shape();
        const Rect rect = placement.dst_rect;
        const Background background = placement.background;
        const Size alignment = src_shape.pixel_format.get_chroma_alignment();
        const bool resamples =
            get_size(rect) != src_shape.size || src_shape.pixel_format != conversion.src.pixel_format ||
            rect.x % alignment.width || rect.y % alignment.height || background.mode == BorderMode::blur;
        if (!conversion.changes_samples() || (resamples && conversion.is_per_plane()))
            return add_placement(src, dst, placement);
        if (!resamples && rect == make_rect(dst_shape.size))
            return add_conversion(src, dst, conversion, rect, {});

        const ImageRef placed = allocate_image(
            resamples
                ? ImageShape{conversion.get_intermediate_format(), dst_shape.size, dst_shape.chroma_location}
                : ImageShape{src_shape.pixel_format, dst_shape.size, src_shape.chroma_location});
        // The convert pass writes a color exactly. Until then, the border only serves the chroma filter's
        // taps, which that pass itself keeps within the image's pairs of rows.
        const bool is_letterbox =
            rect.x == 0 && rect.width == dst_shape.size.width && rect.y % 2 == 0 && rect.height % 2 == 0;
        const bool fills_color = background.mode == BorderMode::color;
        if (fills_color)
            placement.background = {!is_letterbox &&
                                            conversion.reads_neighbors(placed.frame_shape.pixel_format)
                                        ? BorderMode::smear
                                        : BorderMode::none};
        TRY(add_placement(src, placed, placement));
        return add_conversion(placed, dst, conversion, fills_color ? rect : make_rect(dst_shape.size),
                              background.color);
    }

    // The two pixel formats may differ in depth and subsampling.
    Status add_placement(ImageRef src, const ImageRef& dst, const Placement& placement)
    {
        const ImageShape dst_shape = dst.get_shape();
        const auto& [rect, scale_params, background] = placement;
        const Size size = get_size(rect);
        const bool resamples =
            size != src.get_shape().size || src.frame_shape.pixel_format != dst_shape.pixel_format;
        if (background.mode == BorderMode::blur || (resamples && !extends_image(background.mode)))
            return add_scale_pass(src, dst, placement);
        if (resamples) {
            const ImageRef scaled = allocate_image({dst_shape.pixel_format, size, dst_shape.chroma_location});
            TRY(add_scale_pass(src, scaled, {make_rect(size), scale_params, {}}));
            src = scaled;
        }
        const BorderMode mode = extends_image(background.mode) ? background.mode : BorderMode::color;
        return plan_.passes.push_back({src, dst, PadPass{rect.x, rect.y, mode, background.color}});
    }

    Status add_scale_pass(const ImageRef& src, const ImageRef& dst, const Placement& placement,
                          bool is_batched = false)
    {
        ScalePass pass{plan_scaling({src.get_shape(), dst.get_shape(), placement.dst_rect,
                                     placement.scale_params, placement.background}),
                       0, is_batched};
        pass.scratch_offset = allocate_scratch(plan_.scratch_bytes, pass.plan.scratch_bytes);
        return plan_.passes.push_back({src, dst, pass});
    }

    // The kernel reads only whole, aligned runs, because a slow path would cost every image registers.
    Status add_conversion(ImageRef src, const ImageRef& dst, const Conversion& conversion, const Rect& rect,
                          const ComponentValues& border_color)
    {
        const ImageShape shape = src.get_shape();
        if (!src.is_aligned || shape.size.width % tuning::convert_run != 0) {
            const Size size{FFALIGN(shape.size.width, tuning::convert_run), shape.size.height};
            const ImageRef aligned = allocate_image({shape.pixel_format, size, shape.chroma_location});
            TRY(plan_.passes.push_back({src, aligned, PadPass{.border_mode = BorderMode::smear}}));
            src = aligned;
        }
        ConvertPass pass =
            TRY_VALUE(plan_conversion(log_, conversion, shape, dst.get_shape(), rect, border_color));
        if (conversion.needs_lut())
            pass.lut_index = plan_.luts.size() - 1;
        return plan_.passes.push_back({src, dst, pass});
    }

    void* log_;
    const RenderTarget& target_;
    std::span<const Layer> layers_;
    RenderPlan& plan_;
    ImageFormat format_; // in which the layers are drawn
};

} // namespace

const char* Pass::get_name() const
{
    return std::visit([](const auto& pass) { return pass.name; }, operation);
}

int Pass::get_launch_count() const
{
    const auto* scale = std::get_if<ScalePass>(&operation);
    return scale ? scale->plan.launch_count : 1;
}

Result<RenderPlan> plan_composition(void* log, const Composition& composition)
{
    RenderPlan plan;
    TRY(Planner(log, composition, plan).add_composition());
    return plan;
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "glyph_atlas.h"

#include "base/scratch_allocator.h"

namespace cudavf {
namespace {

// Calls `visit` with the index of each tile that the rectangle touches.
template <class Visitor>
void visit_tiles(const Rect& rect, int tile_count_x, Visitor visit)
{
    for (int y = rect.y / GlyphTile::height; y <= (rect.y + rect.height - 1) / GlyphTile::height; y++)
        for (int x = rect.x / GlyphTile::width; x <= (rect.x + rect.width - 1) / GlyphTile::width; x++)
            visit(y * tile_count_x + x);
}

// Offsets into the block of memory that is uploaded.
struct AtlasLayout {
    size_t tiles, indices, glyphs, masks;
    size_t total_bytes;

    static AtlasLayout from_masks(std::span<const GlyphMask> masks, size_t tile_count, size_t index_count)
    {
        size_t mask_bytes = 0;
        for (const GlyphMask& mask : masks)
            mask_bytes += static_cast<size_t>(mask.rect.width) * mask.rect.height;
        AtlasLayout layout{};
        layout.tiles = allocate_scratch(layout.total_bytes, tile_count * sizeof(GlyphTile));
        layout.indices = allocate_scratch(layout.total_bytes, index_count * sizeof(uint32_t));
        layout.glyphs = allocate_scratch(layout.total_bytes, masks.size() * sizeof(Glyph));
        layout.masks = allocate_scratch(layout.total_bytes, mask_bytes);
        return layout;
    }
};

template <class T>
T* get_array(uint8_t* memory, size_t offset)
{
    return reinterpret_cast<T*>(memory + offset);
}

void write_glyphs(std::span<const GlyphMask> masks, Glyph* glyphs, uint8_t* mask_bytes)
{
    uint32_t offset = 0;
    for (const auto& [data, pitch, rect, color, opacity] : masks) {
        *glyphs++ = {rect, offset, opacity, {color[0], color[1], color[2], color[3]}};
        av_image_copy_plane(mask_bytes + offset, rect.width, data, pitch, rect.width, rect.height);
        offset += rect.width * rect.height;
    }
}

} // namespace

Result<GlyphList> GlyphAtlas::upload_masks(std::span<const GlyphMask> masks, Size image_size,
                                           int component_count)
{
    if (masks.empty())
        return GlyphList{};
    // A counting sort by tile. Each tile's count of glyphs becomes the position of its next index.
    const int tile_count_x = divide_ceil(image_size.width, GlyphTile::width);
    const int grid_size = tile_count_x * divide_ceil(image_size.height, GlyphTile::height);
    const auto cursors = make_array<uint32_t>(grid_size);
    TRY(check_allocation(cursors));
    uint32_t tile_count = 0, index_count = 0;
    for (const GlyphMask& mask : masks)
        visit_tiles(mask.rect, tile_count_x, [&](int tile) {
            tile_count += cursors[tile]++ == 0;
            index_count++;
        });

    const AtlasLayout layout = AtlasLayout::from_masks(masks, tile_count, index_count);
    const auto host = make_array<uint8_t>(layout.total_bytes);
    TRY(check_allocation(host));
    auto* next_tile = get_array<GlyphTile>(host.get(), layout.tiles);
    uint32_t end = 0;
    for (int tile = 0; tile < grid_size; tile++) {
        const uint32_t first = std::exchange(end, end + cursors[tile]);
        if (std::exchange(cursors[tile], first) > 0)
            *next_tile++ = {tile % tile_count_x * GlyphTile::width, tile / tile_count_x * GlyphTile::height,
                            first, end};
    }
    for (uint32_t i = 0; i < masks.size(); i++)
        visit_tiles(masks[i].rect, tile_count_x,
                    [&](int tile) { get_array<uint32_t>(host.get(), layout.indices)[cursors[tile]++] = i; });
    write_glyphs(masks, get_array<Glyph>(host.get(), layout.glyphs), host.get() + layout.masks);

    // The driver has read pageable memory when the call returns.
    TRY(memory_.reserve_bytes(layout.total_bytes));
    TRY(CUDA_CALL(device_, cuMemcpyHtoDAsync, memory_.get_handle(), host.get(), layout.total_bytes,
                  device_.get_stream()));
    auto* const memory = memory_.get_pointer<uint8_t>();
    return GlyphList{get_array<GlyphTile>(memory, layout.tiles),
                     get_array<uint32_t>(memory, layout.indices),
                     get_array<Glyph>(memory, layout.glyphs),
                     memory + layout.masks,
                     tile_count,
                     component_count};
}

} // namespace cudavf

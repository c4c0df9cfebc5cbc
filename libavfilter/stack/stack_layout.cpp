// SPDX-License-Identifier: LGPL-2.1-or-later
#include "stack_layout.h"

#include <cmath>
#include <cstdlib>

namespace cudavf {
namespace {

// Far beyond any frame, and small enough that sums of max_stack_inputs lengths do not overflow.
constexpr int max_length = 1 << 20;

// Columns and rows.
Size get_grid(StackKind kind, const StackOptions& options, int input_count)
{
    if (kind == StackKind::vertical)
        return {1, input_count};
    return kind == StackKind::grid && options.grid.width ? options.grid : Size{input_count, 1};
}

// Whether the tiles of each row have one height, and all rows one width.
bool fill_grid_exactly(std::span<const StackInput> inputs, int column_count)
{
    int64_t first_width = 0, width = 0;
    for (size_t i = 0; i < inputs.size(); i++) {
        if (inputs[i].size.height != inputs[i - i % column_count].size.height)
            return false;
        width += inputs[i].size.width;
        if ((i + 1) % column_count == 0) {
            first_width = first_width ? first_width : width;
            if (std::exchange(width, 0) != first_width)
                return false;
        }
    }
    return true;
}

Size get_tile_size(StackKind kind, Size requested, const StackInput& input, Size first_size, Size alignment)
{
    const auto round_length = [](double length, int step) {
        return static_cast<int>(std::clamp<double>(std::round(length / step) * step, step, max_length));
    };
    const Size size{requested.width ? requested.width : first_size.width,
                    requested.height ? requested.height : first_size.height};
    const double aspect = input.size.width * av_q2d(input.sar) / input.size.height;
    const bool is_square = av_cmp_q(input.sar, {1, 1}) == 0;
    if (kind == StackKind::horizontal)
        return is_square && size.height == input.size.height
                   ? input.size
                   : Size{round_length(size.height * aspect, alignment.width), size.height};
    if (kind == StackKind::vertical)
        return is_square && size.width == input.size.width
                   ? input.size
                   : Size{size.width, round_length(size.width / aspect, alignment.height)};
    return size;
}

void place_in_grid(std::span<Rect> tiles, int column_count)
{
    for (size_t i = 1; i < tiles.size(); i++) {
        const Rect& previous = tiles[i - 1];
        tiles[i].x = i % column_count ? previous.x + previous.width : 0;
        tiles[i].y = i % column_count ? previous.y : previous.y + previous.height;
    }
}

// Reads a sum such as w0+h1+16, and advances `text` past it.
std::optional<int> parse_offset(const char*& text, std::span<const Rect> tiles)
{
    for (int sum = 0;; text++) {
        const char unit = *text == 'w' || *text == 'h' ? *text++ : '\0';
        char* end = nullptr;
        const long number = std::strtol(text, &end, 10);
        if (end == text || number < 0 || number >= (unit ? std::ssize(tiles) : max_length))
            return std::nullopt;
        sum += unit == 'w'   ? tiles[number].width
               : unit == 'h' ? tiles[number].height
                             : static_cast<int>(number);
        sum = std::min(sum, max_length);
        text = end;
        if (*text != '+')
            return sum;
    }
}

Status place_by_layout(void* log, const char* layout, std::span<Rect> tiles)
{
    const char* text = layout;
    for (size_t i = 0; i < tiles.size(); i++) {
        const std::optional<int> x = parse_offset(text, tiles);
        const std::optional<int> y = x && *text == '_' ? parse_offset(++text, tiles) : std::nullopt;
        if (!x || !y || (*text && *text++ != '|'))
            return log_invalid_argument(
                log, "layout=%s has no valid position, such as w0_h0+8, for input %zu of %zu.\n", layout, i,
                tiles.size());
        tiles[i].x = *x;
        tiles[i].y = *y;
    }
    return {};
}

} // namespace

Result<int> count_stack_inputs(void* log, StackKind kind, const StackOptions& options)
{
    const bool has_grid = options.grid.width > 0;
    const int64_t count = has_grid ? int64_t{options.grid.width} * options.grid.height : options.input_count;
    if (has_grid && options.layout)
        return log_invalid_argument(log, "Give either layout or grid, not both.\n");
    if (kind == StackKind::grid && !has_grid && !options.layout && count != 2)
        return log_invalid_argument(log, "More than 2 inputs need a layout or a grid.\n");
    if (count > max_stack_inputs)
        return log_invalid_argument(log, "A stack has at most %d inputs, not %lld.\n", max_stack_inputs,
                                    static_cast<long long>(count));
    return static_cast<int>(count);
}

Result<StackLayout> lay_out_stack(void* log, StackKind kind, const StackOptions& options,
                                  std::span<const StackInput> inputs, Size alignment)
{
    const int column_count = get_grid(kind, options, static_cast<int>(inputs.size())).width;
    const bool keeps_sizes =
        options.tile_size == Size{} && (options.layout || fill_grid_exactly(inputs, column_count));
    StackLayout layout{};
    for (const StackInput& input : inputs) {
        const Size size = keeps_sizes
                              ? input.size
                              : get_tile_size(kind, options.tile_size, input, inputs[0].size, alignment);
        TRY(layout.tiles.push_back(
            {0, 0, std::min(size.width, max_length), std::min(size.height, max_length)}));
    }
    if (options.layout)
        TRY(place_by_layout(log, options.layout, layout.tiles));
    else
        place_in_grid(layout.tiles, column_count);
    for (const Rect& tile : layout.tiles)
        layout.size = {std::max(layout.size.width, tile.x + tile.width),
                       std::max(layout.size.height, tile.y + tile.height)};
    if (av_image_check_size(layout.size.width, layout.size.height, AV_LOG_MAX_OFFSET, nullptr) < 0)
        return log_invalid_argument(log, "The stack would be %dx%d, which no frame can be.\n",
                                    layout.size.width, layout.size.height);
    return layout;
}

} // namespace cudavf

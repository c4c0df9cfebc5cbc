// SPDX-License-Identifier: LGPL-2.1-or-later
// Fetches the rows of a gradient strip from memory, and what lies beyond the image's border.
#pragma once

#include "kernels/common/border_mode.h"
#include "kernels/common/rows.h"

namespace cudavf {

// The position that replaces i in [0, size), or -1 where the border is zero.
DEVICE int apply_border_mode(int i, int size, int step, BorderMode border)
{
    const int inset = border == BorderMode::smear ? 0 : compute_min(step, size - step);
    const int border_index = border == BorderMode::color ? -1 : i < 0 ? inset : size - step - inset;
    return is_in_range(i, size) ? i : border_index;
}

// Starts a strip's rows on their way, which keeps memory busy without holding them in registers. The eight
// threads that share a cache line take a row each.
DEVICE void prefetch_rows(const Plane& plane, int x, int first, int end)
{
    if (const int y = first + static_cast<int>(get_thread_index() % 8); y < end)
        prefetch_line(get_row_address(plane, compute_min(compute_max(y, 0), plane.height - 1), x));
}

// For a plane whose rows are not aligned. A pixel at a negative position is zero.
NOINLINE StoredRow read_unaligned_row(const uint8_t* row, int width, int left, int x, int right,
                                      int pixel_bytes)
{
    const uint32_t after = gather_word(row + right, 0, right < 0 ? 0 : pixel_bytes, 0);
    return {gather_word(row + left, 0, left < 0 ? 0 : pixel_bytes, 0),
            read_bytes(row, x, width, repeat_pixel(after, pixel_bytes)), after};
}

// Reads the rows of one strip, with the border rule applied. x and y are those of the output.
template <int pixel_bytes>
class StripReader {
public:
    // A cropped strip lies one pixel right of the aligned vector, so both of its other pixels come after
    // that.
    DEVICE StripReader(const Plane& plane, int x, BorderMode border)
        : plane_(plane), border_(border), x_(x),
          left_(resolve_column(is_cropped() ? x + vector_bytes : x - pixel_bytes)),
          right_(resolve_column(x + vector_bytes + (is_cropped() ? pixel_bytes : 0)))
    {
    }

    DEVICE StoredRow fetch_row(int y) const
    {
        y = apply_border_mode(y + is_cropped(), plane_.height, 1, border_);
        if (is_zero(y))
            return {};
        if (!has_aligned_rows(plane_))
            return read_unaligned_row(get_row_address(plane_, y), plane_.width, left_, x_, right_,
                                      pixel_bytes);

        StoredRow row{load_pixel(y, left_), {}, load_pixel(y, right_)};
        const int count = plane_.width - x_;
        // Where the row ends within the vector, the pixel beyond it fills the rest.
        row.body = count >= vector_bytes ? load_vector<Reuse::streaming>(get_row_address(plane_, y, x_))
                                         : load_row_end(get_row_address(plane_, y, x_), count,
                                                        repeat_pixel(row.right, pixel_bytes));
        return row;
    }

    // The step after fetch_row(), apart from it because it waits for the data.
    DEVICE StoredRow apply_border(const StoredRow& fetched) const
    {
        if (!is_cropped())
            return fetched;
        StoredRow row{fetched.body.word[0], {}, fetched.right};
        UNROLL
        for (int i = 0; i < 4; i++)
            row.body.word[i] = extract_word(fetched.body.word[i],
                                            i < 3 ? fetched.body.word[i + 1] : fetched.left, pixel_bytes);
        return row;
    }

private:
    DEVICE bool is_cropped() const { return border_ == BorderMode::none; }
    DEVICE bool is_zero(int position) const { return border_ == BorderMode::color && position < 0; }
    DEVICE int resolve_column(int x) const
    {
        return apply_border_mode(x, plane_.width, pixel_bytes, border_);
    }
    DEVICE uint32_t load_pixel(int y, int x) const
    {
        return is_zero(x) ? 0 : load_scalar<pixel_bytes>(get_row_address(plane_, y, x));
    }

    Plane plane_;
    BorderMode border_;
    int x_, left_, right_;
};

} // namespace cudavf

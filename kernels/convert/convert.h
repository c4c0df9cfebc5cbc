// SPDX-License-Identifier: LGPL-2.1-or-later
// Changes an image's format, matrix and range, and fills any borders around it, in one pass.
#pragma once

#include "dst_writer.h"
#include "kernels/color/lut_lookup.h"
#include "src_reader.h"

namespace cudavf {

template <ColorMethod method, ConversionPath path, SrcLayout kind>
class ConvertKernel {
public:
    DEVICE explicit ConvertKernel(const ConvertParams& params)
        : params_(params),
          left_(static_cast<int>(get_block_index() % params.tile_count_x) * tuning::convert_tile_width),
          x_(left_ + static_cast<int>(get_thread_index() % warp_size) * run_pixels),
          y_(static_cast<int>(get_block_index() / params.tile_count_x * tuning::convert_tile_height +
                              get_thread_index() / warp_size * 2)),
          touches_padding_(
              !is_in_range(x_ - params.image_rect.x,
                           compute_max(params.image_rect.width - (run_pixels - 1), 0)) ||
              !is_in_range(y_ - params.image_rect.y, compute_max(params.image_rect.height - 1, 0))),
          reader_(params, x_ < params.width ? x_ : 0)
    {
    }

    DEVICE void convert_tile() const
    {
        // Spare threads to the right of a row help to store packed pixels.
        if (y_ >= params_.dst[0].height || (x_ >= params_.width && !is_packed_dst))
            return;
        const int rows = compute_min(params_.dst[0].height - y_, 2);
        if (uses_lut && !is_in_range(y_ + 1 - params_.image_rect.y, params_.image_rect.height + 1))
            write_padding(rows);
        else if constexpr (subsamples)
            convert_subsampled_rows(rows);
        else
            convert_full_rows(rows);
    }

private:
    static constexpr bool is_subsampled = SrcReader<kind>::is_subsampled;
    static constexpr bool uses_lut = method == ColorMethod::lut;
    static constexpr bool is_packed_dst = path == ConversionPath::packed;
    static constexpr bool subsamples = path == ConversionPath::direct || path == ConversionPath::mixed;
    static constexpr Neighbors neighbors =
        !subsamples || (path == ConversionPath::direct && is_subsampled) ? Neighbors::none : Neighbors::left;

    static constexpr bool interpolates_chroma = path != ConversionPath::direct && is_subsampled;

    DEVICE void convert_subsampled_rows(int rows) const
    {
        const FullRuns pixels[2] = {reader_.read_pixels(y_, neighbors),
                                    reader_.read_pixels(y_ + rows - 1, neighbors)};
        if constexpr (interpolates_chroma && !uses_lut) // first, which frees the registers of three rows
            write_luma_rows(pixels, rows);
        HalfRuns at_chroma[2];
        gather_chroma(pixels, at_chroma);
        if constexpr (uses_lut) {
            look_up_subsampled_rows(pixels, at_chroma, rows);
            return;
        }
        write_chroma(y_, convert_to_clipped_rgb(at_chroma[0]));
        if (!params_.dst_shift_y)
            write_chroma(y_ + 1, convert_to_clipped_rgb(at_chroma[1]));
        if constexpr (!interpolates_chroma)
            write_luma_rows(pixels, rows);
    }

    DEVICE void write_luma_rows(const FullRuns (&pixels)[2], int rows) const
    {
        const BiasedChroma nearest = read_chroma_near(0), above = read_chroma_near(-1),
                           below = read_chroma_near(1);
        write_row(0, pixels[0], nearest, above);
        if (rows == 2)
            write_row(1, pixels[1], nearest, below);
    }

    // One row at a time, since two of three components would not fit the registers.
    DEVICE void convert_full_rows(int rows) const
    {
        reader_.prefetch_row(y_ + rows - 1);
        write_row(0, reader_.read_pixels(y_, neighbors), read_chroma_near(0), read_chroma_near(-1));
        if (rows == 2)
            write_row(1, reader_.read_pixels(y_ + 1, neighbors), read_chroma_near(0), read_chroma_near(1));
    }

    // Spares the bars of a letterbox the look-ups. quantize_run() replaces the zeros.
    DEVICE void write_padding(int rows) const
    {
        NO_UNROLL
        for (int row = 0; row < rows; row++) {
            if (subsamples && (row == 0 || !params_.dst_shift_y))
                write_chroma(y_ + row, {});
            write_pixels(y_ + row, {});
        }
    }

    DEVICE BiasedChroma read_chroma_near(int row_offset) const
    {
        return interpolates_chroma ? reader_.read_chroma_near(y_, row_offset) : BiasedChroma{};
    }

    // The components where dst's chroma lies. 4:2:0 has only the first row.
    DEVICE void gather_chroma(const FullRuns (&pixels)[2], HalfRuns (&at_chroma)[2]) const
    {
        at_chroma[0] = at_chroma[1] = {};
        if constexpr (is_subsampled) {
            at_chroma[0] = reader_.read_chroma_at(y_ >> params_.dst_shift_y);
            if (!params_.dst_shift_y)
                at_chroma[1] = reader_.read_chroma_at(y_ + 1);
        }
        UNROLL
        for (int c = 0; c < (is_subsampled ? 1 : 3); c++) {
            at_chroma[1].components[c] = downsample_chroma(pixels[1].components[c]);
            at_chroma[0].components[c] = lerp_runs(downsample_chroma(pixels[0].components[c]),
                                                   at_chroma[1].components[c], params_.second_row_weight);
        }
    }

    // The mean over two pixels' width, centered on each chroma sample.
    DEVICE PixelRun<run_pixels / 2> downsample_chroma(const PixelRun<run_pixels>& full) const
    {
        const float before = 0.25F - params_.dst_chroma_x / 2;
        PixelRun<run_pixels / 2> half{};
        UNROLL
        for (int i = 0; i < run_pixels / 2; i++)
            half[i] = before * full[2 * i - 1] + 0.5F * full[2 * i] + (0.5F - before) * full[2 * i + 1];
        return half;
    }

    template <int count>
    static DEVICE float apply_matrix_row(const float (&row)[4], const ComponentRuns<count>& runs, int i)
    {
        return compute_fma_saturated(
            runs.components[0][i], row[0],
            compute_fma(runs.components[1][i], row[1], compute_fma(runs.components[2][i], row[2], row[3])));
    }

    template <int count>
    DEVICE ComponentRuns<count> convert_to_clipped_rgb(const ComponentRuns<count>& runs) const
    {
        if (path == ConversionPath::direct || is_packed_dst || SrcReader<kind>::is_packed ||
            (path == ConversionPath::full && !params_.passes_through_rgb))
            return runs;
        ComponentRuns<count> rgb{};
        UNROLL
        for (int c = 0; c < 3; c++) {
            UNROLL
            for (int i = 0; i < count; i++)
                rgb.components[c][i] = apply_matrix_row(params_.to_rgb[c], runs, i);
        }
        return rgb;
    }

    // With chroma centered on zero, R, G and B share their luma term. R has no U, and B no V.
    DEVICE FullRuns convert_centered_to_clipped_rgb(const FullRuns& runs, float center) const
    {
        const auto& [red, green, blue] = params_.to_rgb;
        const auto& [y, u, v] = runs.components;
        const float offset = compute_fma(center, red[2], red[3]);
        FullRuns rgb{};
        UNROLL
        for (int i = 0; i < run_pixels; i++) {
            const float luma = compute_fma(y[i], red[0], offset);
            rgb.components[0][i] = compute_fma_saturated(v[i], red[2], luma);
            rgb.components[1][i] = compute_fma_saturated(u[i], green[1], compute_fma(v[i], green[2], luma));
            rgb.components[2][i] = compute_fma_saturated(u[i], blue[1], luma);
        }
        return rgb;
    }

    DEVICE void write_row(int row, FullRuns runs, const BiasedChroma& nearest,
                          const BiasedChroma& other) const
    {
        constexpr bool centers_chroma = path == ConversionPath::mixed && is_subsampled;
        const float center =
            centers_chroma ? static_cast<float>((params_.src_encoding.max_value + 1) >> 1) : 0;
        if constexpr (interpolates_chroma)
            reader_.interpolate_chroma(nearest, other, row == 1, center, runs);
        write_pixels(y_ + row, uses_lut         ? look_up_pixels(runs)
                               : centers_chroma ? convert_centered_to_clipped_rgb(runs, center)
                                                : convert_to_clipped_rgb(runs));
    }

    // Subsampled sources are YUV: luma alone gives the first coordinate, and chroma alone the others.
    template <int count>
    DEVICE float get_lut_coordinate(int c, const ComponentRuns<count>& runs, int i) const
    {
        const float (&row)[4] = params_.to_rgb[c];
        if constexpr (!is_subsampled)
            return apply_matrix_row(row, runs, i);
        return c == 0 ? compute_fma_saturated(runs.components[0][i], row[0], row[3])
                      : compute_fma_saturated(runs.components[1][i], row[1],
                                              compute_fma(runs.components[2][i], row[2], row[3]));
    }

    template <int count>
    DEVICE LutPosition locate_luma(const ComponentRuns<count>& runs, int i) const
    {
        return LutPosition::from_coordinate(get_lut_coordinate(0, runs, i));
    }

    template <int count>
    DEVICE LutColumn locate_chroma(const ComponentRuns<count>& runs, int i) const
    {
        const auto get_chroma = [&](int c) {
            return saturate_float(
                0.5F + lut::warp_chroma(get_lut_coordinate(c, runs, i) - 0.5F, params_.chroma_warp));
        };
        return {get_chroma(1), get_chroma(2)};
    }

    DEVICE FullRuns look_up_pixels(const FullRuns& runs) const
    {
        FullRuns codes{};
        UNROLL
        for (int i = 0; i < run_pixels; i++) {
            const Color pixel = locate_chroma(runs, i).template look_up_codes<LutComponents::all>(
                params_.lut, locate_luma(runs, i));
            UNROLL
            for (int c = 0; c < 3; c++)
                codes.components[c][i] = pixel[c];
        }
        return codes;
    }

    // Each pixel's luma is looked up with the chroma of the output sample that covers it.
    DEVICE void look_up_subsampled_rows(const FullRuns (&pixels)[2], const HalfRuns (&at_chroma)[2],
                                        int rows) const
    {
        LutColumn columns[run_pixels / 2];
        UNROLL
        for (int row = 0; row < 2; row++) {
            if (row == 0 || !params_.dst_shift_y) {
                HalfRuns chroma{};
                UNROLL
                for (int i = 0; i < run_pixels / 2; i++) {
                    columns[i] = locate_chroma(at_chroma[row], i);
                    const Color codes = columns[i].look_up_codes<LutComponents::chroma>(
                        params_.lut, locate_luma(at_chroma[row], i));
                    chroma.components[1][i] = codes[1];
                    chroma.components[2][i] = codes[2];
                }
                write_chroma(y_ + row, chroma);
            }
            FullRuns luma{};
            UNROLL
            for (int i = 0; i < run_pixels; i++)
                luma.components[0][i] = columns[i / 2].look_up_codes<LutComponents::luma>(
                    params_.lut, locate_luma(pixels[row], i))[0];
            if (row < rows)
                write_pixels(y_ + row, luma);
        }
    }

    DEVICE void write_pixels(int y, const FullRuns& runs) const
    {
        CodeRun<run_pixels> codes[4];
        constexpr int components = subsamples ? 1 : 3;
        UNROLL
        for (int c = 0; c < components; c++)
            codes[c] = compute_component(c, runs, y);

        if constexpr (is_packed_dst) {
            write_packed_pixels(y, codes);
            return;
        }
        UNROLL
        for (int c = 0; c < components; c++)
            write_samples(params_.dst[c], params_.dst_encoding, x_, y, codes[c]);
        if (params_.dst[3].data)
            write_samples(params_.dst[3], params_.dst_encoding, x_, y, read_alpha(y));
    }

    DEVICE void write_packed_pixels(int y, CodeRun<run_pixels> (&codes)[4]) const
    {
        if (params_.dst_layout == DstLayout::planar_float) {
            UNROLL
            for (int c = 0; c < 3; c++) {
                PackedRow::stage_floats(codes[c]);
                PackedRow::flush_row(params_.dst[c], sizeof(float), left_, y);
            }
        } else if (params_.dst_layout == DstLayout::packed6) {
            PackedRow::stage_pixels<3, 2>(codes);
            PackedRow::flush_row<6>(params_.dst[0], 6, left_, y);
        } else {
            const int pixel_bytes = params_.dst_layout == DstLayout::packed3 ? 3 : 4;
            if (pixel_bytes == 3) {
                PackedRow::stage_pixels<3, 1>(codes);
            } else {
                codes[3] = read_alpha(y);
                PackedRow::stage_pixels<4, 1>(codes);
            }
            PackedRow::flush_row(params_.dst[0], pixel_bytes, left_, y);
        }
    }

    // For the pixels of row y, and at 4:2:0 those of the next row.
    DEVICE void write_chroma(int y, const HalfRuns& runs) const
    {
        const int row = y >> params_.dst_shift_y;
        if (row >= params_.dst[1].height) // gray has none, and a bottom field can end a row short
            return;
        const CodeRun<run_pixels / 2> u = compute_component(1, runs, y);
        const CodeRun<run_pixels / 2> v = compute_component(2, runs, y);
        if (params_.dst_layout == DstLayout::planar) {
            write_samples(params_.dst[1], params_.dst_encoding, x_ / 2, row, u);
            write_samples(params_.dst[2], params_.dst_encoding, x_ / 2, row, v);
            return;
        }
        CodeRun<run_pixels> both;
        UNROLL
        for (int i = 0; i < run_pixels; i++)
            both.components[i] = (i % 2 ? v : u).components[i / 2];
        write_samples(params_.dst[1], params_.dst_encoding, x_, row, both);
    }

    template <int count>
    DEVICE CodeRun<count> compute_component(int c, const ComponentRuns<count>& runs, int y) const
    {
        const float (&row)[4] = params_.matrix[c];
        const float gain = uses_lut ? row[c] * LutColumn::result_scale : row[c];
        float fractions[count];
        UNROLL
        for (int i = 0; i < count; i++)
            fractions[i] = path == ConversionPath::direct || uses_lut
                               ? compute_fma_saturated(runs.components[c][i], gain, row[3])
                               : apply_matrix_row(row, runs, i);
        return quantize_run(c, fractions, y);
    }

    DEVICE CodeRun<run_pixels> read_alpha(int y) const
    {
        const PixelRun<run_pixels> run_values = reader_.read_alpha(y);
        float fractions[run_pixels];
        UNROLL
        for (int i = 0; i < run_pixels; i++)
            fractions[i] = compute_fma_saturated(run_values[i], params_.alpha_gain, params_.alpha_offset);
        return quantize_run(3, fractions, y);
    }

    template <int count>
    DEVICE CodeRun<count> quantize_run(int c, float (&fractions)[count], int y) const
    {
        constexpr int pixel_step = run_pixels / count;
        const Rect& picture = params_.image_rect;
        if (touches_padding_) {
            const int width = is_in_range(y - picture.y, picture.height) ? picture.width : 0;
            UNROLL
            for (int i = 0; i < count; i++)
                fractions[i] = is_in_range(x_ + i * pixel_step - picture.x, width) ? fractions[i]
                                                                                   : params_.border_color[c];
        }

        const int row = pixel_step == 1 ? y : y >> params_.dst_shift_y;
        const float* rounding_bias =
            params_.rounding_bias[row & 7] + (x_ / pixel_step & (run_pixels - count));
        CodeRun<count> codes;
        UNROLL
        for (int i = 0; i < count; i++)
            codes.components[i] = as_bits(compute_fma(fractions[i], params_.max_value, rounding_bias[i]));
        return codes;
    }

    const ConvertParams& params_;
    int left_; // the warp's first pixel
    int x_, y_;
    bool touches_padding_;
    SrcReader<kind> reader_;
};

} // namespace cudavf

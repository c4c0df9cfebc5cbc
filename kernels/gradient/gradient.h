// SPDX-License-Identifier: LGPL-2.1-or-later
// The one body of all gradient kernels.
#pragma once

#include "edge_stats.h"
#include "kernels/pad/pad.h"
#include "kernels/preemption/preemption.h"
#include "kernels/stencil/edge_writers.h"
#include "kernels/stencil/strip_reader.h"
#include "norms.h"

namespace cudavf {

template <class Operator, Storage storage, Features features>
class GradientKernel {
public:
    static DEVICE void run_kernel(const GradientParams& params)
    {
        if constexpr (has_stats<features>)
            run_waves<GradientKernel>(params, params.preemption, params.output.strips.blocks.block_count);
        else
            run_block(params, get_block_index());
    }

    static DEVICE void run_block(const GradientParams& params, uint32_t block)
    {
        const Strip strip = locate_strip(params.output.strips, block);
        const PlaneBlit& plane = params.output.planes[strip.plane];
        const int end = compute_min(strip.y + params.output.strips.rows, plane.dst.height);

        if (plane.src.data)
            prefetch_rows(plane.src, strip.x, strip.y - plane.top - 1, end - plane.top + 1);
        if (!params.output.filtered[strip.plane]) {
            NO_UNROLL
            for (int y = strip.y; y < end; y++)
                pad_vector(plane, params.output.encoding.valid_mask, strip.x, y);
        } else if constexpr (storage == Storage::rgb) {
            if (!has_overlay<features> && !(is_extended<features> && params.rgb_as_luma))
                filter_components<4>(params, strip, end);
            else if constexpr (is_extended<features>)
                filter_strip<RgbLumaLoader>(params, strip, end);
        } else if (has_overlay<features> || plane.pixel_bytes == sample_bytes) {
            filter_components<1>(params, strip, end);
        } else {
            filter_components<2>(params, strip, end);
        }
    }

private:
    static constexpr int sample_bytes = storage == Storage::yuv16 ? 2 : 1;
    static constexpr bool fetches_early = tuning::fetches_early(storage, features);

    template <int interleaved>
    static DEVICE void filter_components(const GradientParams& params, Strip strip, int end)
    {
        if constexpr (sample_bytes == 2 && uses_integer_sqrt<Operator, features>)
            filter_strip<P010Loader<interleaved>>(params, strip, end);
        else
            filter_strip<ComponentLoader<sample_bytes, interleaved>>(params, strip, end);
    }

    template <class Loader>
    static DEVICE void filter_strip(const GradientParams& params, Strip strip, int end)
    {
        EdgeStats stats;
        if (strip.y < end) {
            if constexpr (!has_overlay<features>)
                filter_rows<Loader>(params, strip, end, EdgeWriter<Loader>(params.output, strip), stats);
            else if constexpr (Loader::step == 1)
                filter_rows<Loader>(params, strip, end,
                                    OverlayWriter<Loader, features == Features::all>(params.output, strip),
                                    stats);
        }
        if (has_stats_region<Loader>(params, strip))
            stats.flush_sums(params.sums);
    }

    template <class Loader>
    static DEVICE bool has_stats_region(const GradientParams& params, Strip strip)
    {
        return has_stats<features> && Loader::step == 1 && strip.plane == 0 && params.stats_region.width > 0;
    }

    template <class Loader, class Writer>
    static DEVICE void filter_rows(const GradientParams& params, Strip strip, int end, Writer writer,
                                   EdgeStats& stats)
    {
        const PlaneBlit& plane = params.output.planes[strip.plane];
        const StripReader<Loader::pixel_bytes> reader(
            plane.src, strip.x, is_extended<features> ? params.border : BorderMode::reflect);
        const auto prepare_row = [&](const StoredRow& row) {
            return Loader::prepare_row(reader.apply_border(row), params.output.encoding, params.luma_weights);
        };
        const StoredRow first[3] = {reader.fetch_row(strip.y - 1), reader.fetch_row(strip.y),
                                    reader.fetch_row(strip.y + 1)};
        typename Loader::Row rows[3] = {prepare_row(first[0]), prepare_row(first[1]), prepare_row(first[2])};

        NO_UNROLL
        for (int y = strip.y;; y++) {
            const bool more = y + 1 < end;
            StoredRow next;
            if (fetches_early && more)
                next = reader.fetch_row(y + 2);

            uint32_t codes[Loader::count];
            Norms<Operator, Loader>::template compute_edges<features>(rows, params, codes);
            if (has_stats_region<Loader>(params, strip))
                stats.add_row(codes, strip.x / Loader::pixel_bytes, y, params);
            if constexpr (is_extended<features>)
                apply_threshold(codes, params);
            if (!has_stats<features> || plane.dst.data)
                writer.write_row(y, codes, rows[1].body);

            if (!more)
                return;
            rows[0] = rows[1];
            rows[1] = rows[2];
            rows[2] = prepare_row(fetches_early ? next : reader.fetch_row(y + 2));
        }
    }

    template <int count>
    static DEVICE void apply_threshold(uint32_t (&codes)[count], const GradientParams& params)
    {
        const uint32_t inversion = params.invert ? params.output.encoding.max_value : 0;
        if (params.threshold >= 0) {
            UNROLL
            for (uint32_t& code : codes)
                code = code > static_cast<uint32_t>(params.threshold)
                           ? params.output.encoding.max_value - inversion
                           : inversion;
        } else if (params.invert) {
            UNROLL
            for (uint32_t& code : codes)
                code = inversion - code;
        }
    }
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "staging.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace cudavf {
namespace {

// Each chunk costs the bus a few microseconds, but nothing moves until the first is ready.
constexpr int chunk_bytes = 1'000'000;
constexpr int max_chunks_per_plane = 16;
constexpr int slices_per_chunk = 8;

// Less than this is not worth waking a thread for.
constexpr int64_t min_bytes_per_thread = 500'000;

// Threads that share the memory bus each run slower, so many of them cost more CPU time than one. A stream
// that leaves the filter idle gets only as many as finish in about a tenth of that idle time.
constexpr int64_t bytes_per_idle_microsecond = 1000;

// The CPU never reads these bytes again. Stores that bypass its cache make the whole upload twice as fast.
void copy_nontemporal(uint8_t* aligned_dst, const uint8_t* src, int bytes)
{
    int done = 0;
#ifdef __SSE2__
    for (; done + 16 <= bytes; done += 16)
        _mm_stream_si128(reinterpret_cast<__m128i*>(aligned_dst + done),
                         _mm_loadu_si128(reinterpret_cast<const __m128i*>(src + done)));
#endif
    std::memcpy(aligned_dst + done, src + done, bytes - done);
}

void fence_nontemporal_copies()
{
#ifdef __SSE2__
    _mm_sfence();
#endif
}

struct Chunk {
    int plane, first_row, rows;
    std::atomic<int> slices_done;
};

struct Staging {
    const PinnedPool& pool;
    const AVFrame &out, &staging, &in;
    CUstream stream;
    Chunk chunks[max_planes * max_chunks_per_plane]{};
    int chunk_count = 0;
    std::atomic<int> next_slice = 0;
    std::atomic<int> error = 0;

    void divide_into_chunks()
    {
        for (int plane = 0; plane < pool.get_pixel_format().plane_count; plane++) {
            const Plane view = ImageView::from_frame(pool.get_pixel_format(), in).planes[plane];
            const int count = std::clamp(view.width * view.height / chunk_bytes, 1,
                                         std::min(max_chunks_per_plane, view.height));
            for (int i = 0; i < count; i++) {
                Chunk& chunk = chunks[chunk_count++];
                chunk.plane = plane;
                chunk.first_row = view.height * i / count;
                chunk.rows = view.height * (i + 1) / count - chunk.first_row;
            }
        }
    }

    void copy_slice(Chunk& chunk, int slice)
    {
        const ptrdiff_t first = chunk.first_row + chunk.rows * slice / slices_per_chunk;
        const ptrdiff_t end = chunk.first_row + chunk.rows * (slice + 1) / slices_per_chunk;
        const Plane from = ImageView::from_frame(pool.get_pixel_format(), in).planes[chunk.plane];
        const Plane to = ImageView::from_frame(pool.get_pixel_format(), staging).planes[chunk.plane];
        for (ptrdiff_t y = first; y < end; y++)
            copy_nontemporal(to.data + y * to.pitch, from.data + y * from.pitch, from.width);
        fence_nontemporal_copies();

        if (++chunk.slices_done < slices_per_chunk)
            return;
        if (const Status status =
                pool.copy_rows(out, staging, chunk.plane, chunk.first_row, chunk.rows, stream);
            status.is_error())
            error = status.code;
    }

    // Slices are taken in order, so all threads work on the same one or two chunks.
    static int run_job(AVFilterContext*, void* opaque, int, int)
    {
        auto& self = *static_cast<Staging*>(opaque);
        for (int slice = 0; (slice = self.next_slice++) < self.chunk_count * slices_per_chunk;)
            self.copy_slice(self.chunks[slice / slices_per_chunk], slice % slices_per_chunk);
        return 0;
    }
};

} // namespace

Status stage_upload(AVFilterContext& filter, const PinnedPool& pool, const AVFrame& out,
                    const AVFrame& staging, const AVFrame& in, CUstream stream, int64_t idle_microseconds)
{
    Staging work{pool, out, staging, in, stream};
    work.divide_into_chunks();
    const int64_t bytes_per_thread =
        std::max(min_bytes_per_thread, idle_microseconds * bytes_per_idle_microsecond);
    const int64_t thread_count = pool.get_pixel_format().get_byte_count(get_size(in)) / bytes_per_thread + 1;
    TRY(ff_filter_execute(
        &filter, Staging::run_job, &work, nullptr,
        static_cast<int>(std::min<int64_t>(thread_count, ff_filter_get_nb_threads(&filter)))));
    return work.error.load();
}

} // namespace cudavf

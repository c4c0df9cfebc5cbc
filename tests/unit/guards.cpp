// SPDX-License-Identifier: LGPL-2.1-or-later
#include "guards.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <algorithm>

using namespace support;

namespace {

constexpr size_t margin = 1024;
constexpr uint8_t guard = 0x5c;

AVBufferRef* allocate_guarded(void* opaque, size_t bytes)
{
    const Gpu& gpu = *static_cast<const Gpu*>(opaque);
    auto* whole = new Buffer(gpu.allocate(bytes + 2 * margin));
    gpu.fill((*whole)->data, guard, (*whole)->size);
    return av_buffer_create((*whole)->data + margin, bytes,
                            [](void* owner, uint8_t*) { delete static_cast<Buffer*>(owner); }, whole, 0);
}

} // namespace

GuardedOutput::GuardedOutput(const Gpu& gpu, const Graph& graph)
    : gpu_(gpu), frames_(graph.output_pool()), original_(frames_.pool)
{
    const size_t bytes = adopt_pointer(av_buffer_pool_get(original_))->size;
    frames_.pool = av_buffer_pool_init2(bytes, const_cast<Gpu*>(&gpu), allocate_guarded, nullptr);
}

GuardedOutput::~GuardedOutput()
{
    av_buffer_pool_uninit(&frames_.pool);
    frames_.pool = original_;
}

bool GuardedOutput::is_intact(const AVFrame& frame) const
{
    const uint8_t* start = frame.buf[0]->data - margin;
    std::vector<uint8_t> bytes = gpu_.read(start, frame.buf[0]->size + 2 * margin);
    const int chroma_shift = av_pix_fmt_desc_get(frames_.sw_format)->log2_chroma_h;
    for (int i = 0; frame.data[i]; i++) {
        const int rows = AV_CEIL_RSHIFT(frame.height, i == 1 || i == 2 ? chroma_shift : 0);
        for (ptrdiff_t y = 0; y < rows; y++)
            std::fill_n(&bytes[frame.data[i] - start + y * frame.linesize[i]],
                        av_image_get_linesize(frames_.sw_format, frame.width, i), guard);
    }
    return std::ranges::count(bytes, guard) == std::ssize(bytes);
}

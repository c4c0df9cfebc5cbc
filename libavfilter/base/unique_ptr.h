// SPDX-License-Identifier: LGPL-2.1-or-later
// Ownership of FFmpeg's objects, and of C++ objects on its heap: `new` would need libstdc++.
#pragma once

#include "errors.h"

#include <memory>
#include <tuple>
#include <utility>

namespace cudavf {

struct AvDeleter {
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVBufferRef* buffer) const { av_buffer_unref(&buffer); }
    void operator()(AVBufferPool* pool) const { av_buffer_pool_uninit(&pool); }
    void operator()(AVExpr* expression) const { av_expr_free(expression); }

    template <class T>
    void operator()(T* object) const
    {
        std::destroy_at(object);
        av_free(object);
    }
};

template <class T>
using UniquePtr = std::unique_ptr<T, AvDeleter>;

using FramePtr = UniquePtr<AVFrame>;

// Null when out of memory.
template <class T, class... Arguments>
UniquePtr<T> make_unique_ptr(Arguments&&... arguments)
{
    auto* memory = static_cast<T*>(av_malloc(sizeof(T)));
    return UniquePtr<T>(memory ? std::construct_at(memory, std::forward<Arguments>(arguments)...) : nullptr);
}

// Zeroed; null when out of memory.
template <class T>
UniquePtr<T[]> make_array(size_t count)
{
    return UniquePtr<T[]>(static_cast<T*>(av_calloc(count, sizeof(T))));
}

inline AVHWFramesContext& get_frames_context(const AVBufferRef& reference)
{
    return *reinterpret_cast<AVHWFramesContext*>(reference.data);
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// A growable array on FFmpeg's heap. std::vector would need libstdc++ and exceptions.
#pragma once

#include "unique_ptr.h"

#include <span>

namespace cudavf {

template <class T>
    requires std::is_trivially_copyable_v<T>
class DynamicArray {
public:
    DynamicArray() = default;
    DynamicArray(DynamicArray&& other) noexcept { *this = std::move(other); }

    DynamicArray& operator=(DynamicArray&& other) noexcept
    {
        items_ = std::move(other.items_);
        size_ = std::exchange(other.size_, 0);
        return *this;
    }

    Status push_back(const T& item)
    {
        auto* items = static_cast<T*>(av_realloc_array(items_.get(), size_ + 1, sizeof(T)));
        TRY(check_allocation(items));
        std::ignore = items_.release();
        items_.reset(items);
        std::construct_at(items + size_++, item);
        return {};
    }

    void clear() { size_ = 0; }
    T& operator[](size_t index) const { return items_[index]; }
    T* begin() const { return items_.get(); }
    T* end() const { return begin() + size_; }
    size_t size() const { return size_; }

private:
    UniquePtr<T[]> items_;
    size_t size_ = 0;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// The mock driver's device and pinned memory: poisoned when new, fenced, and checked at every access.
#pragma once

#include <cstddef>
#include <cstdint>

namespace mock_cuda {

// Ends the process. A real driver might have let the same fault pass unseen.
[[noreturn]] void fail(const char* what);

inline void require(bool condition, const char* what)
{
    if (!condition)
        fail(what);
}

enum class Kind { device, page_locked };

struct Allocation {
    Kind kind;
    size_t bytes;
    const void* context;
    uint64_t id;
};

// Null when there is no room.
void* allocate(Kind kind, size_t bytes, const void* context);
void release(Kind kind, void* memory);

// Null if the byte is in none.
const Allocation* find_allocation(const void* address);

bool is_inside(Kind kind, const void* start, size_t bytes);
size_t bytes_held(Kind kind);
bool holds_memory(const void* context);
void release_all(const void* context);

// The allocation that the last access fell in.
inline struct Recent {
    uintptr_t start, end;
} recent;

inline void check_kernel_access(const void* address, size_t bytes)
{
    const auto start = reinterpret_cast<uintptr_t>(address);
    require(start % bytes == 0, "a kernel made a misaligned access");
    if (start < recent.start || start + bytes > recent.end)
        require(is_inside(Kind::device, address, bytes) || is_inside(Kind::page_locked, address, bytes),
                "a kernel reached outside device memory");
}

} // namespace mock_cuda

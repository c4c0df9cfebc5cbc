// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <new>

namespace mock_cuda {
namespace {

constexpr size_t fence_bytes = 512;
constexpr std::align_val_t alignment{fence_bytes};
constexpr size_t largest_allocation = size_t{4} << 30;
constexpr uint8_t poison = 0xa7;

std::map<uintptr_t, Allocation> allocations;
uint64_t last_id = 0;

bool is_poison(const uint8_t* start)
{
    return std::all_of(start, start + fence_bytes, [](uint8_t byte) { return byte == poison; });
}

} // namespace

void fail(const char* what)
{
    std::fprintf(stderr, "mock driver: %s\n", what);
    std::abort();
}

void* allocate(Kind kind, size_t bytes, const void* context)
{
    void* block =
        bytes > largest_allocation ? nullptr : operator new(bytes + 2 * fence_bytes, alignment, std::nothrow);
    if (!block)
        return nullptr;
    uint8_t* memory =
        static_cast<uint8_t*>(std::memset(block, poison, bytes + 2 * fence_bytes)) + fence_bytes;
    allocations[reinterpret_cast<uintptr_t>(memory)] = {kind, bytes, context, ++last_id};
    return memory;
}

void release(Kind kind, void* memory)
{
    const auto found = allocations.find(reinterpret_cast<uintptr_t>(memory));
    require(found != allocations.end() && found->second.kind == kind,
            "memory was freed that is not allocated");
    auto* start = static_cast<uint8_t*>(memory);
    require(is_poison(start - fence_bytes) && is_poison(start + found->second.bytes),
            "something wrote beside an allocation");
    allocations.erase(found);
    recent = {};
    operator delete(start - fence_bytes, alignment);
}

const Allocation* find_allocation(const void* address)
{
    const auto location = reinterpret_cast<uintptr_t>(address);
    const auto after = allocations.upper_bound(location);
    if (after == allocations.begin())
        return nullptr;
    const auto& [base, allocation] = *std::prev(after);
    return location < base + allocation.bytes ? &allocation : nullptr;
}

bool is_inside(Kind kind, const void* start, size_t bytes)
{
    const auto address = reinterpret_cast<uintptr_t>(start);
    const auto after = allocations.upper_bound(address);
    if (after == allocations.begin())
        return false;
    const auto& [base, allocation] = *std::prev(after);
    if (allocation.kind != kind || address + bytes > base + allocation.bytes)
        return false;
    if (kind == Kind::device)
        recent = {base, base + allocation.bytes};
    return true;
}

size_t bytes_held(Kind kind)
{
    size_t total = 0;
    for (const auto& [base, allocation] : allocations)
        total += allocation.kind == kind ? allocation.bytes : 0;
    return total;
}

bool holds_memory(const void* context)
{
    return std::ranges::any_of(allocations,
                               [&](const auto& entry) { return entry.second.context == context; });
}

void release_all(const void* context)
{
    for (const auto& [base, allocation] : std::map(allocations))
        if (allocation.context == context)
            release(allocation.kind, reinterpret_cast<void*>(base)); // NOLINT(performance-no-int-to-ptr)
}

} // namespace mock_cuda

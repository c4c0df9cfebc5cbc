// SPDX-License-Identifier: LGPL-2.1-or-later
// A compiler that takes this file can build the filters.
#include <algorithm>
#include <bit>
#include <expected>
#include <span>

#if defined(_MSC_VER) || !defined(__cpp_lib_expected)
#error "The filters need C++23, and the flags and extensions of GCC or clang."
#endif

static_assert(std::bit_cast<int>(0.0F) == 0 && std::ranges::empty(std::span<int>()));

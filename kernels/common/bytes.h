// SPDX-License-Identifier: LGPL-2.1-or-later
// Small arithmetic, and the ways in which kernels rearrange the bytes of words and vectors.
#pragma once

#include "intrinsics.h"

namespace cudavf {

template <class T>
DEVICE T compute_min(T a, T b)
{
    return b < a ? b : a;
}

template <class T>
DEVICE T compute_max(T a, T b)
{
    return a < b ? b : a;
}

DEVICE bool is_in_range(int i, int size)
{
    return static_cast<unsigned>(i) < static_cast<unsigned>(size);
}

// Selectors for permute_bytes(), which reads its digits from the right.
constexpr uint32_t low_word = 0x3210;
constexpr uint32_t high_word = 0x7654;
constexpr uint32_t selector_step = 0x1111; // added to a selector, moves each of its picks

// Not by ?:, which compilers may turn into a branch or an index, and registers have no index.
DEVICE uint32_t select_word(bool condition, uint32_t if_true, uint32_t if_false)
{
    return permute_bytes(if_false, if_true, condition ? high_word : low_word);
}

// The word that starts `skip` bytes, from 0 to 4, into `low` and goes on in `high`.
DEVICE uint32_t extract_word(uint32_t low, uint32_t high, int skip)
{
    return permute_bytes(low, high, low_word + selector_step * skip);
}

// Moves each byte `distance` positions up, and the top ones round to the bottom.
DEVICE uint32_t rotate_bytes(uint32_t word, int distance)
{
    return permute_bytes(word, word, high_word - selector_step * distance);
}

DEVICE uint32_t insert_byte(uint32_t word, int index, uint32_t byte)
{
    return permute_bytes(word, byte, (low_word & ~(0xf << 4 * index)) | 4 << 4 * index);
}

// The first `count` bytes of `head`, from 0 to 4, then the rest of `tail`.
DEVICE uint32_t splice_word(uint32_t head, uint32_t tail, int count)
{
    return permute_bytes(head, tail, low_word | (high_word - low_word) << 4 * count);
}

// The word's first pixel, all across it.
DEVICE uint32_t repeat_pixel(uint32_t word, int pixel_bytes)
{
    return permute_bytes(word, 0, pixel_bytes == 1 ? 0x0000 : pixel_bytes == 2 ? 0x1010 : low_word);
}

DEVICE uint32_t reverse_pixels(uint32_t word, int pixel_bytes)
{
    return permute_bytes(word, 0, pixel_bytes == 1 ? 0x0123 : pixel_bytes == 2 ? 0x1032 : low_word);
}

// Pixel `index` of `first`, then the same pixel of `second`, at the bottom of a word.
template <int pixel_bytes>
DEVICE uint32_t interleave_pixels(uint32_t first, uint32_t second, int index = 0)
{
    return permute_bytes(first, second, pixel_bytes == 1 ? 0x40 + 0x11 * index : 0x5410 + 0x2222 * index);
}

// Byte `index` of each of four words.
DEVICE uint32_t collect_bytes(uint32_t a, uint32_t b, uint32_t c, uint32_t d, int index = 0)
{
    return interleave_pixels<2>(interleave_pixels<1>(a, b, index), interleave_pixels<1>(c, d, index));
}

DEVICE Vector repeat_word(uint32_t word)
{
    return {{word, word, word, word}};
}

DEVICE Vector mask_vector(Vector v, uint32_t bits)
{
    UNROLL
    for (uint32_t& word : v.word)
        word &= bits;
    return v;
}

// The vector that starts `skip` bytes into `low` and goes on in `high`.
DEVICE Vector extract_vector(const Vector& low, const Vector& high, int skip)
{
    // Registers cannot be indexed, so whole words move in two fixed steps.
    uint32_t words[8];
    UNROLL
    for (int i = 0; i < 4; i++) {
        words[i] = low.word[i];
        words[i + 4] = high.word[i];
    }
    UNROLL
    for (int i = 0; i < 6; i++)
        words[i] = select_word(skip & 8, words[i + 2], words[i]);
    UNROLL
    for (int i = 0; i < 5; i++)
        words[i] = select_word(skip & 4, words[i + 1], words[i]);
    Vector v;
    UNROLL
    for (int i = 0; i < 4; i++)
        v.word[i] = extract_word(words[i], words[i + 1], skip & 3);
    return v;
}

// Bytes from `first` up to `end` come from `inside`.
DEVICE Vector splice_vector(Vector inside, const Vector& outside, int first, int end)
{
    const auto count_bytes = [](int count) { return compute_min(compute_max(count, 0), 4); };
    UNROLL
    for (int i = 0; i < 4; i++)
        inside.word[i] = splice_word(splice_word(outside.word[i], inside.word[i], count_bytes(first - 4 * i)),
                                     outside.word[i], count_bytes(end - 4 * i));
    return inside;
}

// A vector that shared memory can move in one access.
struct alignas(sizeof(Vector)) AlignedVector : Vector {};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Rows of an option table. An Options struct starts with its AVClass, and a table gives all its defaults.
#pragma once

#include "base/compat.h"
#include "cuda/readback_queue.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <climits>
#include <cstddef>

namespace cudavf::option {

constexpr int FLAGS = AV_OPT_FLAG_FILTERING_PARAM | AV_OPT_FLAG_VIDEO_PARAM;
constexpr int RUNTIME_FLAGS = FLAGS | AV_OPT_FLAG_RUNTIME_PARAM;

constexpr AVOption make_string_option(const char* name, const char* help, int offset,
                                      const char* default_value, int flags)
{
    return {name, help, offset, AV_OPT_TYPE_STRING, {.str = default_value}, 0, 0, flags, nullptr};
}

constexpr AVOption make_color_option(const char* name, const char* help, int offset,
                                     const char* default_value, int flags)
{
    return {name, help, offset, AV_OPT_TYPE_COLOR, {.str = default_value}, 0, 0, flags, nullptr};
}

constexpr AVOption make_int_option(const char* name, const char* help, int offset, int default_value,
                                   double min, double max, int flags)
{
    return {name, help, offset, AV_OPT_TYPE_INT, {.i64 = default_value}, min, max, flags, nullptr};
}

constexpr AVOption make_float_option(const char* name, const char* help, int offset, double default_value,
                                     double min, double max, int flags)
{
    return {name, help, offset, AV_OPT_TYPE_FLOAT, {.dbl = default_value}, min, max, flags, nullptr};
}

constexpr AVOption make_bool_option(const char* name, const char* help, int offset, bool default_value,
                                    int flags)
{
    return {name, help, offset, AV_OPT_TYPE_BOOL, {.i64 = default_value}, 0, 1, flags, nullptr};
}

// -1, or `auto`, leaves the choice to the filter.
constexpr AVOption make_auto_bool_option(const char* name, const char* help, int offset, int flags)
{
    return {name, help, offset, AV_OPT_TYPE_BOOL, {.i64 = -1}, -1, 1, flags, nullptr};
}

constexpr AVOption make_rational_option(const char* name, const char* help, int offset, int flags)
{
    return {name, help, offset, AV_OPT_TYPE_RATIONAL, {.dbl = 0}, 0, DBL_MAX, flags, nullptr};
}

constexpr AVOption make_duration_option(const char* name, const char* help, int offset, int flags)
{
    return {name,  help,   offset, AV_OPT_TYPE_DURATION, {.i64 = 0}, 0, static_cast<double>(INT64_MAX),
            flags, nullptr};
}

// Two ints, which are 0 by default.
constexpr AVOption make_size_option(const char* name, const char* help, int offset, int flags)
{
    return {name, help, offset, AV_OPT_TYPE_IMAGE_SIZE, {.str = nullptr}, 0, 0, flags, nullptr};
}

constexpr AVOption make_pixel_format_option(const char* name, const char* help, int offset, int flags)
{
    return {name, help, offset, AV_OPT_TYPE_PIXEL_FMT, {.i64 = AV_PIX_FMT_NONE}, -1, INT_MAX, flags, nullptr};
}

// A number from `default_value` to `last`, whose values have names in the given unit.
constexpr AVOption make_named_option(const char* name, const char* help, int offset, int default_value,
                                     int last, const char* unit, int flags)
{
    return {name,
            help,
            offset,
            AV_OPT_TYPE_INT,
            {.i64 = default_value},
            static_cast<double>(default_value),
            static_cast<double>(last),
            flags,
            unit};
}

// An enumeration from 0, its default, to `last`. Its values follow, with `name` as their unit.
template <class Enum>
constexpr AVOption make_enum_option(const char* name, const char* help, int offset, Enum last, int flags)
{
    return make_named_option(name, help, offset, 0, static_cast<int>(last), name, flags);
}

template <class Enum>
constexpr AVOption make_constant(const char* unit, const char* name, const char* help, Enum number, int flags)
{
    return {name, help, 0, AV_OPT_TYPE_CONST, {.i64 = static_cast<int64_t>(number)}, 0, 0, flags, unit};
}

constexpr auto make_async_depth_options(int offset)
{
    return std::array{
        make_enum_option("async_depth", "how many frames may be in flight while their results are pending",
                         offset, ReadbackQueue::max_depth, FLAGS),
        make_constant("async_depth", "auto",
                      "1, but the ffmpeg CLI pipelines input that is faster than real time", 0, FLAGS),
    };
}

constexpr std::array<AVOption, 2> add_alias(const AVOption& row, const char* name)
{
    AVOption alias = row;
    alias.name = name;
    return {row, alias};
}

constexpr AVOption with_default(AVOption row, int64_t value)
{
    row.default_val = {.i64 = value};
    return row;
}

// Concatenates groups of rows, and appends the terminator.
template <size_t... sizes>
constexpr auto make_table(const std::array<AVOption, sizes>&... groups)
{
    std::array<AVOption, (sizes + ... + 1)> rows{};
    auto next = rows.begin();
    ((next = std::copy(groups.begin(), groups.end(), next)), ...);
    return rows;
}

} // namespace cudavf::option

// SPDX-License-Identifier: LGPL-2.1-or-later
// Error results. The function that finds the cause of an error logs it.
#pragma once

#include "compat.h"

#include <cstdarg>
#include <expected>

// Returns early if a Status is an error.
#define TRY(expression)                                                                                      \
    do {                                                                                                     \
        if (const cudavf::Status status_ = (expression); status_.is_error())                                 \
            return cudavf::Failure{status_.code};                                                            \
    } while (false)

// Evaluates to the value of a Result, or returns early with its error.
#define TRY_VALUE(...)                                                                                       \
    __extension__({                                                                                          \
        auto result_ = (__VA_ARGS__);                                                                        \
        if (!result_)                                                                                        \
            return cudavf::Failure{result_.error().code};                                                    \
        *std::move(result_);                                                                                 \
    })

namespace cudavf {

// A negative AVERROR. It converts to the return type of any function that can fail, C callbacks included.
struct [[nodiscard]] Failure {
    int code;

    constexpr operator int() const { return code; }
};

// 0 or a negative AVERROR, as FFmpeg's functions return.
struct [[nodiscard]] Status {
    int code;

    constexpr Status(int error_code = 0) : code(error_code) {}
    constexpr Status(Failure failure) : code(failure.code) {}
    constexpr bool is_error() const { return code < 0; }
};

template <class T>
struct [[nodiscard]] Result : std::expected<T, Failure> {
    using std::expected<T, Failure>::expected;
    constexpr Result(Failure failure) : std::expected<T, Failure>(std::unexpect, failure) {}

    constexpr Status get_status() const { return *this ? Status{} : this->error(); }
};

av_printf_format(2, 3) inline Failure log_invalid_argument(void* log, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    av_vlog(log, AV_LOG_ERROR, format, arguments);
    va_end(arguments);
    return {AVERROR(EINVAL)};
}

template <class Pointer>
Status check_allocation(const Pointer& pointer)
{
    return pointer ? 0 : AVERROR(ENOMEM);
}

} // namespace cudavf

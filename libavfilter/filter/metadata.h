// SPDX-License-Identifier: LGPL-2.1-or-later
// Attaches a filter's results to a frame as text.
#pragma once

#include "base/errors.h"

#include <cstdarg>
#include <cstdio>

namespace cudavf {

av_printf_format(3, 4) inline Status set_metadata(AVFrame& frame, const char* key, const char* format, ...)
{
    char text[64];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return av_dict_set(&frame.metadata, key, text, 0);
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Inserts the transfers and conversions that a link needs.
#pragma once

#include "base/errors.h"

namespace cudavf {

// A filter to insert, and why.
struct AutoFilter {
    const char* name;
    const char* reason; // completes "FILTER ..."; null if the graph has asked for the filter
    const char* options = "";
    AVBufferRef* device = nullptr;
};

// Afterward, `link` ends at the new filter. Fails, with a message that names the filter to add, if automatic
// conversion is disabled.
Result<AVFilterContext*> insert_auto_filter(AVFilterLink& link, const AutoFilter& auto_filter,
                                            bool is_allowed);

} // namespace cudavf

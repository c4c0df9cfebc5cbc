// SPDX-License-Identifier: LGPL-2.1-or-later
// Compiled once for each variant: NAME is its name, and VARIANT the method, the path and the source layout.
#include "convert.h"

#define CONVERT_KERNEL(method, path, kind)                                                                   \
    KERNEL(NAME, cudavf::ConvertParams, cudavf::tuning::block_threads,                                       \
           cudavf::tuning::get_resident_convert_blocks(                                                      \
               cudavf::ColorMethod::method, cudavf::ConversionPath::path, cudavf::SrcLayout::kind))          \
    {                                                                                                        \
        cudavf::ConvertKernel<cudavf::ColorMethod::method, cudavf::ConversionPath::path,                     \
                              cudavf::SrcLayout::kind>(params)                                               \
            .convert_tile();                                                                                 \
    }

WITH_VARIANT(CONVERT_KERNEL, VARIANT)

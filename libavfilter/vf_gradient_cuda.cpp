// SPDX-License-Identifier: LGPL-2.1-or-later
// sobel_cuda and the related filters. An operator needs a mask in kernels/stencil/operators.h, a line here
// and a section in filters.ini.
#include "filter/adapter.h"
#include "gradient/gradient_filter.h"

#define LIST_VARIANT(name, op, storage, features)                                                            \
    {{cudavf::Storage::storage, cudavf::Features::features}, PTX(name)},

#define GRADIENT_FILTER(op, norms, description)                                                              \
    namespace {                                                                                              \
    struct op##_filter : cudavf::GradientFilter {                                                            \
        static constexpr const char* name = #op "_cuda";                                                     \
        static constexpr auto& option_table = cudavf::gradient_option_table<cudavf::NormChoice::norms>;      \
        static constexpr cudavf::Variant<cudavf::GradientKey> kernels[]{                                     \
            FOR_EACH_VARIANT_OF_##op(LIST_VARIANT)};                                                         \
        op##_filter(cudavf::FilterContext& context, const Options& options)                                  \
            : GradientFilter(context, options, kernels)                                                      \
        {                                                                                                    \
        }                                                                                                    \
    };                                                                                                       \
    }                                                                                                        \
    extern "C" constinit const cudavf::FilterDefinition ff_vf_##op##_cuda =                                  \
        cudavf::FilterAdapter<op##_filter>::make_definition(description, cudavf::Timeline::supported)

#if CONFIG_SOBEL_CUDA_FILTER
GRADIENT_FILTER(sobel, all, "Apply the Sobel operator using CUDA.");
#endif

#if CONFIG_PREWITT_CUDA_FILTER
GRADIENT_FILTER(prewitt, all, "Apply the Prewitt operator using CUDA.");
#endif

#if CONFIG_SCHARR_CUDA_FILTER
GRADIENT_FILTER(scharr, all, "Apply the Scharr operator using CUDA.");
#endif

#if CONFIG_ROBERTS_CUDA_FILTER
GRADIENT_FILTER(roberts, lengths, "Apply the Roberts operator using CUDA.");
#endif

#if CONFIG_KIRSCH_CUDA_FILTER
GRADIENT_FILTER(kirsch, none, "Apply the Kirsch operator using CUDA.");
#endif

# shellcheck shell=sh disable=SC2034,SC2154 # FFmpeg's configure, which sources this, has the other end of each variable
# Registers the filters. Where the toolchain cannot build them it says so, and FFmpeg builds as it does without
# this project.

cudavf_path=$source_path/libavfilter/cudavf
# shellcheck source=/dev/null
. "$cudavf_path/generated/filters.sh"
# shellcheck source=/dev/null
. "$cudavf_path/toolchain/advice.sh"

append CONFIG_EXTRA cuda_transfer cudavf
cuda_transfer_deps="ffnvcodec cudavf_cxx"
cudavf_deps="$cuda_transfer_deps cudavf_kernels"

append ass_filter_suggest cudavf
append crop_filter_suggest cudavf
append subtitles_filter_suggest cudavf
append hwdownload_filter_suggest cuda_transfer
append hwupload_cuda_filter_suggest cuda_transfer

cudavf_stock_filters=
for cudavf_filter in $cudavf_filters; do
    eval "full_filter_name_$cudavf_filter=vf_$cudavf_filter"
    # shellcheck disable=SC2086 # a list of words
    if is_in "${cudavf_filter}_filter" $FILTER_LIST; then
        append cudavf_stock_filters "$cudavf_filter"
    else
        append FILTER_LIST "${cudavf_filter}_filter"
    fi
done

cudavf_advise() {
    warn "The cudavf filters are left out. $(cudavf_advice "$1")"
}

# configure calls this once it has looked for the libraries, and before it resolves the dependencies.
# shellcheck disable=SC2046,SC2086,SC3044 # lists of words, and a function of configure
cudavf_check_toolchain() {
    test_cxx -std=gnu++23 <"$cudavf_path/toolchain/probe.cpp" && enable cudavf_cxx
    enabled_any cuda_nvcc cuda_llvm && echo 'constinit int probe = 0;' | test_nvcc -std=c++20 && enable cudavf_kernels

    enabled ffnvcodec || cudavf_advise headers
    enabled cudavf_cxx || cudavf_advise compiler
    enabled cudavf_kernels || cudavf_advise kernels
    enabled_any $(add_suffix _filter $cudavf_filters) || cudavf_advise flags
    if [ -n "$cudavf_untested" ]; then
        warn "The cudavf filters are untested with FFmpeg $cudavf_untested."
    fi

    for cudavf_filter in $cudavf_filters; do
        # Where ours cannot be built, FFmpeg's filter of that name stays.
        if enabled_all $cudavf_deps || ! is_in "$cudavf_filter" $cudavf_stock_filters; then
            eval append "${cudavf_filter}_filter_select" cudavf "\$cudavf_needs_of_$cudavf_filter"
        fi
    done
}

# shellcheck shell=sh
# What configure and ./run add say about each thing that the filters need.

cudavf_advice() {
    case $1 in
    headers)
        echo "They need nv-codec-headers 11.1 or later: run 'make install' in a release from" \
            "https://github.com/FFmpeg/nv-codec-headers, where pkg-config will find it." \
            "With --disable-autodetect, configure also needs --enable-ffnvcodec."
        ;;
    compiler)
        echo "They need a C++23 compiler: g++ 12, clang++ 19 or later, or MinGW-w64 on Windows, but not MSVC." \
            "Name it to configure with --cxx."
        ;;
    kernels)
        echo "They need clang 14 or later for their kernels, which is the package clang on most systems." \
            "Name another with --nvcc, such as --nvcc=clang-22." \
            "With --disable-autodetect, configure also needs --enable-cuda-llvm."
        ;;
    flags)
        echo "The flags of configure turn them all off. Add --enable-filter='*_cuda'."
        ;;
    esac
}

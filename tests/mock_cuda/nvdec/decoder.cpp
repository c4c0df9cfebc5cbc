// SPDX-License-Identifier: LGPL-2.1-or-later
// A mock libnvcuvid.so.1. It decodes nothing: it hands out known pictures, in surfaces that are laid out
// as NVDEC's are. tests/cli/test_decoder.py has the same formula.
#include "tests/mock_cuda/codec_support.h"

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

using namespace mock_cuda;

namespace {

constexpr unsigned pitch_alignment = 512;
constexpr uint8_t unwritten = 0xee;

std::atomic<unsigned> pictures_decoded = 0;

uint8_t compute_known_sample(unsigned picture, unsigned component, unsigned x, unsigned y)
{
    return 16 + (x * (component + 1) + y * 3 + x * y / 16 + picture * 7 + component * 40) % 220;
}

struct Decoder {
    CUVIDDECODECREATEINFO info;
    CUcontext context;
    std::mutex lock{};
    std::map<int, unsigned> picture_in_slot{};
    std::map<CUdeviceptr, bool> is_mapped{};

    unsigned pitch() const
    {
        return (info.ulTargetWidth + pitch_alignment - 1) / pitch_alignment * pitch_alignment;
    }

    // Chroma starts on an even row, whatever the height that was asked for. Where the real decoder has to
    // halve chroma's height, it leaves the last row of an odd picture unwritten. This one, which is not told
    // the picture's height, always does.
    std::vector<uint8_t> surface(unsigned picture) const
    {
        const size_t rows = (info.ulTargetHeight + 1) & ~1;
        std::vector<uint8_t> bytes(pitch() * rows * 3 / 2, unwritten);
        for (unsigned y = 0; y < info.ulTargetHeight; y++)
            for (unsigned x = 0; x < info.ulTargetWidth; x++)
                bytes[y * pitch() + x] = compute_known_sample(picture, 0, x, y);
        for (unsigned y = 0; y < rows / 2 - (info.ChromaFormat >= cudaVideoChromaFormat_422); y++)
            for (unsigned x = 0; x < ((info.ulTargetWidth + 1) & ~1); x++)
                bytes[(rows + y) * pitch() + x] = compute_known_sample(picture, 1 + x % 2, x / 2, y);
        return bytes;
    }

    CUdeviceptr free_surface(size_t bytes)
    {
        for (const auto& [surface, mapped] : is_mapped)
            if (!mapped)
                return surface;
        CUdeviceptr surface = 0;
        if (is_mapped.size() < info.ulNumOutputSurfaces)
            check(cuda().cuMemAlloc(&surface, bytes));
        return surface;
    }
};

Decoder& get_decoder(CUvideodecoder handle)
{
    auto& decoder = *static_cast<Decoder*>(handle);
    require_condition(current_context() == decoder.context, "the decoder's context is not current");
    return decoder;
}

} // namespace

CODEC_API CUresult cuvidGetDecoderCaps(CUVIDDECODECAPS* caps)
{
    caps->bIsSupported = caps->nBitDepthMinus8 == 0 && caps->eCodecType != cudaVideoCodec_AV1; // as on Hopper
    caps->nMinWidth = caps->nMinHeight = 48;
    caps->nMaxWidth = caps->nMaxHeight = 4096;
    caps->nMaxMBCount = 65536;
    return CUDA_SUCCESS;
}

CODEC_API CUresult cuvidCreateDecoder(CUvideodecoder* handle, CUVIDDECODECREATEINFO* info)
{
    if (info->OutputFormat != cudaVideoSurfaceFormat_NV12) // GPUs before Blackwell reject NV16 too
        return CUDA_ERROR_UNKNOWN;
    require_condition(info->ulTargetWidth == info->ulWidth && info->ulTargetHeight == info->ulHeight,
                      "scaling is not modelled");
    *handle = new Decoder{*info, current_context()};
    return CUDA_SUCCESS;
}

CODEC_API CUresult cuvidDestroyDecoder(CUvideodecoder handle)
{
    Decoder* decoder = &get_decoder(handle);
    for (const auto& [surface, mapped] : decoder->is_mapped) {
        require_condition(!mapped, "the decoder was destroyed with a surface mapped");
        check(cuda().cuMemFree(surface));
    }
    delete decoder;
    return CUDA_SUCCESS;
}

CODEC_API CUresult cuvidDecodePicture(CUvideodecoder handle, CUVIDPICPARAMS* picture)
{
    Decoder& decoder = get_decoder(handle);
    const std::lock_guard lock(decoder.lock);
    decoder.picture_in_slot[picture->CurrPicIdx] = pictures_decoded++;
    return CUDA_SUCCESS;
}

CODEC_API CUresult cuvidMapVideoFrame64(CUvideodecoder handle, int slot, CUdeviceptr* surface,
                                        unsigned* pitch, CUVIDPROCPARAMS* params)
{
    Decoder& decoder = get_decoder(handle);
    const std::lock_guard lock(decoder.lock);
    const std::vector<uint8_t> bytes = decoder.surface(decoder.picture_in_slot.at(slot));
    *surface = decoder.free_surface(bytes.size());
    if (!*surface)
        return CUDA_ERROR_UNKNOWN;
    decoder.is_mapped[*surface] = true;
    *pitch = decoder.pitch();
    return cuda().cuMemcpyHtoDAsync(*surface, bytes.data(), bytes.size(), params->output_stream);
}

CODEC_API CUresult cuvidUnmapVideoFrame64(CUvideodecoder handle, CUdeviceptr surface)
{
    Decoder& decoder = get_decoder(handle);
    const std::lock_guard lock(decoder.lock);
    require_condition(decoder.is_mapped[surface], "a surface was unmapped that is not mapped");
    decoder.is_mapped[surface] = false;
    return CUDA_SUCCESS;
}

// FFmpeg will not load a library that lacks any of these.
#define UNSUPPORTED(function)                                                                                \
    CODEC_API CUresult function()                                                                            \
    {                                                                                                        \
        return CUDA_ERROR_UNKNOWN;                                                                           \
    }

UNSUPPORTED(cuvidGetDecodeStatus)
UNSUPPORTED(cuvidReconfigureDecoder)
UNSUPPORTED(cuvidCtxLockCreate)
UNSUPPORTED(cuvidCtxLockDestroy)
UNSUPPORTED(cuvidCtxLock)
UNSUPPORTED(cuvidCtxUnlock)
UNSUPPORTED(cuvidCreateVideoSource)
UNSUPPORTED(cuvidCreateVideoSourceW)
UNSUPPORTED(cuvidDestroyVideoSource)
UNSUPPORTED(cuvidSetVideoSourceState)
UNSUPPORTED(cuvidGetVideoSourceState)
UNSUPPORTED(cuvidGetSourceVideoFormat)
UNSUPPORTED(cuvidGetSourceAudioFormat)
UNSUPPORTED(cuvidCreateVideoParser)
UNSUPPORTED(cuvidParseVideoData)
UNSUPPORTED(cuvidDestroyVideoParser)

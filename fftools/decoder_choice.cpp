// SPDX-License-Identifier: LGPL-2.1-or-later
// Chooses between NVDEC and a software decoder where FFmpeg cannot fall back by itself.
#include "base/compat.h"
#include "ffmpeg_hooks.h"

extern "C" {
#include "libavcodec/avcodec.h"
}

#include <cstdlib>

namespace {

bool query_support(const CudaFunctions& cuda, const CuvidFunctions& cuvid, int gpu_index,
                   const AVCodecParameters& stream)
{
    const AVPixFmtDescriptor* format = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(stream.format));
    CUVIDDECODECAPS caps{};
    caps.eCodecType = cudaVideoCodec_AV1;
    caps.eChromaFormat = cudaVideoChromaFormat_420;
    caps.nBitDepthMinus8 = format ? format->comp[0].depth - 8 : 0;
    CUdevice gpu = 0;
    CUcontext context = nullptr;
    if (cuda.cuInit(0) || cuda.cuDeviceGet(&gpu, gpu_index) || cuda.cuCtxCreate(&context, 0, gpu))
        return false;
    const bool has_decoder = cuvid.cuvidGetDecoderCaps(&caps) == CUDA_SUCCESS && caps.bIsSupported;
    cuda.cuCtxDestroy(context);
    return has_decoder && (!format || format->log2_chroma_h == 1) && stream.width >= caps.nMinWidth &&
           stream.height >= caps.nMinHeight && stream.width <= static_cast<int>(caps.nMaxWidth) &&
           stream.height <= static_cast<int>(caps.nMaxHeight);
}

} // namespace

// FFmpeg's own AV1 decoder has no software path, so the choice must be made before it is opened.
int cuda_needs_software_decoder(const AVCodecParameters* stream, const char* device)
{
    const AVCodec* decoder = avcodec_find_decoder(stream->codec_id);
    if (stream->codec_id != AV_CODEC_ID_AV1 || !decoder || avcodec_get_hw_config(decoder, 0))
        return 0;
    CudaFunctions* cuda = nullptr;
    CuvidFunctions* cuvid = nullptr;
    const bool is_supported =
        cuda_load_functions(&cuda, nullptr) >= 0 && cuvid_load_functions(&cuvid, nullptr) >= 0 &&
        query_support(*cuda, *cuvid, device ? static_cast<int>(std::strtol(device, nullptr, 0)) : 0, *stream);
    cuvid_free_functions(&cuvid);
    cuda_free_functions(&cuda);
    return !is_supported;
}

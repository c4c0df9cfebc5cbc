// SPDX-License-Identifier: LGPL-2.1-or-later
// A mock libnvidia-encode.so.1. It holds its client to the rules of nvEncodeAPI.h, and each packet is the
// picture that it read, as raw video. It works on a real GPU too.
#include "tests/mock_cuda/codec_support.h"

#include <algorithm>
#include <cstring>
#include <list>
#include <vector>

using namespace mock_cuda;

namespace {

template <class T>
T attribute_of(const void* pointer, int attribute)
{
    const auto get = reinterpret_cast<CUresult (*)(unsigned, const int*, void**, const void*)>(
        dlsym(cuda().lib, "cuPointerGetAttributes"));
    T value{};
    void* location = &value;
    check(get(1, &attribute, &location, pointer));
    return value;
}

struct Resource {
    NV_ENC_REGISTER_RESOURCE as_registered;
    uint64_t buffer_id;
    bool is_mapped = false;

    void check_alive() const
    {
        require_condition(attribute_of<uint64_t>(as_registered.resourceToRegister, pointer_buffer_id) ==
                              buffer_id,
                          "a buffer was freed while it was registered");
    }
};

struct Bitstream {
    const Resource* input = nullptr;
    NV_ENC_PIC_PARAMS picture{};
    std::vector<uint8_t> bytes{};
};

// Where a plane lies, as NVENC infers it from the registered height and pitch, and how much of it is encoded.
struct Rows {
    size_t offset, pitch, bytes, count;
};

std::vector<Rows> planes_of(const NV_ENC_REGISTER_RESOURCE& resource, size_t width, size_t height)
{
    const size_t pitch = resource.pitch;
    const size_t luma = pitch * resource.height;
    const size_t half_width = (width + 1) / 2;
    const size_t half_height = (height + 1) / 2;
    const auto three_planes = [&](size_t row) {
        return std::vector<Rows>{
            {0, pitch, row, height}, {luma, pitch, row, height}, {2 * luma, pitch, row, height}};
    };
    switch (resource.bufferFormat) {
    case NV_ENC_BUFFER_FORMAT_NV12:
        return {{0, pitch, width, height}, {luma, pitch, 2 * half_width, half_height}};
    case NV_ENC_BUFFER_FORMAT_YUV420_10BIT:
        return {{0, pitch, 2 * width, height}, {luma, pitch, 4 * half_width, half_height}};
    case NV_ENC_BUFFER_FORMAT_YV12: // V lies first, and the packet has U first
        return {{0, pitch, width, height},
                {luma + pitch / 2 * ((resource.height + 1) / 2), pitch / 2, half_width, half_height},
                {luma, pitch / 2, half_width, half_height}};
    case NV_ENC_BUFFER_FORMAT_YUV444:
        return three_planes(width);
    case NV_ENC_BUFFER_FORMAT_YUV444_10BIT:
        return three_planes(2 * width);
    default:
        return {{0, pitch, 4 * width, height}};
    }
}

struct Session {
    CUcontext context;
    CUstream stream = nullptr;
    unsigned width = 0, height = 0;
    std::list<Resource> resources{};
    size_t max_resource_count = 0;
    bool is_hevc = false;

    static Session& of(void* handle)
    {
        auto& session = *static_cast<Session*>(handle);
        require_condition(current_context() == session.context, "the encoder's context is not current");
        return session;
    }

    Resource& resource(const void* handle)
    {
        const auto found =
            std::ranges::find(resources, handle, [](const Resource& r) -> const void* { return &r; });
        require_condition(found != resources.end(), "a resource is not registered");
        found->check_alive();
        return *found;
    }

    // As late as NVENC may, and in the order of its own stream alone.
    std::vector<uint8_t> read(const Resource& input) const
    {
        std::vector<uint8_t> bytes;
        for (const Rows& rows : planes_of(input.as_registered, width, height)) {
            bytes.resize(bytes.size() + rows.bytes * rows.count);
            CUDA_MEMCPY2D copy{};
            copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
            copy.srcDevice =
                reinterpret_cast<CUdeviceptr>(input.as_registered.resourceToRegister) + rows.offset;
            copy.srcPitch = rows.pitch;
            copy.dstMemoryType = CU_MEMORYTYPE_HOST;
            copy.dstHost = bytes.data() + bytes.size() - rows.bytes * rows.count;
            copy.dstPitch = copy.WidthInBytes = rows.bytes;
            copy.Height = rows.count;
            check(cuda().cuMemcpy2DAsync(&copy, stream));
            check(cuda().cuStreamSynchronize(stream));
        }
        return bytes;
    }
};

NVENCSTATUS register_resource(void* handle, NV_ENC_REGISTER_RESOURCE* params)
{
    Session& session = Session::of(handle);
    const void* memory = params->resourceToRegister;
    require_condition(attribute_of<CUcontext>(memory, pointer_context) == session.context,
                      "a frame belongs to another context than the encoder");
    require_condition(params->width >= session.width && params->height >= session.height,
                      "a frame is smaller than the encoder's pictures");
    require_condition(params->pitch % 4 == 0, "a pitch is no multiple of 4");
    params->registeredResource =
        &session.resources.emplace_back(Resource{*params, attribute_of<uint64_t>(memory, pointer_buffer_id)});
    session.max_resource_count = std::max(session.max_resource_count, session.resources.size());
    return NV_ENC_SUCCESS;
}

NVENCSTATUS unregister_resource(void* handle, NV_ENC_REGISTERED_PTR registered)
{
    Session& session = Session::of(handle);
    require_condition(!session.resource(registered).is_mapped,
                      "a resource was unregistered while it was mapped");
    session.resources.remove_if([&](const Resource& resource) { return &resource == registered; });
    return NV_ENC_SUCCESS;
}

NVENCSTATUS map_resource(void* handle, NV_ENC_MAP_INPUT_RESOURCE* params)
{
    Resource& resource = Session::of(handle).resource(params->registeredResource);
    resource.is_mapped = true;
    params->mappedResource = &resource;
    params->mappedBufferFmt = resource.as_registered.bufferFormat;
    return NV_ENC_SUCCESS;
}

NVENCSTATUS initialize_encoder(void* handle, NV_ENC_INITIALIZE_PARAMS* params)
{
    Session& session = Session::of(handle);
    session.width = params->encodeWidth;
    session.height = params->encodeHeight;
    session.is_hevc = std::memcmp(&params->encodeGUID, &NV_ENC_CODEC_HEVC_GUID, sizeof(GUID)) == 0;
    return session.width % 2 || session.height % 2 ? NV_ENC_ERR_INVALID_PARAM : NV_ENC_SUCCESS;
}

// Raw video has no room for it, so the tests read it from the log.
void print_hdr_metadata([[maybe_unused]] const NV_ENC_PIC_PARAMS_HEVC& picture)
{
#if NVENCAPI_MAJOR_VERSION >= 13
    if (picture.pMasteringDisplay && picture.pMaxCll)
        std::fprintf(stderr, "mock encoder: max_luminance=%u MaxCLL=%u\n", picture.pMasteringDisplay->maxLuma,
                     picture.pMaxCll->maxContentLightLevel);
#endif
}

NVENCSTATUS encode_picture(void* handle, NV_ENC_PIC_PARAMS* picture)
{
    if (picture->encodePicFlags & NV_ENC_PIC_FLAG_EOS)
        return NV_ENC_SUCCESS;
    const Resource& input = Session::of(handle).resource(picture->inputBuffer);
    require_condition(picture->inputPitch == input.as_registered.pitch,
                      "a frame's pitch is not the registered one");
    if (Session::of(handle).is_hevc)
        print_hdr_metadata(picture->codecPicParams.hevcPicParams);
    *static_cast<Bitstream*>(picture->outputBitstream) = {&input, *picture};
    return NV_ENC_SUCCESS;
}

NVENCSTATUS lock_bitstream(void* handle, NV_ENC_LOCK_BITSTREAM* params)
{
    Session& session = Session::of(handle);
    auto& bitstream = *static_cast<Bitstream*>(params->outputBitstream);
    require_condition(session.resource(bitstream.input).is_mapped,
                      "a frame was unmapped before it was encoded");
    bitstream.bytes = session.read(*bitstream.input);
    params->bitstreamBufferPtr = bitstream.bytes.data();
    params->bitstreamSizeInBytes = bitstream.bytes.size();
    params->outputTimeStamp = bitstream.picture.inputTimeStamp;
    params->outputDuration = bitstream.picture.inputDuration;
    params->frameIdx = bitstream.picture.frameIdx;
    params->pictureType = NV_ENC_PIC_TYPE_IDR;
    return NV_ENC_SUCCESS;
}

NVENCSTATUS destroy_encoder(void* handle)
{
    require_condition(Session::of(handle).resources.empty(),
                      "the encoder was destroyed with resources registered");
    std::fprintf(stderr, "mock encoder: max_resource_count=%zu\n", Session::of(handle).max_resource_count);
    delete static_cast<Session*>(handle);
    return NV_ENC_SUCCESS;
}

// For a call that has nothing to check.
template <class Work>
constexpr auto succeeding(Work)
{
    return [](auto... arguments) {
        Work{}(arguments...);
        return NV_ENC_SUCCESS;
    };
}

const GUID codecs[] = {NV_ENC_CODEC_H264_GUID, NV_ENC_CODEC_HEVC_GUID};

} // namespace

CODEC_API NVENCSTATUS NvEncodeAPIGetMaxSupportedVersion(uint32_t* version)
{
    *version = NVENCAPI_MAJOR_VERSION << 4 | NVENCAPI_MINOR_VERSION;
    return NV_ENC_SUCCESS;
}

CODEC_API NVENCSTATUS NvEncodeAPICreateInstance(NV_ENCODE_API_FUNCTION_LIST* functionList)
{
    NV_ENCODE_API_FUNCTION_LIST* api = functionList;
    api->nvEncRegisterResource = register_resource;
    api->nvEncUnregisterResource = unregister_resource;
    api->nvEncMapInputResource = map_resource;
    api->nvEncEncodePicture = encode_picture;
    api->nvEncLockBitstream = lock_bitstream;
    api->nvEncDestroyEncoder = destroy_encoder;
    api->nvEncUnmapInputResource = succeeding(
        [](void* handle, void* mapped) { Session::of(handle).resource(mapped).is_mapped = false; });
    api->nvEncOpenEncodeSessionEx = succeeding(
        [](auto* params, void** handle) { *handle = new Session{static_cast<CUcontext>(params->device)}; });
    api->nvEncInitializeEncoder = initialize_encoder;
    api->nvEncSetIOCudaStreams = succeeding([](void* handle, void* input, void*) {
        Session::of(handle).stream = *static_cast<CUstream*>(input);
    });
    api->nvEncGetEncodeGUIDCount = succeeding([](void*, uint32_t* count) { *count = std::size(codecs); });
    api->nvEncGetEncodeGUIDs =
        succeeding([](void*, GUID* guids, uint32_t, uint32_t*) { std::ranges::copy(codecs, guids); });
    api->nvEncGetEncodeCaps = succeeding([](void*, GUID, auto* params, int* value) {
        *value = params->capsToQuery == NV_ENC_CAPS_WIDTH_MAX || params->capsToQuery == NV_ENC_CAPS_HEIGHT_MAX
                     ? 8192
                     : 3;
    });
    api->nvEncGetEncodePresetConfigEx = succeeding([](void*, GUID, GUID, auto, auto* preset) {
        preset->presetCfg.gopLength = preset->presetCfg.frameIntervalP = 1;
    });
    api->nvEncGetSequenceParams =
        succeeding([](void*, auto* payload) { *payload->outSPSPPSPayloadSize = 0; });
    api->nvEncCreateBitstreamBuffer =
        succeeding([](void*, auto* params) { params->bitstreamBuffer = new Bitstream; });
    api->nvEncDestroyBitstreamBuffer =
        succeeding([](void*, void* buffer) { delete static_cast<Bitstream*>(buffer); });
    api->nvEncUnlockBitstream = succeeding([](auto...) {});
    api->nvEncReconfigureEncoder = succeeding([](auto...) {});
    return NV_ENC_SUCCESS;
}

// SPDX-License-Identifier: LGPL-2.1-or-later
// Decodes a video, runs it through CUDA filters and encodes it, on FFmpeg's public API alone.
//
//   c++ -std=c++23 transcode.cpp $(pkg-config --static --cflags --libs libavfilter libavformat) -o transcode
//   ./transcode in.mp4 out.mkv pad_cuda=1280:720:fit=contain:transpose=auto:format=yuv420p
extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavformat/avformat.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/pixdesc.h>
}

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <utility>

namespace {

struct AvDeleter {
    void operator()(AVBufferRef* buffer) const { av_buffer_unref(&buffer); }
    void operator()(AVBufferSrcParameters* parameters) const { av_free(parameters); }
    void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
    void operator()(AVFilterGraph* graph) const { avfilter_graph_free(&graph); }
    void operator()(AVFormatContext* file) const { avformat_close_input(&file); } // closes an output too
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
};

template <class T>
using UniquePtr = std::unique_ptr<T, AvDeleter>;

int check_result(int result, const char* step)
{
    if (result >= 0)
        return result;
    char reason[AV_ERROR_MAX_STRING_SIZE];
    std::fprintf(stderr, "Cannot %s: %s\n", step, av_make_error_string(reason, sizeof reason, result));
    std::exit(EXIT_FAILURE);
}

template <class T>
UniquePtr<T> take_ownership(T* object)
{
    check_result(object ? 0 : AVERROR(ENOMEM), "allocate");
    return UniquePtr<T>(object);
}

// Returns false for EAGAIN and EOF, and exits on any other error.
bool has_output(int result, const char* step)
{
    return result != AVERROR(EAGAIN) && result != AVERROR_EOF && check_result(result, step) >= 0;
}

// Takes CUDA frames, and is set up from the first.
class Encoder {
public:
    explicit Encoder(const char* path) : path_(path) {}

    void write_frame(const AVFrame& frame, AVRational time_base)
    {
        if (!codec_)
            open_output(frame, time_base);
        if (codec_->hw_frames_ctx)
            return encode_frame(&frame);
        const auto copy = take_ownership(av_frame_alloc());
        check_result(av_hwframe_transfer_data(copy.get(), &frame, 0), "download");
        check_result(av_frame_copy_props(copy.get(), &frame), "download");
        encode_frame(copy.get());
    }

    // The filter that converts any frames to what the encoder was opened for.
    std::string get_conversion() const
    {
        if (!codec_)
            return "null";
        const bool is_hd =
            codec_->width >= 1280 || codec_->height > 576; // players go by this if there is no tag
        const int matrix = codec_->colorspace != AVCOL_SPC_UNSPECIFIED ? codec_->colorspace
                           : is_hd                                     ? AVCOL_SPC_BT709
                                                                       : AVCOL_SPC_BT470BG;
        return "pad_cuda=" + std::to_string(codec_->width) + ":" + std::to_string(codec_->height) +
               ":fit=stretch:format=" + av_get_pix_fmt_name(sw_format_) +
               ":out_color_matrix=" + std::to_string(matrix) +
               ":out_range=" + (codec_->color_range == AVCOL_RANGE_JPEG ? "pc" : "tv");
    }

    void finish_output()
    {
        check_result(codec_ ? 0 : AVERROR_EOF, "find a frame");
        encode_frame(nullptr);
        check_result(av_write_trailer(file_.get()), "finish the output");
    }

private:
    bool try_codec(const char* name, const AVFrame& frame, AVRational time_base)
    {
        const AVCodec* encoder = avcodec_find_encoder_by_name(name);
        if (!encoder)
            return false;
        const bool on_gpu = encoder->capabilities & AV_CODEC_CAP_HARDWARE;
        const auto* pool = reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data);
        codec_ = take_ownership(avcodec_alloc_context3(encoder));
        sw_format_ = pool->sw_format;
        codec_->pix_fmt = on_gpu ? AV_PIX_FMT_CUDA : pool->sw_format;
        codec_->hw_frames_ctx = on_gpu ? av_buffer_ref(frame.hw_frames_ctx) : nullptr;
        codec_->width = frame.width;
        codec_->height = frame.height;
        codec_->sample_aspect_ratio = frame.sample_aspect_ratio;
        codec_->time_base = time_base;
        copy_frame_properties(frame);
        codec_->flags |= file_->oformat->flags & AVFMT_GLOBALHEADER ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
        return avcodec_open2(codec_.get(), encoder, nullptr) >= 0;
    }

    // The encoder writes these into the bitstream, and hands them on to the container.
    void copy_frame_properties(const AVFrame& frame)
    {
        codec_->colorspace = frame.colorspace;
        codec_->color_range = frame.color_range;
        codec_->color_primaries = frame.color_primaries;
        codec_->color_trc = frame.color_trc;
        codec_->chroma_sample_location = frame.chroma_location;
        // A rotation that the filters have not applied, mastering metadata and light levels.
        for (const AVFrameSideData* data : std::span(frame.side_data, frame.nb_side_data))
            if (av_frame_side_data_desc(data->type)->props & AV_SIDE_DATA_PROP_GLOBAL)
                check_result(av_frame_side_data_clone(&codec_->decoded_side_data,
                                                      &codec_->nb_decoded_side_data, data, 0),
                             "copy side data");
    }

    void open_output(const AVFrame& frame, AVRational time_base)
    {
        AVFormatContext* file = nullptr;
        check_result(avformat_alloc_output_context2(&file, nullptr, nullptr, path_), "choose a container");
        file_.reset(file);
        const bool is_open =
            try_codec("hevc_nvenc", frame, time_base) || try_codec("rawvideo", frame, time_base);
        check_result(is_open ? 0 : AVERROR_ENCODER_NOT_FOUND, "open an encoder");
        std::fprintf(stderr, "Encoding with %s\n", codec_->codec->name);

        AVStream* stream = avformat_new_stream(file, nullptr);
        check_result(stream ? avcodec_parameters_from_context(stream->codecpar, codec_.get())
                            : AVERROR(ENOMEM),
                     "add a stream");
        stream->time_base = time_base;
        stream->sample_aspect_ratio = frame.sample_aspect_ratio;
        check_result(avio_open(&file->pb, path_, AVIO_FLAG_WRITE), "create the output");
        check_result(avformat_write_header(file, nullptr), "start the output");
    }

    void encode_frame(const AVFrame* frame)
    {
        check_result(avcodec_send_frame(codec_.get(), frame), "encode");
        const auto packet = take_ownership(av_packet_alloc());
        while (has_output(avcodec_receive_packet(codec_.get(), packet.get()), "encode")) {
            av_packet_rescale_ts(packet.get(), codec_->time_base, file_->streams[0]->time_base);
            check_result(av_interleaved_write_frame(file_.get(), packet.get()), "write");
        }
    }

    const char* path_;
    UniquePtr<AVFormatContext> file_;
    UniquePtr<AVCodecContext> codec_;
    AVPixelFormat sw_format_ = AV_PIX_FMT_NONE;
};

class Filters {
public:
    Filters(std::string chain, AVBufferRef& device, AVRational time_base, Encoder& encoder)
        : chain_(std::move(chain)), device_(device), time_base_(time_base), encoder_(encoder)
    {
    }

    // Null ends the stream.
    void push_frame(AVFrame* frame)
    {
        // A graph is configured for one size and format, so a change in the stream needs a new one.
        if (frame && (!graph_ || get_properties(*frame) != properties_)) {
            filter_frame(nullptr);
            create_graph(*frame);
        }
        filter_frame(frame);
    }

private:
    using Properties = std::tuple<int, int, int, AVColorSpace, AVColorRange, const void*>;

    static Properties get_properties(const AVFrame& frame)
    {
        const void* pool = frame.hw_frames_ctx ? frame.hw_frames_ctx->data : nullptr;
        return {frame.width, frame.height, frame.format, frame.colorspace, frame.color_range, pool};
    }

    // Null drains the graph.
    void filter_frame(AVFrame* frame)
    {
        if (!graph_)
            return;
        check_result(av_buffersrc_add_frame(source_, frame), "filter");
        const auto out = take_ownership(av_frame_alloc());
        while (has_output(av_buffersink_get_frame(sink_, out.get()), "filter")) {
            encoder_.write_frame(*out, av_buffersink_get_time_base(sink_));
            av_frame_unref(out.get());
        }
    }

    void create_graph(const AVFrame& frame)
    {
        properties_ = get_properties(frame);
        graph_ = take_ownership(avfilter_graph_alloc());
        const std::string upload = frame.hw_frames_ctx ? "" : "hwupload,";
        const std::string text =
            "buffer@in," + upload + chain_ + "," + encoder_.get_conversion() + ",buffersink@out";

        // In steps, because the source and the upload need their settings before they start.
        AVFilterGraphSegment* segment = nullptr;
        check_result(avfilter_graph_segment_parse(graph_.get(), text.c_str(), 0, &segment),
                     "parse the filters");
        check_result(avfilter_graph_segment_create_filters(segment, 0), "create the filters");
        for (unsigned i = 0; i < graph_->nb_filters; i++)
            graph_->filters[i]->hw_device_ctx = av_buffer_ref(&device_);
        source_ = avfilter_graph_get_filter(graph_.get(), "buffer@in");
        sink_ = avfilter_graph_get_filter(graph_.get(), "buffersink@out");

        const auto input = take_ownership(av_buffersrc_parameters_alloc());
        input->format = frame.format;
        input->width = frame.width;
        input->height = frame.height;
        input->sample_aspect_ratio = frame.sample_aspect_ratio;
        input->color_space = frame.colorspace;
        input->color_range = frame.color_range;
        input->hw_frames_ctx = frame.hw_frames_ctx;
        input->time_base = time_base_;
        check_result(av_buffersrc_parameters_set(source_, input.get()), "describe the input");

        AVFilterInOut *open_inputs = nullptr, *open_outputs = nullptr;
        check_result(avfilter_graph_segment_apply(segment, 0, &open_inputs, &open_outputs),
                     "link the filters");
        avfilter_graph_segment_free(&segment);
        check_result(avfilter_graph_config(graph_.get(), nullptr), "configure the filters");
        check_result(av_buffersink_get_format(sink_) == AV_PIX_FMT_CUDA ? 0 : AVERROR(EINVAL),
                     "get CUDA frames from the filters");
    }

    std::string chain_;
    AVBufferRef& device_;
    AVRational time_base_;
    Encoder& encoder_;
    UniquePtr<AVFilterGraph> graph_;
    Properties properties_;
    AVFilterContext *source_ = nullptr, *sink_ = nullptr;
};

// The filters for the cropping and the aspect ratio of the container, which no decoder applies.
std::string get_container_filters(const AVStream& stream)
{
    std::string filters;
    if (const AVPacketSideData* cropping =
            av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                                    AV_PKT_DATA_FRAME_CROPPING)) {
        const auto get_margin = [&](size_t index) {
            return std::to_string(AV_RL32(cropping->data + 4 * index));
        };
        const std::string top = get_margin(0), bottom = get_margin(1), left = get_margin(2),
                          right = get_margin(3);
        filters +=
            "crop_cuda=iw-" + left + "-" + right + ":ih-" + top + "-" + bottom + ":" + left + ":" + top + ",";
    }
    if (const auto [num, den] = stream.sample_aspect_ratio; num)
        filters += "setsar=" + std::to_string(num) + "/" + std::to_string(den) + ":max=65535,";
    return filters;
}

// Null drains the decoder.
void decode_packet(AVCodecContext& decoder, const AVPacket* packet, Filters& filters)
{
    check_result(avcodec_send_packet(&decoder, packet), "decode");
    const auto frame = take_ownership(av_frame_alloc());
    while (has_output(avcodec_receive_frame(&decoder, frame.get()), "decode")) {
        frame->pts = frame->best_effort_timestamp;
        filters.push_frame(frame.get());
    }
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 4) {
        std::fprintf(stderr, "usage: %s INPUT OUTPUT FILTERS\n", argv[0]);
        return EXIT_FAILURE;
    }
    AVBufferRef* gpu = nullptr;
    check_result(av_hwdevice_ctx_create(&gpu, AV_HWDEVICE_TYPE_CUDA, nullptr, nullptr, 0), "open the GPU");
    const auto device = take_ownership(gpu);

    AVFormatContext* file = nullptr;
    check_result(avformat_open_input(&file, argv[1], nullptr, nullptr), "open the input");
    const auto input = take_ownership(file);
    check_result(avformat_find_stream_info(file, nullptr), "read the input");
    const AVCodec* codec = nullptr;
    const int index =
        check_result(av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0), "find a video stream");

    // Given a device, a decoder uses NVDEC where it can, and the CPU otherwise.
    const auto decoder = take_ownership(avcodec_alloc_context3(codec));
    check_result(avcodec_parameters_to_context(decoder.get(), file->streams[index]->codecpar),
                 "set up the decoder");
    decoder->hw_device_ctx = av_buffer_ref(gpu);
    check_result(avcodec_open2(decoder.get(), codec, nullptr), "open the decoder");

    Encoder encoder(argv[2]);
    Filters filters(get_container_filters(*file->streams[index]) + argv[3], *gpu,
                    file->streams[index]->time_base, encoder);
    const auto packet = take_ownership(av_packet_alloc());
    while (has_output(av_read_frame(file, packet.get()), "read")) {
        if (packet->stream_index == index)
            decode_packet(*decoder, packet.get(), filters);
        av_packet_unref(packet.get());
    }
    decode_packet(*decoder, nullptr, filters);
    filters.push_frame(nullptr);
    encoder.finish_output();
    return EXIT_SUCCESS;
}

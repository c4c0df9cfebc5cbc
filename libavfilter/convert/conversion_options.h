// SPDX-License-Identifier: LGPL-2.1-or-later
// The options that convert_cuda and pad_cuda share.
#pragma once

#include "base/pixel_format.h"
#include "filter/options.h"

namespace cudavf {

// A value of out_transfer: HDR and SDR frames get the transfer function and primaries of the first frame.
constexpr int transfer_of_first_frame = -2;

struct ConversionOptions {
    AVPixelFormat format;
    int in_matrix, out_matrix;       // an AVColorSpace, or -1
    int in_range, out_range;         // an AVColorRange
    int in_transfer, out_transfer;   // an AVColorTransferCharacteristic, or -1
    int in_primaries, out_primaries; // an AVColorPrimaries, or -1
    int interlaced;                  // -1 follows each frame's flag

    bool names_transfer() const { return out_transfer > 0 && out_transfer != AVCOL_TRC_UNSPECIFIED; }
    bool names_primaries() const { return out_primaries > 0 && out_primaries != AVCOL_PRI_UNSPECIFIED; }
    bool names_matrix() const { return out_matrix >= 0 && out_matrix != AVCOL_SPC_UNSPECIFIED; }

    // An option that corrects the input's tag also applies to the output.
    int get_output_matrix() const
    {
        return names_matrix() ? out_matrix : in_matrix >= 0 ? in_matrix : AVCOL_SPC_UNSPECIFIED;
    }
    int get_output_range() const { return get_named_range() ? get_named_range() : in_range; }

    AVPixelFormat get_pixel_format() const { return remove_range_alias(format); }
    int get_named_range() const
    {
        return !out_range && get_pixel_format() != format ? AVCOL_RANGE_JPEG : out_range;
    }

    bool are_given() const
    {
        return format != AV_PIX_FMT_NONE || in_matrix >= 0 || names_matrix() || in_range || out_range ||
               in_transfer >= 0 || names_transfer() || in_primaries >= 0 || names_primaries();
    }

    bool is_interlaced(const AVFrame& frame) const
    {
        return interlaced < 0 ? frame.flags & AV_FRAME_FLAG_INTERLACED : interlaced;
    }
};

// The names are those of the scale filter. `base` is the offset of the struct in the filter's options.
constexpr auto make_conversion_options(int base)
{
    using namespace option;
    using O = ConversionOptions;
    const auto make_matrix_option = [&](const char* name, const char* help, int offset) {
        return make_named_option(name, help, base + offset, -1, AVCOL_SPC_NB - 1, "matrix", FLAGS);
    };
    const auto make_range_option = [&](const char* name, const char* help, int offset) {
        return make_named_option(name, help, base + offset, AVCOL_RANGE_UNSPECIFIED, AVCOL_RANGE_JPEG,
                                 "range", FLAGS);
    };
    return std::array{
        make_pixel_format_option("format", "pixel format of the output; by default the input's",
                                 base + offsetof(O, format), FLAGS),
        make_matrix_option("in_color_matrix", "override the input's matrix", offsetof(O, in_matrix)),
        make_matrix_option("out_color_matrix", "convert to this matrix", offsetof(O, out_matrix)),
        make_constant("matrix", "auto", "the frame's own", -1, FLAGS),
        make_constant("matrix", "bt601", "ITU-R BT.601", AVCOL_SPC_BT470BG, FLAGS),
        make_constant("matrix", "bt470", "the same", AVCOL_SPC_BT470BG, FLAGS),
        make_constant("matrix", "bt470bg", "the same", AVCOL_SPC_BT470BG, FLAGS),
        make_constant("matrix", "smpte170m", "the same", AVCOL_SPC_BT470BG, FLAGS),
        make_constant("matrix", "bt709", "ITU-R BT.709", AVCOL_SPC_BT709, FLAGS),
        make_constant("matrix", "fcc", "that of the FCC", AVCOL_SPC_FCC, FLAGS),
        make_constant("matrix", "smpte240m", "SMPTE 240M", AVCOL_SPC_SMPTE240M, FLAGS),
        make_constant("matrix", "bt2020", "ITU-R BT.2020, non-constant luminance", AVCOL_SPC_BT2020_NCL,
                      FLAGS),
        make_constant("matrix", "bt2020nc", "the same", AVCOL_SPC_BT2020_NCL, FLAGS),
        make_range_option("in_range", "override the input's range", offsetof(O, in_range)),
        make_range_option("out_range", "convert to this range", offsetof(O, out_range)),
        make_constant("range", "auto", "the frame's own", AVCOL_RANGE_UNSPECIFIED, FLAGS),
        make_constant("range", "unknown", "the same", AVCOL_RANGE_UNSPECIFIED, FLAGS),
        make_constant("range", "tv", "16 to 235 at 8 bits", AVCOL_RANGE_MPEG, FLAGS),
        make_constant("range", "limited", "the same", AVCOL_RANGE_MPEG, FLAGS),
        make_constant("range", "mpeg", "the same", AVCOL_RANGE_MPEG, FLAGS),
        make_constant("range", "pc", "0 to 255 at 8 bits", AVCOL_RANGE_JPEG, FLAGS),
        make_constant("range", "full", "the same", AVCOL_RANGE_JPEG, FLAGS),
        make_constant("range", "jpeg", "the same", AVCOL_RANGE_JPEG, FLAGS),
        make_auto_bool_option("interl", "process each field separately; auto follows the frame's flag",
                              base + offsetof(O, interlaced), FLAGS),
    };
}

constexpr auto make_color_space_options(int base)
{
    using namespace option;
    using O = ConversionOptions;
    const auto make_transfer_option = [&](const char* name, const char* help, int offset) {
        return with_default(make_named_option(name, help, base + offset, transfer_of_first_frame,
                                              AVCOL_TRC_NB - 1, "transfer", FLAGS),
                            -1);
    };
    const auto make_primaries_option = [&](const char* name, const char* help, int offset) {
        return make_named_option(name, help, base + offset, -1, AVCOL_PRI_NB - 1, "primaries", FLAGS);
    };
    return std::array{
        make_transfer_option("in_transfer", "override the input's transfer function",
                             offsetof(O, in_transfer)),
        make_transfer_option("out_transfer", "convert to this transfer function", offsetof(O, out_transfer)),
        make_constant("transfer", "auto", "the frame's own, or bt709 where HDR would be lost", -1, FLAGS),
        make_constant("transfer", "first", "that of the first frame", transfer_of_first_frame, FLAGS),
        make_constant("transfer", "bt709", "SDR video", AVCOL_TRC_BT709, FLAGS),
        make_constant("transfer", "smpte170m", "SDR video", AVCOL_TRC_SMPTE170M, FLAGS),
        make_constant("transfer", "smpte240m", "SDR video", AVCOL_TRC_SMPTE240M, FLAGS),
        make_constant("transfer", "iec61966-2-4", "SDR video", AVCOL_TRC_IEC61966_2_4, FLAGS),
        make_constant("transfer", "xvycc", "SDR video", AVCOL_TRC_IEC61966_2_4, FLAGS),
        make_constant("transfer", "bt1361e", "SDR video", AVCOL_TRC_BT1361_ECG, FLAGS),
        make_constant("transfer", "bt2020", "SDR video", AVCOL_TRC_BT2020_10, FLAGS),
        make_constant("transfer", "bt2020-10", "SDR video", AVCOL_TRC_BT2020_10, FLAGS),
        make_constant("transfer", "bt2020-12", "SDR video", AVCOL_TRC_BT2020_12, FLAGS),
        make_constant("transfer", "gamma22", "a gamma of 2.2", AVCOL_TRC_GAMMA22, FLAGS),
        make_constant("transfer", "bt470m", "the same", AVCOL_TRC_GAMMA22, FLAGS),
        make_constant("transfer", "gamma28", "a gamma of 2.8", AVCOL_TRC_GAMMA28, FLAGS),
        make_constant("transfer", "bt470bg", "the same", AVCOL_TRC_GAMMA28, FLAGS),
        make_constant("transfer", "smpte428", "a gamma of 2.6", AVCOL_TRC_SMPTE428, FLAGS),
        make_constant("transfer", "linear", "linear light", AVCOL_TRC_LINEAR, FLAGS),
        make_constant("transfer", "srgb", "sRGB", AVCOL_TRC_IEC61966_2_1, FLAGS),
        make_constant("transfer", "iec61966-2-1", "the same", AVCOL_TRC_IEC61966_2_1, FLAGS),
        make_constant("transfer", "smpte2084", "PQ, as in HDR10", AVCOL_TRC_SMPTE2084, FLAGS),
        make_constant("transfer", "arib-std-b67", "HLG", AVCOL_TRC_ARIB_STD_B67, FLAGS),
        make_primaries_option("in_primaries", "override the input's primaries", offsetof(O, in_primaries)),
        make_primaries_option("out_primaries", "convert to these primaries", offsetof(O, out_primaries)),
        make_constant("primaries", "auto", "the frame's own, or those of the new transfer function", -1,
                      FLAGS),
        make_constant("primaries", "bt709", "ITU-R BT.709 and sRGB", AVCOL_PRI_BT709, FLAGS),
        make_constant("primaries", "bt470m", "NTSC of 1953", AVCOL_PRI_BT470M, FLAGS),
        make_constant("primaries", "bt470bg", "PAL", AVCOL_PRI_BT470BG, FLAGS),
        make_constant("primaries", "smpte170m", "NTSC", AVCOL_PRI_SMPTE170M, FLAGS),
        make_constant("primaries", "smpte240m", "the same", AVCOL_PRI_SMPTE240M, FLAGS),
        make_constant("primaries", "film", "color filters under illuminant C", AVCOL_PRI_FILM, FLAGS),
        make_constant("primaries", "bt2020", "ITU-R BT.2020", AVCOL_PRI_BT2020, FLAGS),
        make_constant("primaries", "smpte428", "CIE XYZ", AVCOL_PRI_SMPTE428, FLAGS),
        make_constant("primaries", "smpte431", "DCI-P3", AVCOL_PRI_SMPTE431, FLAGS),
        make_constant("primaries", "smpte432", "Display P3", AVCOL_PRI_SMPTE432, FLAGS),
        make_constant("primaries", "ebu3213", "EBU Tech. 3213", AVCOL_PRI_EBU3213, FLAGS),
        make_constant("primaries", "jedec-p22", "the same", AVCOL_PRI_JEDEC_P22, FLAGS),
    };
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "color_space.h"

extern "C" {
#include "libavutil/csp.h"
}

#include <cstring>

namespace cudavf {
namespace {

constexpr Matrix3x4 bradford_cones{
    {{0.8951, 0.2664, -0.1614, 0}, {-0.7502, 1.7135, 0.0367, 0}, {0.0389, -0.0685, 1.0296, 0}}};

std::array<double, 3> get_xyz(const AVCIExy& color)
{
    return {av_q2d(color.x), av_q2d(color.y), 1 - av_q2d(color.x) - av_q2d(color.y)};
}

// A diagonal matrix of what `from_xyz` gives for a white of luminance 1.
Matrix3x4 get_white_response(const Matrix3x4& from_xyz, const AVCIExy& white)
{
    const std::array<double, 3> xyz = get_xyz(white);
    Matrix3x4 response{};
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 3; i++)
            response[row][row] += from_xyz[row][i] * xyz[i] / xyz[1];
    return response;
}

} // namespace

std::optional<Transfer> get_transfer(const ColorSpace& space)
{
    const auto make_power = [](float gamma) { return Transfer{TransferKind::power, gamma, 0}; };
    switch (space.transfer) {
    case AVCOL_TRC_SMPTE2084:
        return Transfer{TransferKind::pq, 1, 0};
    case AVCOL_TRC_ARIB_STD_B67:
        return Transfer{TransferKind::hlg, 1, 0};
    case AVCOL_TRC_IEC61966_2_1:
        return Transfer{TransferKind::srgb, 1, 0};
    case AVCOL_TRC_LINEAR:
        return make_power(1);
    case AVCOL_TRC_GAMMA22:
        return make_power(2.2F);
    case AVCOL_TRC_SMPTE428:
        return make_power(2.6F);
    case AVCOL_TRC_GAMMA28:
        return make_power(2.8F);
    case AVCOL_TRC_LOG:
    case AVCOL_TRC_LOG_SQRT:
        return std::nullopt;
    default: // the curves of SDR cameras are all shown by ITU-R BT.1886
        return space.transfer < AVCOL_TRC_NB ? std::optional(make_power(2.4F)) : std::nullopt;
    }
}

AVColorPrimaries get_primaries(const ImageFormat& format)
{
    if (av_csp_primaries_desc_from_id(format.space.primaries))
        return format.space.primaries;
    return format.space.is_hdr() || format.repr.matrix == AVCOL_SPC_BT2020_NCL ? AVCOL_PRI_BT2020
                                                                               : AVCOL_PRI_BT709;
}

bool have_same_color_space(const ImageFormat& a, const ImageFormat& b)
{
    if ((a.repr.matrix == AVCOL_SPC_IPT_C2) != (b.repr.matrix == AVCOL_SPC_IPT_C2) && a.space.is_hdr())
        return false;
    if (a.space.transfer != b.space.transfer && get_transfer(a.space) != get_transfer(b.space))
        return false;
    return a.space.primaries == b.space.primaries ||
           std::memcmp(av_csp_primaries_desc_from_id(get_primaries(a)),
                       av_csp_primaries_desc_from_id(get_primaries(b)), sizeof(AVColorPrimariesDesc)) == 0;
}

// ff_fill_rgb2xyz_table() divides by each primary's y, which is 0 in SMPTE ST 428.
Matrix3x4 make_xyz_matrix(AVColorPrimaries primaries)
{
    const auto& [white, colors] = *av_csp_primaries_desc_from_id(primaries);
    Matrix3x4 directions{};
    for (int row = 0; row < 3; row++)
        directions[row] = {get_xyz(colors.r)[row], get_xyz(colors.g)[row], get_xyz(colors.b)[row], 0};
    const AVCIExy& d65 = av_csp_primaries_desc_from_id(AVCOL_PRI_BT709)->wp;
    const Matrix3x4 adaptation = invert_matrix(get_white_response(bradford_cones, white) * bradford_cones);
    return adaptation * get_white_response(bradford_cones, d65) * bradford_cones * directions *
           get_white_response(invert_matrix(directions), white);
}

} // namespace cudavf

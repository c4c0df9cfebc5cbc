// SPDX-License-Identifier: LGPL-2.1-or-later
#include "gradient_options.h"

#include "base/errors.h"

extern "C" {
#include "libavutil/avstring.h"
}

namespace cudavf {

Result<Rect> parse_region(void* log, const GradientOptions& options)
{
    const char* text = options.region;
    Rect region{};
    if (!text || !*text)
        return region;
    if (!options.stats)
        return log_invalid_argument(log, "region needs stats=1.\n");
    char extra = 0;
    if (av_sscanf(text, "%9dx%9d+%9d+%9d%c", &region.width, &region.height, &region.x, &region.y, &extra) !=
            4 ||
        region.width < 1 || region.height < 1 || region.x < 0 || region.y < 0)
        return log_invalid_argument(log, "region='%s' is not of the form WxH+X+Y, such as 640x360+100+50.\n",
                                    text);
    return region;
}

Status validate_options(void* log, const GradientOptions& options, const PixelFormatInfo& pixel_format)
{
    if (options.threshold > static_cast<int>(pixel_format.encoding.max_value))
        return log_invalid_argument(log, "threshold=%d is above %u, the largest sample of %s.\n",
                                    options.threshold, pixel_format.encoding.max_value,
                                    pixel_format.get_name());
    if (options.output == OutputMode::source &&
        (options.get_border_mode() == BorderMode::none || options.invert))
        return log_invalid_argument(log, "output=source leaves the frame untouched, so it cannot take %s.\n",
                                    options.invert ? "invert=1" : "border=crop");

    const char* needs_luma = options.stats                           ? "stats=1"
                             : options.gray                          ? "gray=1"
                             : options.output == OutputMode::overlay ? "output=overlay"
                                                                     : nullptr;
    if (needs_luma && !(options.planes & 1))
        return log_invalid_argument(log, "%s works on luma, which planes=%d excludes.\n", needs_luma,
                                    options.planes);
    if (options.stats && pixel_format.is_rgb() && !options.is_luma_only())
        return log_invalid_argument(
            log, "stats=1 measures luma; on RGB, add gray=1, output=source or output=overlay.\n");
    return {};
}

} // namespace cudavf

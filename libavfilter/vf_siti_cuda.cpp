// SPDX-License-Identifier: LGPL-2.1-or-later
// siti_cuda: attaches each frame's spatial and temporal information, after ITU-T P.910.
#include "filter/adapter.h"
#include "filter/metadata.h"
#include "siti/siti_calculator.h"

#include <cinttypes>

namespace cudavf {
namespace {

struct SitiOptions {
    const AVClass* av_class;
    int print_summary;
    Edition edition;
    int async_depth;
};

constexpr auto siti_option_table = [] {
    using namespace option;
    using O = SitiOptions;
    return make_table(
        std::array{
            make_bool_option("print_summary", "log the mean, maximum and minimum at the end",
                             offsetof(O, print_summary), false, FLAGS),
            make_named_option("edition", "which edition of ITU-T P.910 to follow", offsetof(O, edition), 2008,
                              2022, "edition", FLAGS),
            make_constant("edition", "2008", "on the stored samples, as the siti filter does",
                          Edition::of_2008, FLAGS),
            make_constant("edition", "2022", "on a perceptual scale, the same at every depth",
                          Edition::of_2022, FLAGS),
        },
        make_async_depth_options(offsetof(O, async_depth)));
}();

struct Statistics {
    int64_t count = 0;
    double sum = 0, maximum = 0, minimum = 0;

    void add_value(double value)
    {
        minimum = count++ ? std::min(minimum, value) : value;
        maximum = std::max(maximum, value);
        sum += value;
    }

    double get_mean() const { return count ? sum / static_cast<double>(count) : 0; }
};

class SitiFilter {
public:
    using Options = SitiOptions;
    static constexpr const char* name = "siti_cuda";
    static constexpr auto& option_table = siti_option_table;

    SitiFilter(FilterContext& context, const Options& options)
        : options_(options), context_(context),
          calculator_(context.get_kernels(), context.get_readback_queue())
    {
    }

    // Programs parse the siti filter's summary, so this has its form.
    ~SitiFilter()
    {
        if (!options_.print_summary || !spatial_.count)
            return;
#define METRICS_FORMAT " Information:\nAverage: %f\nMax: %f\nMin: %f\n"
        av_log(context_.get_filter(), AV_LOG_INFO,
               "SITI Summary:\nTotal frames: %" PRId64 "\n\nSpatial" METRICS_FORMAT
               "\nTemporal" METRICS_FORMAT,
               spatial_.count, spatial_.get_mean(), spatial_.maximum, spatial_.minimum, temporal_.get_mean(),
               temporal_.maximum, temporal_.minimum);
    }

    Status config_output()
    {
        if (options_.edition != Edition::of_2008 && options_.edition != Edition::of_2022)
            return log_invalid_argument(context_.get_filter(), "edition must be 2008 or 2022, not %d.\n",
                                        static_cast<int>(options_.edition));
        return validate_input(context_.get_input().describe_link().size);
    }

    Result<FramePtr> filter_frame(FramePtr in)
    {
        const ImageView image = context_.get_input().get_view(*in);
        TRY(validate_input(image.size));
        const LumaScale scale{options_.edition, image.pixel_format.encoding.depth,
                              ImageFormat::from_frame(image.pixel_format, *in).get_range_mapping(),
                              in->color_trc};
        TRY(calculator_.submit_image(image, scale));
        return in;
    }

    Result<FramePtr> complete_frame(FramePtr in)
    {
        const SitiValues values = calculator_.get_values();
        const double temporal = values.temporal.value_or(0);
        spatial_.add_value(values.spatial);
        if (values.temporal || options_.edition == Edition::of_2008) // siti counts a first frame's zero
            temporal_.add_value(temporal);
        TRY(set_metadata(*in, "lavfi.siti.si", "%.2f", values.spatial));
        TRY(set_metadata(*in, "lavfi.siti.ti", "%.2f", temporal));
        return in;
    }

private:
    Status validate_input(Size size) const
    {
        if (size.width < 3 || size.height < 3)
            return log_invalid_argument(context_.get_filter(),
                                        "SI needs an image of at least 3x3, not %dx%d.\n", size.width,
                                        size.height);
        return {};
    }

    const Options& options_;
    FilterContext& context_;
    SitiCalculator calculator_;
    Statistics spatial_, temporal_;
};

} // namespace
} // namespace cudavf

extern "C" constinit const cudavf::FilterDefinition ff_vf_siti_cuda =
    cudavf::FilterAdapter<cudavf::SitiFilter>::make_definition(
        "Measure spatial and temporal information (SI and TI) using CUDA.");

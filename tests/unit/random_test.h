// SPDX-License-Identifier: LGPL-2.1-or-later
// Seeded random formats, sizes, pitches and alignments. CUDAVF_TRIALS and CUDAVF_SEED set how many and which.
#pragma once

#include "fixture.h"
#include "guards.h"

class RandomTrials : public OnGpu {
protected:
    int between(int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); }
    bool draw_one_in(int count) { return between(1, count) == 1; }

    template <class T>
    T pick(std::initializer_list<T> choices)
    {
        return choices.begin()[random() % choices.size()];
    }

    int length(int longest)
    {
        return pick({between(1, 4), between(1, 40), 16 * between(1, 4), between(1, longest)});
    }

    // Runs `trial` on a new picture each time, and stops at the first failure.
    void repeat(const std::function<void(const Image&, const Frame&)>& trial)
    {
        const std::vector<AVPixelFormat> formats = gpu().formats();
        for (long i = setting("CUDAVF_TRIALS", 600); i > 0 && !HasFailure(); i--) {
            const Image image =
                make_test_pattern(formats[random() % formats.size()], {length(300), length(40)});
            const Packing packing{pick({0, 0, 4, between(1, 31)}),
                                  pick({0, -image.size().width * 4 & 15, between(1, 40)})};
            const Buffer pool = gpu().pool(image.format(), {image.size().width + 2, image.size().height + 2});
            SCOPED_TRACE(testing::Message()
                         << image.descriptor().name << " " << image.size().width << "x" << image.size().height
                         << ", offset " << packing.offset << ", slack " << packing.row_slack);
            const Frame in = draw_one_in(3) ? upload_into(pool, image) : gpu().upload(image, pool, packing);
            trial(image, in);
            EXPECT_EQ(difference_from_stored(image, download(in)), 0) << "the input was written";
        }
    }

    static int difference_from_stored(const Image& a, const Image& b)
    {
        int count = 0;
        for (int c = 0; c < a.components(); c++)
            for (int y = 0; y < a.size(c).height; y++)
                for (int x = 0; x < a.size(c).width; x++)
                    count += a.stored(c, x, y) != b.stored(c, x, y);
        return count;
    }

    static Frame expect_picture(Graph& graph, const Frame& in, Size size, const ReferenceImage& expected,
                                double tolerance = 0)
    {
        const GuardedOutput guards(gpu(), graph);
        Frame out = graph.filter(in);
        EXPECT_EQ((Size{out->width, out->height}), size);
        // A forwarded frame keeps any junk in its unused bits.
        const bool is_forwarded = out->data[0] == in->data[0];
        EXPECT_EQ(
            difference(download(out), expected, {.levels = tolerance, .checks_unused_bits = !is_forwarded}),
            "");
        EXPECT_TRUE(is_forwarded || guards.is_intact(*out));
        return out;
    }
};

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "fixture.h"

#include <mutex>

namespace {

std::mutex errors_lock;
std::string errors;
std::optional<Gpu> shared_gpu;

void keep_errors(void*, int level, const char* format, va_list arguments)
{
    if (level > AV_LOG_ERROR)
        return;
    char line[1024];
    std::vsnprintf(line, sizeof line, format, arguments);
    const std::lock_guard lock(errors_lock);
    errors += line;
}

} // namespace

const mock_cuda::Controls* get_mock_driver()
{
    return Gpu::symbol<const mock_cuda::Controls>("mock_cuda_controls");
}

std::string take_errors()
{
    const std::lock_guard lock(errors_lock);
    return std::exchange(errors, {});
}

long setting(const char* name, long preset)
{
    const char* value = std::getenv(name);
    return value ? std::stol(value) : preset;
}

std::string metadata(const AVFrame& frame, const char* key)
{
    const AVDictionaryEntry* entry = av_dict_get(frame.metadata, key, nullptr, 0);
    return entry ? entry->value : "";
}

const Gpu& OnGpu::gpu()
{
    return shared_gpu ? *shared_gpu : shared_gpu.emplace();
}

std::string OnGpu::get_rejection_message(const std::string& description, const Frame& like)
{
    Graph graph;
    EXPECT_TRUE(graph.parse(description, *like) < 0 || graph.configure() < 0) << description;
    return take_errors();
}

int main(int count, char** arguments)
{
    testing::InitGoogleMock(&count, arguments);
    av_log_set_callback(keep_errors);
    const int result = RUN_ALL_TESTS();
    shared_gpu.reset();
    return testing::UnitTest::GetInstance()->test_to_run_count() > 0 ? result : EXIT_FAILURE;
}

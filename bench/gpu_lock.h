// SPDX-License-Identifier: LGPL-2.1-or-later
// Lets several processes of the benchmark run at once. Only one uses the GPU, while the others check
// pictures.
#pragma once

#include <sys/file.h>

#include <fcntl.h>

#include <filesystem>
#include <system_error>

namespace bench {

// `operation` is LOCK_EX or LOCK_UN. The lock is on the directory that holds the benchmark's programs.
inline void set_gpu_lock(int operation)
{
    static const int directory =
        open(std::filesystem::read_symlink("/proc/self/exe").parent_path().c_str(), O_RDONLY);
    if (flock(directory, operation) < 0)
        throw std::system_error(errno, std::generic_category(), "flock");
}

template <class Function>
auto run_without_gpu_lock(Function function)
{
    set_gpu_lock(LOCK_UN);
    auto result = function();
    set_gpu_lock(LOCK_EX);
    return result;
}

} // namespace bench

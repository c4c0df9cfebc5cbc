// SPDX-License-Identifier: LGPL-2.1-or-later
// The kernels that the mock driver can run: the same source as the PTX, compiled for the host.
#pragma once

#include "threads.h"

#include <string_view>
#include <tuple>

namespace mock_cuda {

struct Kernel {
    // Copies the arguments, and gives what each thread runs.
    std::function<std::function<void()>(void** arguments)> bind;
    unsigned most_threads;
};

bool add_kernel(std::string_view name, Kernel kernel);

template <class... Parameters>
bool add_kernel(std::string_view name, void (*function)(Parameters...), unsigned most_threads = 1024)
{
    const auto bind = [function](void** arguments) -> std::function<void()> {
        const auto next = [&] { return *arguments++; };
        const std::tuple<std::decay_t<Parameters>...> copies{
            *static_cast<std::decay_t<Parameters>*>(next())...};
        return [function, copies] { std::apply(function, copies); };
    };
    return add_kernel(name, {bind, most_threads});
}

// Null if there is none of that name.
const Kernel* find_kernel(std::string_view name);

std::function<void()> make_launch(const Kernel& kernel, Dim3 grid, Dim3 block, void** arguments);

} // namespace mock_cuda

// SPDX-License-Identifier: LGPL-2.1-or-later
#include "kernels.h"

#include <map>

namespace mock_cuda {
namespace {

std::map<std::string_view, Kernel>& kernels()
{
    static std::map<std::string_view, Kernel> all;
    return all;
}

} // namespace

bool add_kernel(std::string_view name, Kernel kernel)
{
    return kernels().emplace(name, std::move(kernel)).second;
}

const Kernel* find_kernel(std::string_view name)
{
    const auto found = kernels().find(name);
    return found == kernels().end() ? nullptr : &found->second;
}

std::function<void()> make_launch(const Kernel& kernel, Dim3 grid, Dim3 block, void** arguments)
{
    return [grid, block, thread = kernel.bind(arguments)] {
        position.grid = grid;
        position.block = block;
        // Backwards, since a GPU promises no order.
        Dim3& index = position.block_index;
        for (index.z = grid.z; index.z-- > 0;)
            for (index.y = grid.y; index.y-- > 0;)
                for (index.x = grid.x; index.x-- > 0;)
                    run_block(thread);
    };
}

} // namespace mock_cuda

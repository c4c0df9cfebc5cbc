// SPDX-License-Identifier: LGPL-2.1-or-later
// Tries the kernels' square roots on the host, with every error that the PTX manual allows a GPU.
#pragma once

namespace support {

struct RootTrials {
    long tried, wrong;
};

RootTrials try_whole_roots();
RootTrials try_newton_roots();

} // namespace support

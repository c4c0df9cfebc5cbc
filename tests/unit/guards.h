// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes a graph write into buffers with guard bytes before, after and between their rows.
#pragma once

#include "tests/support/graph.h"

class GuardedOutput {
public:
    GuardedOutput(const support::Gpu& gpu, const support::Graph& graph);
    GuardedOutput(const GuardedOutput&) = delete;
    GuardedOutput& operator=(const GuardedOutput&) = delete;
    ~GuardedOutput();

    // Whether every byte that is not part of the picture is as it was.
    bool is_intact(const AVFrame& frame) const;

private:
    const support::Gpu& gpu_;
    AVHWFramesContext& frames_;
    AVBufferPool* original_;
};

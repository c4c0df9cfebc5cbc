// SPDX-License-Identifier: LGPL-2.1-or-later
// Caches the last result of a pure function.
#pragma once

#include "errors.h"

#include <optional>

namespace cudavf {

template <class Key, class Value>
class Memo {
public:
    // Calls `compute`, which returns a Result<Value>, unless `key` equals that of its last success.
    template <class Function>
    Result<Value> get_or_compute(const Key& key, Function compute)
    {
        if (key_ != key) {
            value_ = TRY_VALUE(compute());
            key_ = key;
        }
        return value_;
    }

private:
    std::optional<Key> key_;
    Value value_{};
};

} // namespace cudavf

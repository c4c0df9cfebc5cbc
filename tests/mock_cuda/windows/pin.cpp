// SPDX-License-Identifier: LGPL-2.1-or-later
// Keeps the library loaded until the process ends, as the linker's -z nodelete does elsewhere.
#include <windows.h>

namespace {

HMODULE self;
const bool is_pinned =
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       reinterpret_cast<LPCWSTR>(&self), &self);

} // namespace

// SPDX-License-Identifier: LGPL-2.1-or-later
// Every kernel in filters.ini, and those of the tests. Each adds itself to the mock driver's table.
#include "generated/kernels.h"
#include "tests/unit/test_kernels.cu" // NOLINT(bugprone-suspicious-include)

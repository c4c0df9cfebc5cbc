// SPDX-License-Identifier: LGPL-2.1-or-later
// Decides when HDR must become SDR, and what else changes with the transfer function.
#pragma once

#include "conversion.h"

namespace cudavf {

// Whether an HDR source would be shown wrongly after the conversion, if it kept its transfer function.
bool loses_hdr(const Conversion& conversion);

// Makes an unviewable Dolby Vision base layer a source for reshaping, and the output HDR10.
void select_reshaping(Conversion& conversion);

// Between SDR and HDR, this also sets the primaries that are usual for the new transfer function.
void set_output_transfer(Conversion& conversion, AVColorTransferCharacteristic transfer);

} // namespace cudavf

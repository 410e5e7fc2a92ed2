#pragma once

// Passes on a callback that this module got before the recording started.
void tl_rt_offer_noted_spool_callback(void);

// Triggers: the moments at which a flight recorder saves the latest stretch. See docs/flight.md.
// Any thread may call these, also in a signal handler. They take no lock and allocate nothing.

#ifndef TICKLINE_FLIGHT_H
#define TICKLINE_FLIGHT_H

#include "detail/compiler.h"

// Asks for a save, and returns at once. The reason may be null; its first 256 bytes are copied. In
// an ordinary recording it leaves a marker.
TL_IMPL_API void tl_trigger(const char* reason);

// Between these two, as on a loading screen, this process's late frames, underruns, slow
// transactions and calls of tl_trigger() save nothing. A signal, a crash and the exit still do.
// Holds nest, and any thread may release one.
TL_IMPL_API void tl_hold_triggers(void);
TL_IMPL_API void tl_release_triggers(void);

#ifdef TICKLINE_DISABLE
TL_IMPL_API void tl_trigger(const char* reason) {
  (void)reason;
}
TL_IMPL_API void tl_hold_triggers(void) {}
TL_IMPL_API void tl_release_triggers(void) {}
#endif

#ifdef __cplusplus
namespace tickline {

// Holds triggers off while it lives.
class TL_IMPL_HIDDEN_TYPE TriggerHold {
 public:
  TriggerHold() { tl_hold_triggers(); }
  TriggerHold(const TriggerHold&) = delete;
  TriggerHold& operator=(const TriggerHold&) = delete;
  ~TriggerHold() { tl_release_triggers(); }
};

}  // namespace tickline
#endif

#endif

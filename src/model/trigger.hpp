#pragma once

// Why a flight recorder saved a stretch. A capture holds it as a marker with attributes.

#include <optional>
#include <span>
#include <string>

#include "model/events.hpp"
#include "model/steps.hpp"

namespace tickline {

class Sink;

inline constexpr std::string_view kTriggerPath = "trigger";
// A saved file has a source that starts with this.
inline constexpr std::string_view kFlightSource = "flight:";

enum class TriggerKind : std::uint8_t {
  kCall,
  kFrame,
  kUnderrun,
  kTransaction,
  kSignal,
  kCrash,
  kExit,
  // The program holds triggers off between these two.
  kHold,
  kRelease,
};

struct Trigger {
  TriggerKind kind = TriggerKind::kCall;
  TrackId track{};
  Nanos time_ns = 0;  // When what was late ended.
  std::string name;   // Of what was late, or of the signal; or the program's reason.
  // How long that took, and its budget or period. Both are 0 if nothing was measured.
  Nanos duration_ns = 0;
  Nanos limit_ns = 0;
  TraceId trace;  // Of a transaction.

  Nanos start_ns() const { return saturating_subtract(time_ns, duration_ns); }
  Nanos middle_ns() const { return saturating_subtract(time_ns, duration_ns / 2); }
  bool is_lateness() const {
    return kind >= TriggerKind::kFrame && kind <= TriggerKind::kTransaction;
  }
};

const char* kind_name(TriggerKind kind);
// The marker's text: "a frame of 'main' took 48.21 ms, over its budget of 20 ms".
std::string reason_of(const Trigger& trigger);
// A crash is the worst, then a signal and a call, then the latest for its limit, and last the exit.
bool is_worse(const Trigger& a, const Trigger& b);

void add_trigger(Sink& sink, const Trigger& trigger);
// Nothing if it is an ordinary message.
std::optional<Trigger> trigger_of(const Message& message, std::span<const Attribute> attributes);

}  // namespace tickline

#pragma once

// Transactions, tracked or imported. Captures store the enumerators' numbers: never change one.

#include <compare>
#include <cstddef>
#include <cstdint>

#include "model/ids.hpp"
#include "model/time.hpp"

namespace tickline {

// Names a transaction on every machine that it touches. Never all zeros.
struct TraceId {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  auto operator<=>(const TraceId&) const = default;
};

// Unique within a trace. 0 is none.
using StepId = std::uint64_t;

// What a stretch of a transaction's delay is spent on.
enum class Category : std::uint8_t {
  kApp = 0,
  kQueue = 1,
  kSensor = 2,
  kDisk = 3,
  kRender = 4,
  kRadio = 5,
  kDns = 6,
  kConnect = 7,
  kUplink = 8,
  kServer = 9,
  kQuery = 10,
  kDownlink = 11,
  kNetwork = 12,  // The two directions cannot be told apart.
};
inline constexpr std::size_t kCategoryCount = 13;

enum class StepKind : std::uint8_t {
  // The handler of a user's action: a root. The perceived delay ends at the trace's last kUpdate.
  kAction = 0,
  // Code that runs, inside its parent or after it: a callback's parent is a kHandOff or a kRequest.
  kWork = 1,
  // The instant at which an asynchronous call is issued. Its category is that of the time until
  // the work that has it as its parent starts.
  kHandOff = 2,
  kWait = 3,    // Its `cause` is the kSignal that ended it, or 0 after a timeout.
  kSignal = 4,  // This kind and the next three are instants.
  kUpdate = 5,
  kFailure = 6,
  kAbandon = 7,
  // A call to another process, up to the end of its reply. Its children are the work before it is
  // sent (radio, dns, connect), the kServe that answers it, and the work that goes on from it.
  kRequest = 8,
  kServe = 9,
};

// Whether the step's parent could not go on without it.
enum class Awaited : std::uint8_t {
  kYes = 0,
  kNo = 1,
  kUnknown = 2,  // As in most imported spans: the times decide.
};

// A span that belongs to a transaction.
struct Step {
  TraceId trace;
  StepId id = 0;
  StepId parent = 0;
  StepId cause = 0;
  TrackId track{};  // Of TrackKind::kSteps. The name of its process is the step's service.
  SiteId site{};
  Nanos start_ns = 0;
  Nanos end_ns = 0;  // If it is not finished: when it was last seen.
  StepKind kind = StepKind::kWork;
  // kApp also stands for none: in another service than the root's it counts as kServer.
  Category category = Category::kApp;
  Awaited awaited = Awaited::kYes;
  bool finished = true;
  // From another tracer. Nothing is known of its machine's clock.
  bool is_imported = false;
  bool has_error = false;  // The step itself failed, which need not fail the transaction.

  bool operator==(const Step&) const = default;
};

// One exchange between two clocks, each named by its Clock::identity.
struct ClockProbe {
  std::uint64_t asker = 0;
  std::uint64_t answerer = 0;
  Nanos sent_ns = 0;  // This and the last are on the asker's clock.
  Nanos received_ns = 0;
  Nanos answered_ns = 0;
  Nanos returned_ns = 0;

  auto operator<=>(const ClockProbe&) const = default;
};

}  // namespace tickline

#pragma once

// One transaction, by its id.

#include <optional>
#include <string>
#include <vector>

#include "analysis/transactions/labels.hpp"

namespace tickline::analysis {

struct TransactionName {
  TraceId trace;
  std::optional<StepId> step;  // Any of its steps. None: the first root of the trace.
};

struct OtherRoot {
  StepId id = 0;
  Label label;
};

// Visits it, and returns the other roots of its trace. Throws RequestError if it is not there.
std::vector<OtherRoot> visit_transaction(store::Reader& reader, const TransactionName& name,
                                         const VisitTransaction& visit);

struct ZoneDuringStep {
  TrackId thread{};
  SiteId site{};
  std::uint32_t depth = 0;
  Nanos start_ns = 0;  // In capture time.
  Nanos duration_ns = 0;
};

// For each step, the zones that overlap it most on its thread, in time order. A hand-off has those
// that its callback's thread ran while the callback was waiting.
std::vector<std::vector<ZoneDuringStep>> zones_during(store::Reader& reader,
                                                      std::span<const PlacedStep> steps);

// Where the timeline shows it.
Nanos capture_start_ns(const store::Reader& reader, const Step& step);

}  // namespace tickline::analysis

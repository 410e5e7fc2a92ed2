#pragma once

// What a model learns from: the responses that a client got from an instrumented server.

#include <cstdint>
#include <optional>
#include <vector>

#include "context/deadline_model.h"
#include "model/steps.hpp"

namespace tickline::store {
class Reader;
}

namespace tickline::analysis::train {

struct Reply {
  TraceId trace;
  StepId serve = 0;
  TlSituation situation{};
  std::optional<Nanos> downlink_ns;  // None if the clocks are too loose.
  // Until the last update. None if another request came between, or there was no update.
  std::optional<Nanos> client_ns;
};

struct Replies {
  std::vector<Reply> all;
  std::int64_t transactions = 0;
  std::int64_t not_completed = 0;  // These two count transactions that gave no reply.
  std::int64_t without_serve = 0;
};

// Of the transactions that start in the range.
Replies read_replies(store::Reader& reader, TimeRange range);

}  // namespace tickline::analysis::train

#pragma once

// Made-up replies with known laws, for tests of the model.

#include <memory>
#include <string>

#include "analysis/train/training.hpp"
#include "context/text_hash.h"
#include "support/property.hpp"

namespace tickline::test {

inline constexpr Nanos kMs = 1'000'000;

inline std::uint32_t hash_of(const std::string& name) {
  return tl_text_hash(name.data(), name.size());
}

inline TlSituation situation(float size_bytes, float round_trip_ms, const std::string& device,
                             const std::string& network) {
  return {{size_bytes, round_trip_ms * kMs, 0},
          {hash_of("search"), hash_of(device), hash_of(network)}};
}

// law(reply) fills in a situation and the two times.
template <typename Law>
analysis::train::Replies replies_by(int count, Law law) {
  analysis::train::Replies replies{.transactions = count};
  Dice ids(count);
  for (int made = 0; made < count; ++made) {
    law(replies.all.emplace_back(
        analysis::train::Reply{{1, static_cast<std::uint64_t>(ids.between(1, INT64_MAX))}, 1}));
  }
  return replies;
}

// A model that always predicts these.
inline std::string constant_model(Nanos downlink_ns, Nanos client_ns) {
  const auto law = [&](analysis::train::Reply& reply) {
    reply.downlink_ns = downlink_ns;
    reply.client_ns = client_ns;
  };
  return analysis::train::train(replies_by(40, law)).model;
}

}  // namespace tickline::test

#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/progress.hpp"
#include "model/sink.hpp"
#include "record/clocks/clock_network.hpp"

namespace tickline::store {
class Reader;
}

namespace tickline::formats::capture {

// Copies whole captures into a sink. Each keeps its own processes, and its times stay on their own
// clocks, which merge by identity. The caller settles the clocks afterwards.
class Importer {
 public:
  Importer(Sink& sink, record::ClockNetwork& clocks) : sink_(sink), clocks_(clocks) {}

  // It does not check whether the sink has the capture's sources already.
  void copy(store::Reader& reader, const ProgressCallback& progress);

 private:
  void copy_accounts(store::Reader& reader);

  Sink& sink_;
  record::ClockNetwork& clocks_;
  std::set<std::string> groups_ever_off_;
  std::optional<std::int64_t> counter_hz_;
};

// Sorted. See Sink::add_source.
std::vector<std::string> sources_of(store::Reader& reader);

}  // namespace tickline::formats::capture

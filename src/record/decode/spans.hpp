#pragma once

#include <map>

#include "record/decode/process_context.hpp"

namespace tickline::record {

// Matches the begins and ends of one process's spans, which come in the order of their calls.
class Spans {
 public:
  explicit Spans(ProcessContext& context) : context_(context) {}

  void add(const TlSpanRecord& record, Nanos time_ns);
  // Those that are still open are kept as unfinished.
  void finish(Nanos time_ns);
  // See HoldingSink::poll().
  void tell_open();

 private:
  struct Begin {
    SiteId site;
    Nanos time_ns;
  };

  TrackId track();
  void give_up_on_open(Nanos time_ns);
  void emit(const Begin& begin, Nanos end_ns, bool finished);

  ProcessContext& context_;
  std::optional<TrackId> track_;
  std::map<std::uint64_t, Begin> open_;
  std::multimap<Nanos, std::uint32_t> lanes_;  // By the end of their last span.
};

}  // namespace tickline::record

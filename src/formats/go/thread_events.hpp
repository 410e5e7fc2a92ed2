#pragma once

#include <array>
#include <vector>

#include "formats/go/tables.hpp"

namespace tickline::formats::go {

struct Event {
  Type type{};
  Nanos time_ns = 0;
  std::array<std::uint64_t, 4> arguments{};  // Strings and stacks are indexes of Tables.
};

// Decodes the timed events of one thread in one generation.
class ThreadEvents {
 public:
  ThreadEvents(const Tables& tables, Version version) : tables_(&tables), version_(version) {}

  void add(const Batch& batch) { batches_.push_back(&batch); }

  // Moves to the next event, and returns false if there is none. Throws BadTrace.
  bool advance();
  const Event& event() const { return event_; }
  // Where it starts in the file.
  std::uint64_t offset() const;
  // How many events of Go's experiments it has passed over.
  std::int64_t skipped_count() const { return skipped_count_; }

 private:
  const Tables* tables_;
  Version version_;
  std::vector<const Batch*> batches_;
  std::size_t begun_batches_ = 0;
  Cursor in_;
  std::size_t remaining_at_event_ = 0;
  std::uint64_t ticks_ = 0;
  Event event_;
  std::int64_t skipped_count_ = 0;
};

}  // namespace tickline::formats::go

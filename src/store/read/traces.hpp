#pragma once

// Reads the steps of transactions. Errors name the damaged file.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "store/step_data.hpp"

namespace tickline::store {

class Reader;

// The steps, their attributes and their texts are valid during the call only.
using VisitSteps = std::function<void(std::span<const StoredStep>)>;

// The traces of one capture or several, each whole and visited once. A step that two of the
// captures hold is given once. A trace's steps are in no promised order.
//
// Memory is one trace, and a block of about 1,000 steps for each 250,000 in the captures.
class Traces {
 public:
  // The readers must outlive it.
  explicit Traces(std::span<Reader* const> readers);
  explicit Traces(Reader& reader);
  ~Traces();

  std::int64_t step_count() const;
  // From 1 to 256, by the number of steps. A hash of its id gives a trace its partition, and its
  // place in it.
  std::size_t partition_count() const;

  // Threads may call these at the same time, while nothing else queries the readers. Their
  // catalogs and to_capture_time() are safe to use.
  void for_each_trace(std::size_t partition, const VisitSteps& visit) const;
  // Returns false if there is none.
  bool find_trace(TraceId trace, const VisitSteps& visit) const;

  // All partitions in turn. It reports progress to the first reader.
  void for_each_trace(const VisitSteps& visit) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Visits the step that a span shows, by the index that for_each_span() gives. Returns false if the
// span is not a step.
bool find_step_of_span(Reader& reader, std::int64_t span_index,
                       const std::function<void(const StoredStep&)>& visit);

// In the order in which the capture was given them.
void for_each_step(Reader& reader, const std::function<void(const StoredStep&)>& visit);

}  // namespace tickline::store

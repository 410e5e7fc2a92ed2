#pragma once

#include <optional>
#include <vector>

#include "model/sink.hpp"

namespace tickline::record {

// A thread's changes of state that have not yet become slices.
class StateHistory {
 public:
  // A longer history passes its older half to the track or, without one, forgets it.
  static constexpr std::size_t kMaxChanges = 2048;

  struct Change {
    Nanos time_ns = 0;
    std::optional<ThreadState> state;  // Nothing: unknown, or gone.
    std::uint32_t core = 0;
  };

  void add(Change change, Sink& sink);
  Change latest() const { return changes_.empty() ? Change{} : changes_.back(); }
  std::size_t size() const { return changes_.size(); }
  bool may_have_run_at(Nanos time_ns) const;

  // Slices go to this track, from this time on.
  void attach(TrackId track, Nanos from_ns);
  void detach() { track_.reset(); }
  bool is_attached() const { return track_.has_value(); }
  // Passes on the slices up to this time. One that goes on is cut there, and continued later.
  void flush(Nanos until_ns, Sink& sink);

 private:
  std::vector<Change> changes_;
  std::optional<TrackId> track_;
  Nanos done_ns_ = -kMaxTime;
};

}  // namespace tickline::record

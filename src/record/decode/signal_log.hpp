#pragma once

#include <map>
#include <span>
#include <tuple>

#include "model/steps.hpp"

namespace tickline::record {

// A process's recent signals, among which waits find what released them.
class SignalLog {
 public:
  void add(const Step& signal, std::uint64_t object);

  // The last signal up to the wait's end, for any of the objects. 0 if there is none.
  StepId last_for(const Step& wait, std::span<const std::uint64_t> objects) const;
  // The first during the wait, or else the last before it.
  StepId first_for(const Step& wait, std::span<const std::uint64_t> objects) const;

  // Forgets the oldest of those before this time, if there are many.
  void trim(Nanos time_ns);
  std::size_t size() const { return signals_.size(); }

 private:
  using Key = std::tuple<std::uint64_t, TraceId, Nanos>;  // The object comes first.

  std::multimap<Key, StepId> signals_;
};

}  // namespace tickline::record

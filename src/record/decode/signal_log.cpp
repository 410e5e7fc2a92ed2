#include "record/decode/signal_log.hpp"

#include <algorithm>
#include <vector>

namespace tickline::record {
namespace {

// A signal that releases a wait comes just before its end, so few need to stay.
constexpr std::size_t kKeptSignals = 1 << 13;

}  // namespace

void SignalLog::add(const Step& signal, std::uint64_t object) {
  if (object != 0) signals_.emplace(Key{object, signal.trace, signal.start_ns}, signal.id);
}

StepId SignalLog::last_for(const Step& wait, std::span<const std::uint64_t> objects) const {
  std::pair<Nanos, StepId> last{INT64_MIN, 0};
  for (const std::uint64_t object : objects) {
    const auto after = signals_.upper_bound({object, wait.trace, wait.end_ns});
    if (after == signals_.begin()) continue;
    const auto& [key, id] = *std::prev(after);
    if (key >= Key{object, wait.trace, INT64_MIN}) last = std::max(last, {std::get<2>(key), id});
  }
  return last.second;
}

StepId SignalLog::first_for(const Step& wait, std::span<const std::uint64_t> objects) const {
  std::pair<Nanos, StepId> first{INT64_MAX, 0};
  for (const std::uint64_t object : objects) {
    const auto found = signals_.lower_bound({object, wait.trace, wait.start_ns});
    if (found == signals_.end() || found->first > Key{object, wait.trace, wait.end_ns}) continue;
    first = std::min(first, {std::get<2>(found->first), found->second});
  }
  return first.second != 0 ? first.second : last_for(wait, objects);
}

void SignalLog::trim(Nanos time_ns) {
  if (signals_.size() <= 2 * kKeptSignals) return;
  std::vector<Nanos> times_ns;
  for (const auto& [key, id] : signals_) {
    if (std::get<2>(key) < time_ns) times_ns.push_back(std::get<2>(key));
  }
  if (times_ns.size() <= kKeptSignals) return;
  const auto newest_to_go = times_ns.end() - kKeptSignals - 1;
  std::nth_element(times_ns.begin(), newest_to_go, times_ns.end());
  std::erase_if(signals_,
                [&](const auto& signal) { return std::get<2>(signal.first) <= *newest_to_go; });
}

}  // namespace tickline::record

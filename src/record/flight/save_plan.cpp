#include "record/flight/save_plan.hpp"

#include <algorithm>

namespace tickline::record {
namespace {

constexpr std::size_t kMaxTriggersInFile = 100;
// The end of a process and the news of how it ended come by two ways.
constexpr Nanos kEndingsApartNs = 1'000'000'000;

void add_to(std::vector<Trigger>& triggers, Trigger trigger) {
  const auto is_exit = [](const Trigger& one) { return one.kind == TriggerKind::kExit; };
  triggers.insert(std::ranges::upper_bound(triggers, trigger, is_worse), std::move(trigger));
  if (triggers.front().kind == TriggerKind::kCrash) std::erase_if(triggers, is_exit);
  if (triggers.size() > kMaxTriggersInFile) triggers.pop_back();
}

}  // namespace

bool PlannedSave::has_ending() const {
  return std::ranges::any_of(triggers, is_ending);
}

bool SavePlan::can_join(const PlannedSave& save, const Trigger& trigger, Nanos time_ns) const {
  if (is_ending(trigger) && save.has_ending() &&
      std::abs(time_ns - save.last_ns) <= kEndingsApartNs)
    return true;
  return time_ns <= save.to_ns && saturating_add(time_ns, after_ns_) >= save.first_ns &&
         std::max(time_ns, save.last_ns) - std::min(time_ns, save.first_ns) <= keep_ns_;
}

void SavePlan::add(Trigger trigger, Nanos start_ns, Nanos time_ns, Nanos now_ns,
                   std::uint64_t logged_bytes) {
  auto save = std::ranges::find_if(
      saves_, [&](const PlannedSave& known) { return can_join(known, trigger, time_ns); });
  if (save == saves_.end()) save = saves_.insert(save, {.logged_bytes = logged_bytes});
  save->first_ns = std::min(save->first_ns, time_ns);
  save->last_ns = std::max(save->last_ns, time_ns);
  save->start_ns = std::min(save->start_ns, start_ns);
  save->from_ns = std::min({save->from_ns, time_ns - keep_ns_, start_ns - keep_ns_ / kLeadInParts});
  save->to_ns = std::max(save->to_ns, time_ns + after_ns_);
  save->arrival_ns = now_ns;
  add_to(save->triggers, std::move(trigger));
  if (saves_.size() <= max_saves_) return;
  const auto worst_of = [](const PlannedSave& one) -> const Trigger& { return one.triggers[0]; };
  const auto newest_mildest =
      std::ranges::max_element(saves_.rbegin(), saves_.rend(), is_worse, worst_of);
  saves_.erase(std::prev(newest_mildest.base()));
  ++given_up_;
}

}  // namespace tickline::record

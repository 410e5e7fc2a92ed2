#include "formats/chrome/flows.hpp"

#include <algorithm>

#include "formats/chrome/limits.hpp"

namespace tickline::formats::chrome {
namespace {

constexpr std::size_t kMaxEarlyTargets = 256;

}  // namespace

void Flows::start(const Event& event, SiteId site, const std::optional<LinkEnd>& zone) {
  close(event.id);
  if (!zone) return problems_.note(Problem::kFlowOutsideZone, event.position);
  open(event, {*zone, site, true, event.position});
}

void Flows::step(const Event& event, SiteId site, const std::optional<LinkEnd>& zone) {
  if (!zone) return problems_.note(Problem::kFlowOutsideZone, event.position);
  Source* source = find(event.id);
  if (source == nullptr) return start(event, site, zone);
  connect(*source, {event.id, event.position, zone});
  source->zone = *zone;
}

void Flows::end(const Event& event, const std::optional<LinkEnd>& zone) {
  if (zone) {
    arrive(event, {event.id, event.position, zone});
  } else {
    problems_.note(Problem::kFlowOutsideZone, event.position);
  }
  close(event.id);
}

void Flows::end_at_next_zone(const Event& event, std::size_t thread) {
  arrive(event, {event.id, event.position, std::nullopt, thread});
  close(event.id);
}

void Flows::begin_zone(const Event& event, SiteId site, std::size_t thread, const LinkEnd& zone) {
  if (waiting_count_ > 0) {
    if (const auto ends = waiting_by_thread_.extract(thread)) {
      for (const Waiting& end : ends.mapped()) {
        sink_.add_link({end.source.site, end.source.zone, zone});
      }
      waiting_count_ -= ends.mapped().size();
    }
  }
  // A bind_id stays open, since one zone may feed several.
  if (event.flags.flow_in) arrive(event, {event.id, event.position, zone, thread, false});
  if (event.flags.flow_out) {
    // A zone that both takes and passes on a flow is not its own source.
    if (event.flags.flow_in && !early_targets_.empty() &&
        early_targets_.back().position == event.position) {
      early_targets_.pop_back();
    }
    close(event.id);
    open(event, {zone, site, false, event.position});
  }
}

void Flows::finish() {
  forget_early_targets();
  for (const Sources& sources : sources_) {
    for (const auto& [id, source] : sources) {
      if (source.is_due) problems_.note(Problem::kUnmatchedFlow, source.position);
    }
  }
  for (const auto& [thread, ends] : waiting_by_thread_) {
    for (const Waiting& end : ends) {
      problems_.note(Problem::kFlowOutsideZone, end.position);
      if (end.source.is_due) problems_.note(Problem::kUnmatchedFlow, end.source.position);
    }
  }
}

Flows::Source* Flows::find(std::uint64_t id) {
  for (Sources& sources : sources_) {
    if (const auto found = sources.find(id); found != sources.end()) return &found->second;
  }
  return nullptr;
}

void Flows::open(const Event& event, const Source& source) {
  if (sources_[0].size() == kMaxOpenFlows) {
    for (const auto& [id, old] : sources_[1]) {
      if (old.is_due) problems_.note(Problem::kTooManyOpenFlows, old.position);
    }
    sources_[1].clear();
    sources_[1].swap(sources_[0]);
  }
  Source& opened = sources_[0].emplace(event.id, source).first->second;

  if (event.time_ns != early_time_ns_) return forget_early_targets();
  const auto early = std::ranges::find(early_targets_, event.id, &Target::id);
  if (early == early_targets_.end()) return;
  connect(opened, *early);
  if (early->is_due) close(event.id);
  early_targets_.erase(early);
}

void Flows::close(std::uint64_t id) {
  for (Sources& sources : sources_) {
    const auto closed = sources.extract(id);
    if (closed && closed.mapped().is_due) {
      problems_.note(Problem::kUnmatchedFlow, closed.mapped().position);
    }
  }
}

void Flows::arrive(const Event& event, const Target& target) {
  if (Source* source = find(target.id)) return connect(*source, target);
  if (event.time_ns != early_time_ns_ || early_targets_.size() == kMaxEarlyTargets) {
    forget_early_targets();
  }
  early_time_ns_ = event.time_ns;
  early_targets_.push_back(target);
}

void Flows::connect(Source& source, const Target& target) {
  if (target.zone) {
    sink_.add_link({source.site, source.zone, *target.zone});
  } else if (waiting_count_ < kMaxOpenFlows) {
    waiting_by_thread_[target.thread].push_back({source, target.position});
    ++waiting_count_;
  } else {
    return problems_.note(Problem::kTooManyOpenFlows, target.position);
  }
  source.is_due = false;
}

void Flows::forget_early_targets() {
  for (const Target& target : early_targets_) {
    problems_.note(target.is_due ? Problem::kUnmatchedFlow : Problem::kUnmatchedBinding,
                   target.position);
  }
  early_targets_.clear();
}

}  // namespace tickline::formats::chrome

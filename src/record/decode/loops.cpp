#include "record/decode/loops.hpp"

#include <utility>

namespace tickline::record {
namespace {

// A program with more passes something that is no instance.
constexpr std::size_t kMaxFamilies = 1 << 14;
constexpr std::size_t kMaxEarlyEvents = 64;

std::uint32_t nearest_count(double number) {
  return static_cast<std::uint32_t>(std::clamp<Nanos>(round_to_ns(number), 0, UINT32_MAX));
}

}  // namespace

void Loops::add(const TlLoopRecord& record, TrackId track, Nanos time_ns) {
  if (record.step > TL_IMPL_LOOP_UNDERRUN) return context_.skip(Problem::kUnknownRecord);
  const std::optional<Nanos> chosen_ns = context_.choose_time(record.time_ns, time_ns);
  if (!chosen_ns) return;
  const SiteId site = context_.definitions.site(record.site).value_or(kUnknownSite);
  Family* family = family_of(record, site);
  if (family == nullptr) return context_.skip(Problem::kTooManyLoops);

  LoopEvent event{.track = track,
                  .start_ns = *chosen_ns,
                  .end_ns = *chosen_ns,
                  .value_ns = std::clamp<Nanos>(record.value, 0, kMaxTime)};
  if (record.step == TL_IMPL_LOOP_END) return end_work(*family, track, *chosen_ns);
  if (record.step == TL_IMPL_LOOP_STATE) return set_state(*family, record.value);
  if (record.step <= TL_IMPL_LOOP_WAKE_FOR_FRAMES)
    return wake(*family, loop_of(*family, site, record.instance), record, event);

  event.step = record.step == TL_IMPL_LOOP_LATENCY ? LoopStep::kLatency : LoopStep::kUnderrun;
  if (family->latest == nullptr && family->early_events.size() < kMaxEarlyEvents)
    return family->early_events.push_back(event);
  event.loop =
      (family->latest != nullptr ? *family->latest : loop_of(*family, site, record.instance)).id;
  context_.sink.add_loop_event(event);
}

void Loops::finish() {
  for (auto& [name, instances] : families_) {
    for (auto& [instance, family] : instances) {
      if (!family.early_events.empty()) loop_of(family, family.first_site, instance);
      for (auto& [site, loop] : family.loops) emit_cycle(loop);
    }
  }
}

Loops::Family* Loops::family_of(const TlLoopRecord& record, SiteId site) {
  const std::string_view name = context_.definitions.site_definition(record.site).name;
  if (const auto named = families_.find(name); named != families_.end()) {
    const auto known = named->second.find(record.instance);
    if (known != named->second.end()) return &known->second;
  }
  if (family_count_ == kMaxFamilies) return nullptr;
  ++family_count_;
  Family& family = families_[std::string(name)][record.instance];
  family.name = name;
  family.first_site = site;
  return &family;
}

Loops::Known& Loops::loop_of(Family& family, SiteId site, std::uint64_t instance) {
  const auto [entry, is_new] = family.loops.try_emplace(site);
  Known& loop = entry->second;
  family.latest = &loop;
  if (!is_new) return loop;
  const auto [path, leaf] = split_path(family.name);
  loop.intervals = context_.sink.add_plot({.process = context_.process,
                                           .name = std::string(leaf) + " (wake-ups)",
                                           .path = std::string(path),
                                           .unit = PlotUnit::kNanoseconds,
                                           .starts_at_zero = true});
  loop.id = context_.sink.add_loop({context_.process, site, instance, loop.intervals});
  for (LoopEvent& event : std::exchange(family.early_events, {})) {
    event.loop = loop.id;
    context_.sink.add_loop_event(event);
  }
  return loop;
}

void Loops::wake(Family& family, Known& loop, const TlLoopRecord& record, LoopEvent cycle) {
  if (loop.last_wake_ns && cycle.start_ns < *loop.last_wake_ns)
    return context_.skip(Problem::kBadTime);
  emit_cycle(loop);
  if (record.step == TL_IMPL_LOOP_WAKE_FOR_FRAMES) {
    const auto frames = static_cast<double>(cycle.value_ns);
    cycle.frame_count = nearest_count(frames);
    cycle.sample_rate_hz = nearest_count(record.sample_rate_hz);
    cycle.value_ns =
        record.sample_rate_hz > 0 ? round_to_ns(frames * 1e9 / record.sample_rate_hz) : 0;
  }
  if (family.is_offline) cycle.value_ns = 0;
  cycle.loop = loop.id;
  cycle.is_cold = std::exchange(loop.is_cold, false);
  if (!cycle.is_cold && loop.last_wake_ns)
    context_.sink.add_plot_sample(loop.intervals, *loop.last_wake_ns,
                                  cycle.start_ns - *loop.last_wake_ns);
  loop.last_wake_ns = cycle.start_ns;
  loop.cycle = cycle;
}

void Loops::end_work(Family& family, TrackId track, Nanos time_ns) {
  // Two loops of one name may be at work on two threads.
  Known* ending = family.latest;
  const auto works_here = [&](const Known& loop) {
    return loop.cycle && loop.cycle->track == track;
  };
  for (auto& [site, loop] : family.loops) {
    if (works_here(loop) && !works_here(*ending)) ending = &loop;
  }
  // The wake-up may be missing without any mistake: a pause leaves that out.
  if (ending == nullptr || !ending->cycle) return;
  if (time_ns < ending->cycle->start_ns) return context_.skip(Problem::kBadTime);
  ending->cycle->end_ns = time_ns;
  ending->cycle->has_end = true;
  emit_cycle(*ending);
}

void Loops::set_state(Family& family, std::int64_t state) {
  const bool was_offline = family.is_offline;
  if (state != TL_LOOP_OFF) family.is_offline = state == TL_LOOP_OFFLINE;
  // A plug-in may repeat its state in every callback.
  if (state != TL_LOOP_OFF && family.is_offline == was_offline) return;
  for (auto& [site, loop] : family.loops) loop.is_cold = true;
}

void Loops::emit_cycle(Known& loop) {
  if (loop.cycle) context_.sink.add_loop_event(*loop.cycle);
  loop.cycle.reset();
}

}  // namespace tickline::record

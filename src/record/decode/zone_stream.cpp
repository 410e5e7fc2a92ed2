#include "record/decode/zone_stream.hpp"

namespace tickline::record {
namespace {

// A zone with more than this inside it is kept, however short.
constexpr std::size_t kMaxHeld = 1 << 18;

}  // namespace

void ZoneStream::add_steps(std::span<const ZoneEvent> steps) {
  if (held_steps_.empty()) return context_.sink.add_zone_events(track_, steps);
  held_steps_.insert(held_steps_.end(), steps.begin(), steps.end());
  release_if_decided(held_steps_.back().time_ns);
}

void ZoneStream::begin_watched(ZoneEvent step, std::uint32_t level, std::uint32_t site,
                               Nanos min_ns) {
  Watched& zone = watched_.emplace_back(Watched{level, step, site, min_ns});
  if (min_ns == FunctionFilter::kNever) return;
  if (min_ns <= 0) return add_steps({&step, 1});
  zone.held_at = held_steps_.size();
  first_held_ = std::min(first_held_, watched_.size() - 1);
  held_steps_.push_back(step);
}

void ZoneStream::end_watched(ZoneEvent step) {
  const Watched zone = watched_.back();
  watched_.pop_back();
  if (zone.min_ns == FunctionFilter::kNever) return;
  const bool is_finished = step.site == ZoneEvent::kEnd;
  if (is_finished && zone.held_at && step.time_ns - zone.begin.time_ns < zone.min_ns) {
    drop(zone, *zone.held_at);
    return release_if_decided(step.time_ns);
  }
  add_steps({&step, 1});
  if (is_finished) report(zone, step.time_ns);
}

void ZoneStream::drop(const Watched& zone, std::size_t held_at) {
  held_steps_.erase(held_steps_.begin() + static_cast<std::ptrdiff_t>(held_at));
  const auto inside =
      std::partition_point(held_notes_.begin(), held_notes_.end(),
                           [&](const Note& note) { return note.steps_before <= held_at; });
  for (auto note = inside; note != held_notes_.end(); ++note) --note->steps_before;
  held_notes_.erase(std::remove_if(inside, held_notes_.end(),
                                   [&](const Note& note) { return note.level == zone.level; }),
                    held_notes_.end());
}

void ZoneStream::report(const Watched& zone, Nanos end_ns) {
  const std::uint32_t traits = context_.definitions.site_definition(zone.site).traits;
  const Nanos start_ns = zone.begin.time_ns;
  if ((traits & TL_TRAIT_PLOTTED) != 0)
    series_.add_duration(zone.site, start_ns, end_ns - start_ns);
  if ((traits & TL_IMPL_TRAIT_PAUSE) == 0) return;
  context_.sink.add_pause({track_, zone.begin.site, start_ns, end_ns,
                           static_cast<PauseKind>(traits >> TL_IMPL_PAUSE_KIND_SHIFT & 3),
                           (traits >> TL_IMPL_PAUSE_SCOPE_SHIFT & 1) != 0});
}

void ZoneStream::set_label(std::uint32_t level, std::string_view text) {
  add_attribute(level, "", text);
}

void ZoneStream::add_sublabel(std::uint32_t level, std::string_view text) {
  if (watched_level() != level) watched_.push_back({.level = level});
  const std::uint32_t number = ++watched_.back().sublabels;
  add_attribute(level, number == 1 ? "sublabel" : "sublabel " + std::to_string(number), text);
}

void ZoneStream::add_attribute(std::uint32_t level, std::string key, std::string_view text) {
  if (watched_level() == level && watched_.back().min_ns == FunctionFilter::kNever) return;
  Note note{held_steps_.size(), level, std::move(key), std::string(text)};
  if (held_steps_.empty()) return pass_on(note);
  held_notes_.push_back(std::move(note));
  release_if_decided(held_steps_.back().time_ns);
}

void ZoneStream::pass_on(const Note& note) {
  if (note.key.empty()) return context_.sink.set_zone_label(track_, note.text);
  context_.sink.add_zone_attributes(track_,
                                    std::array{Attribute{note.key, std::string_view(note.text)}});
}

std::span<ZoneStream::Watched> ZoneStream::maybe_held() {
  return std::span(watched_).subspan(std::min(first_held_, watched_.size()));
}

void ZoneStream::release_if_decided(Nanos now_ns) {
  const std::span<Watched> zones = maybe_held();
  const bool may_vanish = std::any_of(zones.rbegin(), zones.rend(), [&](const Watched& zone) {
    return zone.held_at && now_ns - zone.begin.time_ns < zone.min_ns;
  });
  if (!may_vanish || held_steps_.size() + held_notes_.size() > kMaxHeld) release();
}

void ZoneStream::release() {
  std::size_t sent = 0;
  const auto send_steps_before = [&](std::size_t end) {
    if (end > sent)
      context_.sink.add_zone_events(track_, std::span(held_steps_).subspan(sent, end - sent));
    sent = end;
  };
  for (const Note& note : held_notes_) {
    send_steps_before(note.steps_before);
    pass_on(note);
  }
  send_steps_before(held_steps_.size());
  held_steps_.clear();
  held_notes_.clear();
  for (Watched& zone : maybe_held()) zone.held_at.reset();
  first_held_ = SIZE_MAX;
}

}  // namespace tickline::record

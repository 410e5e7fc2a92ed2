#include "formats/chrome/replay.hpp"

#include <cmath>

#include "formats/chrome/restore.hpp"
#include "formats/sort/packed_attributes.hpp"
#include "model/parse.hpp"
#include "model/words.hpp"

namespace tickline::formats::chrome {
namespace {

std::string_view name_of(const Event& event) {
  return event.name.empty() ? "(unnamed)" : event.name;
}

std::string_view span_track_of(const Event& event) {
  return event.flags.names_track ? event.tid : event.category;
}

std::optional<Number> number_of(const Attribute& arg) {
  if (const auto* integer = std::get_if<std::int64_t>(&arg.value)) return *integer;
  if (const auto* real = std::get_if<double>(&arg.value)) return *real;
  if (const auto* truth = std::get_if<bool>(&arg.value)) return std::int64_t{*truth};
  const auto text = std::get<std::string_view>(arg.value);
  if (const auto integer = parse_number<std::int64_t>(text)) return *integer;
  if (const auto real = parse_number<double>(text); real && std::isfinite(*real)) return *real;
  return std::nullopt;
}

}  // namespace

Replay::Replay(Sink& sink, Problems& problems, Nanos last_time_ns)
    : sink_(sink),
      problems_(problems),
      last_time_ns_(last_time_ns),
      directory_(sink),
      zones_(sink, problems),
      flows_(sink, problems) {}

void Replay::add(const Event& event) {
  unpack_attributes(event.args, args_);
  notes_.take_from(args_);
  const bool had_room = notes_.empty() ? deliver(event) : deliver_noted(event);
  if (!had_room) problems_.note(Problem::kTooManyTracks, event.position);
}

void Replay::finish() {
  zones_.finish(last_time_ns_);
  flows_.finish();
}

bool Replay::deliver(const Event& event) {
  switch (event.kind) {
    case Kind::kZone:
      return add_zone(event);
    case Kind::kSpan:
      return add_span(event, site_of(event), span_track_of(event));
    case Kind::kInstant:
    case Kind::kSpanInstant:
      return add_message(event);
    case Kind::kCounter:
      return add_counter(event);
    case Kind::kMetadata:
      return directory_.apply_metadata(event, args_);
    case Kind::kGap:
      return add_gap(event);
    default:
      return add_flow(event);
  }
}

bool Replay::deliver_noted(Event event) {
  const Restored restored = restore(event, notes_, directory_, sink_);
  has_delivered_ |= restored == Restored::kEvent;
  if (restored != Restored::kNo) return restored != Restored::kNoRoom;
  event.flags.is_cut = notes_.is_set("unfinished");
  return deliver(event);
}

bool Replay::add_zone(const Event& event) {
  const Thread* thread = directory_.thread(event.pid, event.tid);
  if (thread == nullptr) return false;
  if (!zones_.make_room(event.time_ns)) {
    problems_.note(Problem::kTooManyOpenZones, event.position);
    return true;
  }
  const SiteId site = site_of(event);
  TextId label = site == other_names_ ? sink_.add_text(event.name) : kNoText;
  if (const auto noted = notes_.get<std::string_view>("label")) label = sink_.add_text(*noted);
  const std::optional<LinkEnd> begin = zones_.add(*thread, event, site, label, args_);
  if (!begin) {
    problems_.note(Problem::kTooManyOverlaps, event.position);
    return add_span(event, site, "overlapping zones");
  }
  flows_.begin_zone(event, site, thread->index, *begin);
  has_delivered_ = true;
  return true;
}

bool Replay::add_span(const Event& event, SiteId site, std::string_view track_name) {
  const std::optional<TrackId> track = directory_.async_track(event.pid, track_name);
  if (!track) return false;
  if (site == other_names_) args_.push_back({"name", event.name});
  const bool finished = event.end_ns != kNeverEnds;
  sink_.add_span({.track = *track,
                  .site = site,
                  .start_ns = event.time_ns,
                  .end_ns = finished ? event.end_ns : last_time_ns_,
                  .finished = finished,
                  .lane = lanes_.take(*track, event.time_ns, event.end_ns)},
                 args_);
  has_delivered_ = true;
  return true;
}

bool Replay::add_message(const Event& event) {
  std::optional<TrackId> track;
  if (event.kind == Kind::kSpanInstant) {
    track = directory_.async_track(event.pid, span_track_of(event));
  } else if (const Thread* thread = directory_.thread(event.pid, event.tid)) {
    track = thread->track;
  }
  if (!track) return false;
  Message message{
      .track = *track,
      .time_ns = event.time_ns,
      .severity =
          notes_.word("severity", Severity::kError, severity_name).value_or(Severity::kInfo),
      .is_marker = event.flags.is_global,
      .path = notes_.text("path"),
      .text = notes_.empty() ? name_of(event) : event.name};
  // The site holds only the category, because the names of instants are often all different.
  if (!event.category.empty()) message.site = directory_.site("", event.category);
  sink_.add_message(message, args_);
  has_delivered_ = true;
  return true;
}

bool Replay::add_counter(const Event& event) {
  bool has_number = false;
  bool has_other = false;
  for (const Attribute& series : args_) {
    const std::optional<Number> value = number_of(series);
    has_other |= !value;
    if (!value) continue;
    plot_name_.assign(name_of(event)).append(series.key.empty() ? "" : ".").append(series.key);
    const std::optional<PlotId> plot = directory_.plot(event.pid, plot_name_, event.unit);
    if (!plot) return false;
    sink_.add_plot_sample(*plot, event.time_ns, *value);
    has_number = has_delivered_ = true;
  }
  if (!has_number) problems_.note(Problem::kEmptyCounter, event.position);
  if (has_number && has_other) problems_.note(Problem::kBadCounterValue, event.position);
  return true;
}

bool Replay::add_flow(const Event& event) {
  const Thread* thread = directory_.thread(event.pid, event.tid);
  if (thread == nullptr) return false;
  if (event.kind == Kind::kFlowStart) {
    flows_.start(event, site_of(event), zones_.enclosing(*thread, event));
  } else if (event.kind == Kind::kFlowStep) {
    flows_.step(event, site_of(event), zones_.enclosing(*thread, event));
  } else if (event.flags.binds_enclosing) {
    flows_.end(event, zones_.enclosing(*thread, event));
  } else if (const std::optional<LinkEnd> next = zones_.beginning(*thread, event.time_ns)) {
    flows_.end(event, next);
  } else {
    flows_.end_at_next_zone(event, thread->index);
  }
  return true;
}

bool Replay::add_gap(const Event& event) {
  const Thread* thread = directory_.thread(event.pid, event.tid);
  if (thread == nullptr) return false;
  sink_.add_gap({.process = thread->definition.process,
                 .track = thread->track,
                 .reason = GapReason::kNotReceived,
                 .start_ns = event.time_ns,
                 .end_ns = event.end_ns});
  return true;
}

SiteId Replay::site_of(const Event& event) {
  const auto site = notes_.empty() ? directory_.site(name_of(event), event.category)
                                   : directory_.noted_site(name_of(event), event.category, notes_);
  if (site) return *site;
  problems_.note(Problem::kTooManyNames, event.position);
  if (!other_names_) other_names_ = sink_.add_site({.name = "(other names)"});
  return *other_names_;
}

}  // namespace tickline::formats::chrome

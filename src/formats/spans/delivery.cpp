#include "formats/spans/delivery.hpp"

#include <algorithm>
#include <utility>

#include "formats/sort/packed_attributes.hpp"
#include "formats/spans/limits.hpp"
#include "model/step_words.hpp"
#include "model/utf8.hpp"

namespace tickline::formats::spans {
namespace {

// The value of the key as text, or "".
std::string text_of(std::span<const Attribute> attributes, std::string_view key) {
  const auto found = std::ranges::find(attributes, key, &Attribute::key);
  if (found == attributes.end()) return {};
  if (const auto* number = std::get_if<std::int64_t>(&found->value)) return std::to_string(*number);
  const auto* text = std::get_if<std::string_view>(&found->value);
  return text == nullptr ? "" : std::string(utf8_prefix(*text, kMaxServiceTextBytes));
}

}  // namespace

void Delivery::add(SpanRecord& span, Position position) {
  unpack_attributes(resources_.packed(span.resource), attributes_);
  notes_.take_from(attributes_);
  if (!notes_.empty()) restore_warnings();
  unpack_attributes(span.attributes, own_attributes_);
  notes_.take_from(own_attributes_);
  if (!notes_.empty()) restore(span.step);
  span.step.track = track_of(span.resource, position);
  // Of a repeated key the sink keeps the last value, which is the span's.
  attributes_.insert(attributes_.end(), own_attributes_.begin(), own_attributes_.end());
  if (const auto site = site_of(span.name, notes_.text("path"))) {
    span.step.site = *site;
  } else {
    problems_.note(Problem::kTooManyNames, position);
    span.step.site = sink_.add_site({.name = "(other names)"});
    attributes_.push_back({"name", span.name});
  }
  sink_.add_step(span.step, attributes_);
  if (!span.events.empty()) add_events(span);
}

// Each resource of an export repeats them.
void Delivery::restore_warnings() {
  if (notes_.is_set("incomplete")) sink_.mark_incomplete();
  const std::string_view warnings = utf8_prefix(notes_.text("warnings"), kMaxServiceTextBytes);
  if (warnings.empty() || std::exchange(has_exported_warnings_, true)) return;
  sink_.add_warning(
      {"exported_with_warnings",
       "Spans were exported from a capture with these warnings: " + std::string(warnings), 1});
}

// What `tickline export` noted.
void Delivery::restore(Step& step) {
  if (notes_.is_set("unfinished")) step.finished = false;
  if (const auto awaited = notes_.get<bool>("awaited")) {
    step.awaited = *awaited ? Awaited::kYes : Awaited::kNo;
  }
  // A zone's label has no place in a step but among its attributes.
  if (const auto label = notes_.get<std::string_view>("label")) {
    own_attributes_.insert(own_attributes_.begin(), {"label", *label});
  }
  const std::optional<StepKind> kind = notes_.word("kind", StepKind::kServe, kind_name);
  if (!kind) return;
  step.kind = *kind;
  step.category =
      notes_.word("category", Category::kNetwork, category_name).value_or(step.category);
  step.cause = read_span_id(notes_.text("cause")).value_or(0);
  step.is_imported = notes_.is_set("clock_unknown");
}

// It reads the attributes of the resource in attributes_, and the span's in own_attributes_.
TrackId Delivery::track_of(const ResourceRef& resource, Position position) {
  const auto known = resource_tracks_.find(resource.number);
  if (known != resource_tracks_.end()) return known->second;
  Instance instance{text_of(attributes_, "service.name"),
                    text_of(attributes_, "service.instance.id"), text_of(attributes_, "host.name"),
                    text_of(attributes_, "process.pid")};
  auto& [service, id, host, pid] = instance;
  if (host.empty()) host = text_of(attributes_, "hostname");
  const bool is_named_by_resource = !service.empty();
  // A Jaeger trace that is cut off has lost its processes, but its spans may name their service.
  if (service.empty()) service = text_of(own_attributes_, "service.name");
  if (service.empty()) {
    problems_.note(Problem::kNoService, position);
    service = "unknown_service";
  }
  const TrackId track = track_of(std::move(instance), position);
  if (is_named_by_resource && resource.number != ResourceRef::kInline) {
    resource_tracks_.emplace(resource.number, track);
  }
  return track;
}

TrackId Delivery::track_of(Instance instance, Position position) {
  if (tracks_.size() >= kMaxInstances && !tracks_.contains(instance)) {
    problems_.note(Problem::kTooManyProcesses, position);
    instance = {instance[0]};
    if (tracks_.size() >= kMaxProcesses && !tracks_.contains(instance)) {
      instance = {"(other services)"};
    }
  }
  const auto [entry, is_new] = tracks_.try_emplace(instance);
  if (is_new) {
    const auto& [service, id, host, pid] = instance;
    const std::string& instance_name = id.empty() ? host : id;
    const ProcessId process =
        sink_.add_process({.pid = pid.empty() ? instance_name : pid,
                           .name = service,
                           .command = text_of(attributes_, "process.command_line"),
                           .clock = clock_});
    entry->second =
        sink_.add_track({.process = process, .kind = TrackKind::kSteps, .name = "spans"});
  }
  return entry->second;
}

std::optional<SiteId> Delivery::site_of(std::string_view name, std::string_view path) {
  // No UTF-8 has the byte 0xff.
  const std::string_view key =
      path.empty() ? name : site_key_.assign(path).append("\xff").append(name);
  if (const auto found = sites_.find(key); found != sites_.end()) return found->second;
  // What a name costs here and in the store's tables.
  const std::size_t bytes = 512 + 3 * key.size();
  if (site_bytes_ + bytes > kMaxNameBytes) return std::nullopt;
  site_bytes_ += bytes;
  return sites_.emplace(key, sink_.add_site({.name = std::string(name), .path = std::string(path)}))
      .first->second;
}

void Delivery::add_events(const SpanRecord& span) {
  const std::string trace_id = trace_id_text(span.step.trace);
  const std::string span_id = step_id_text(span.step.id);
  unpack_events(span.events, [&](Message message, std::string_view packed) {
    message.track = span.step.track;
    unpack_attributes(packed, attributes_);
    notes_.take_from(attributes_);
    attributes_.insert(attributes_.begin(), {{"trace_id", std::string_view(trace_id)},
                                             {"span_id", std::string_view(span_id)}});
    sink_.add_message(message, attributes_);
  });
}

}  // namespace tickline::formats::spans

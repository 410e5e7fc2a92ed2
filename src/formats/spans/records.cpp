#include "formats/spans/records.hpp"

#include <optional>
#include <utility>

#include "formats/sort/packing.hpp"

namespace tickline::formats::spans {
namespace {

constexpr std::size_t kMaxResourceTableBytes = 32U << 20;
constexpr std::size_t kResourceEntryBytes = 128;

// The last part of a key in the order of time.
constexpr std::int64_t kCorrection = 0;
constexpr std::int64_t kSpan = 1;

template <typename Value>
std::string_view bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

StepKind kind_of(Role role) {
  if (role == Role::kClient) return StepKind::kRequest;
  return role == Role::kServer ? StepKind::kServe : StepKind::kWork;
}

}  // namespace

ResourceRef ResourceTable::add(std::string_view packed) {
  const std::lock_guard lock(mutex_);
  if (const auto found = numbers_.find(packed); found != numbers_.end()) return {found->second};
  if (bytes_ > kMaxResourceTableBytes) return {.packed = packed};
  bytes_ += kResourceEntryBytes + packed.size();
  const auto number = static_cast<std::uint32_t>(resources_.size());
  numbers_.emplace(resources_.emplace_back(packed), number);
  return {number};
}

std::string_view ResourceTable::packed(const ResourceRef& resource) const {
  return resource.number == ResourceRef::kInline ? resource.packed : resources_[resource.number];
}

void RecordFeeder::add(const Draft& draft, Position position, const ResourceRef& resource,
                       std::string_view scope_attributes) {
  Step step = draft.step;
  step.kind = kind_of(draft.role);
  if (draft.attributes.has_database_key()) step.category = Category::kQuery;

  const auto name_hash = static_cast<std::uint32_t>(std::hash<std::string_view>{}(draft.name()));
  const Relative relative{step.id,  step.parent, step.start_ns, step.end_ns,
                          position, name_hash,   draft.role};
  by_trace_.add({static_cast<std::int64_t>(step.trace.high),
                 static_cast<std::int64_t>(step.trace.low), static_cast<std::int64_t>(step.id)},
                bytes_of(relative));

  payload_.clear();
  Packer out(payload_, sizeof step + 4 * sizeof(std::uint32_t) + resource.packed.size() +
                           draft.name().size() + draft.events().size());
  out.put(step);
  out.put(resource.number);
  out.put_text<std::uint32_t>(resource.packed);
  out.put_text<std::uint32_t>(draft.name());
  out.put_text<std::uint32_t>(draft.events());
  payload_.append(scope_attributes).append(draft.attributes.packed());
  by_time_.add({step.start_ns, position, kSpan}, payload_);
}

void RecordFeeder::add(const Relative& span, const Correction& correction) {
  by_time_.add({span.start_ns, span.position, kCorrection}, bytes_of(correction));
}

void RecordFeeder::finish() {
  by_trace_.finish();
  by_time_.finish();
}

void drain_relatives(Sorts& sorts, const std::function<void(TraceId, const Relative&)>& visit) {
  sorts.by_trace.drain([&](const SortKey& key, std::string_view payload) {
    visit({static_cast<std::uint64_t>(key.first), static_cast<std::uint64_t>(key.second)},
          Unpacker(payload).take<Relative>());
  });
}

void drain_spans(Sorts& sorts, const std::function<void(SpanRecord&, Position)>& visit) {
  std::optional<Correction> next_correction;
  sorts.by_time.drain([&](const SortKey& key, std::string_view payload) {
    Unpacker in(payload);
    if (key.third == kCorrection) {
      next_correction = in.take<Correction>();
      return;
    }
    SpanRecord span{.step = in.take<Step>()};
    if (const auto correction = std::exchange(next_correction, std::nullopt)) {
      if (correction->is_duplicate) return;
      span.step.id = correction->id;
      span.step.parent = correction->parent;
      if (correction->is_unawaited) span.step.awaited = Awaited::kNo;
    }
    span.resource = {in.take<std::uint32_t>(), in.take_text<std::uint32_t>()};
    span.name = in.take_text<std::uint32_t>();
    span.events = in.take_text<std::uint32_t>();
    span.attributes = in.rest();
    visit(span, key.second);
  });
}

}  // namespace tickline::formats::spans

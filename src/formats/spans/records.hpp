#pragma once

// What waits in the two sorts of importer.hpp.

#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "formats/sort/external_sort.hpp"
#include "formats/spans/draft.hpp"

namespace tickline::formats::spans {

// The packed attributes of a resource: a number in the ResourceTable, or else the bytes themselves.
struct ResourceRef {
  static constexpr std::uint32_t kInline = UINT32_MAX;

  std::uint32_t number = kInline;
  std::string_view packed;
};

// Spares each span a copy of its resource, as long as there is room. Any thread may add.
class ResourceTable {
 public:
  // The result may refer to `packed`.
  ResourceRef add(std::string_view packed);
  std::string_view packed(const ResourceRef& resource) const;

 private:
  std::mutex mutex_;
  std::deque<std::string> resources_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
  std::size_t bytes_ = 0;
};

struct SpanRecord {
  Step step;  // Without its track and site.
  std::string_view name;
  ResourceRef resource;
  std::string_view attributes;
  std::string_view events;
};

// What is needed to check a span against the others of its trace.
struct Relative {
  StepId id = 0;
  StepId parent = 0;
  Nanos start_ns = 0;
  Nanos end_ns = 0;
  Position position = 0;
  std::uint32_t name_hash = 0;
  Role role = Role::kInternal;
};

// What that check changes in a span.
struct Correction {
  StepId id = 0;
  StepId parent = 0;
  bool is_duplicate = false;
  bool is_unawaited = false;

  bool operator==(const Correction&) const = default;
};

struct Sorts {
  ExternalSort by_trace;  // Of relatives.
  ExternalSort by_time;   // Of spans, each after its correction if it has one.
  ResourceTable resources;
};

// Fills the sorts from one thread.
class RecordFeeder {
 public:
  explicit RecordFeeder(Sorts& sorts) : by_trace_(sorts.by_trace), by_time_(sorts.by_time) {}

  // The span's own attributes follow those of its scope.
  void add(const Draft& draft, Position position, const ResourceRef& resource,
           std::string_view scope_attributes);
  void add(const Relative& span, const Correction& correction);
  void finish();

 private:
  ExternalSort::Feeder by_trace_;
  ExternalSort::Feeder by_time_;
  std::string payload_;
};

void drain_relatives(Sorts& sorts, const std::function<void(TraceId, const Relative&)>& visit);
// Corrected, and without the duplicates.
void drain_spans(Sorts& sorts, const std::function<void(SpanRecord&, Position)>& visit);

}  // namespace tickline::formats::spans

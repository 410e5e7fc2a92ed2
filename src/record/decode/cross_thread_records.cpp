#include "record/decode/cross_thread_records.hpp"

namespace tickline::record {
namespace {

// More than a default buffer holds. Past it, order gives way to memory.
constexpr std::size_t kMaxWaiting = 1 << 21;

}  // namespace

bool CrossThreadRecords::decode(std::uint32_t type, std::span<const std::uint64_t> payload,
                                TrackId track, Nanos time_ns) {
  std::optional<Record> record;
  if (type == kTlRecordMemory) record = read_record<TlMemoryRecord>(payload);
  if (type == kTlRecordSpan) record = read_record<TlSpanRecord>(payload);
  if (type == kTlRecordCalibration) record = read_record<TlCalibrationRecord>(payload);
  if (type == kTlRecordGpuZone) record = read_record<TlGpuZoneRecord>(payload);
  if (type == kTlRecordLoop) record = read_record<TlLoopRecord>(payload);
  if (!record || !is_sound(*record)) return false;
  waiting_.push_back({time_ns, track, *record});
  if (waiting_.size() == kMaxWaiting) apply_before(time_ns + 1);
  return true;
}

bool CrossThreadRecords::is_sound(const Record& record) {
  DefinitionTable& definitions = context_.definitions;
  const auto is_site_or_none = [&](std::uint32_t site) {
    return site == 0 || definitions.site(site);
  };
  if (const auto* memory = std::get_if<TlMemoryRecord>(&record)) {
    return definitions.get(memory->pool, kTlDefinePool) && is_site_or_none(memory->site);
  }
  if (const auto* span = std::get_if<TlSpanRecord>(&record)) return is_site_or_none(span->site);
  if (const auto* loop = std::get_if<TlLoopRecord>(&record))
    return definitions.site(loop->site).has_value();
  if (const auto* zone = std::get_if<TlGpuZoneRecord>(&record)) {
    return definitions.get(zone->queue, kTlDefineQueue) && definitions.site(zone->site);
  }
  return definitions.get(std::get<TlCalibrationRecord>(record).queue, kTlDefineQueue).has_value();
}

void CrossThreadRecords::settle(Nanos time_ns) {
  apply_before(time_ns);
  steps_.settle(time_ns);
  fibers_.settle(time_ns);
}

void CrossThreadRecords::apply_before(Nanos time_ns) {
  const auto earlier = [](const Waiting& a, const Waiting& b) { return a.time_ns < b.time_ns; };
  if (!std::is_sorted(waiting_.begin(), waiting_.end(), earlier))
    std::stable_sort(waiting_.begin(), waiting_.end(), earlier);
  auto next = waiting_.begin();
  for (; next != waiting_.end() && next->time_ns < time_ns; ++next) apply(*next);
  waiting_.erase(waiting_.begin(), next);
  for (auto& [definition, gpu] : queues_) gpu.advance(time_ns);
}

void CrossThreadRecords::finish(Nanos time_ns) {
  apply_before(INT64_MAX);
  steps_.finish(time_ns);
  fibers_.finish(time_ns);
  spans_.finish(time_ns);
  loops_.finish();
  for (auto& [definition, gpu] : queues_) gpu.finish();
}

void CrossThreadRecords::apply(const Waiting& waiting) {
  if (const auto* memory = std::get_if<TlMemoryRecord>(&waiting.record)) {
    pools_.add(*memory, waiting.track, waiting.time_ns);
  } else if (const auto* span = std::get_if<TlSpanRecord>(&waiting.record)) {
    spans_.add(*span, waiting.time_ns);
  } else if (const auto* loop = std::get_if<TlLoopRecord>(&waiting.record)) {
    loops_.add(*loop, waiting.track, waiting.time_ns);
  } else if (const auto* zone = std::get_if<TlGpuZoneRecord>(&waiting.record)) {
    queue(zone->queue).add(*zone, waiting.time_ns);
  } else {
    const auto& calibration = std::get<TlCalibrationRecord>(waiting.record);
    queue(calibration.queue).calibrate(calibration);
  }
}

GpuQueue& CrossThreadRecords::queue(std::uint32_t definition) {
  if (const auto known = queues_.find(definition); known != queues_.end()) return known->second;
  const std::string name(context_.definitions.name(definition, kTlDefineQueue).value_or(""));
  return queues_.try_emplace(definition, context_, name).first->second;
}

}  // namespace tickline::record

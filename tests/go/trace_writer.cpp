#include "trace_writer.hpp"

#include <algorithm>

#include "formats/import.hpp"
#include "model/error.hpp"
#include "model/words.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {
namespace {

// Far smaller than Go's, so that every trace has many.
constexpr std::size_t kBatchBytes = 200;

std::string byte_of(GoType type) {
  return {static_cast<char>(type)};
}

std::string interval(Nanos start_ns, Nanos end_ns) {
  return " " + std::to_string(start_ns) + "-" + std::to_string(end_ns);
}

bool is_called(const MemorySink& sink, TrackId id, std::string_view name) {
  const Track& track = sink.tracks[raw(id)];
  return (track.kind == TrackKind::kGoroutine ? track.tid : track.name) == name;
}

}  // namespace

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

GoTrace::GoTrace(int version, std::uint64_t first_generation, std::uint64_t frequency_hz)
    : version_(version),
      generation_(first_generation),
      frequency_hz_(frequency_hz),
      bytes_("go 1." + std::to_string(version) + " trace") {
  bytes_.resize(16);
}

GoTrace& GoTrace::on(std::uint64_t thread) {
  thread_ = thread;
  return *this;
}

GoTrace& GoTrace::at(std::uint64_t ticks, GoType type, const std::vector<GoArgument>& arguments) {
  Events& events = events_[thread_];
  if (events.bytes.size() > kBatchBytes) {
    write_batch(thread_, events.base_ticks, events.bytes);
    events.bytes.clear();
  }
  if (events.bytes.empty()) events.base_ticks = events.last_ticks = ticks;
  events.bytes += byte_of(type) + varint(ticks - events.last_ticks);
  events.last_ticks = ticks;
  for (const GoArgument& argument : arguments) events.bytes += varint(id_of(argument));
  return *this;
}

GoTrace& GoTrace::start(std::uint64_t ticks, std::uint64_t processors) {
  return on(1)
      .at(ticks, GoType::kProcStatus, {0, p_status::kRunning})
      .at(ticks + 1, GoType::kGoStatus, {1, 1, g_status::kRunning})
      .at(ticks + 2, GoType::kProcsChange, {processors, 0})
      .at(ticks + 3, GoType::kHeapGoal, {4096});
}

GoTrace& GoTrace::sample(std::uint64_t ticks, std::uint64_t processor, std::uint64_t goroutine,
                         const Lines& stack) {
  samples_.push_back(byte_of(GoType::kCpuSample) + varint(ticks) + varint(thread_) +
                     varint(processor) + varint(goroutine) + varint(id_of(stack)));
  return *this;
}

GoTrace& GoTrace::batch(const std::string& payload, bool is_experimental) {
  write_batch(thread_, 0, payload, is_experimental);
  return *this;
}

std::uint64_t GoTrace::id_of(const GoArgument& argument) {
  if (const auto* number = std::get_if<std::uint64_t>(&argument.value)) return *number;
  if (const auto* text = std::get_if<std::string>(&argument.value)) {
    const auto [entry, is_new] = string_ids_.try_emplace(*text, string_ids_.size() + 1);
    if (is_new) {
      strings_.push_back(byte_of(GoType::kString) + varint(entry->second) + varint(text->size()) +
                         *text);
    }
    return entry->second;
  }
  const auto& functions = std::get<Lines>(argument.value);
  const std::uint64_t id = (stacks_.size() + 1) << 40;  // Ids need not be small.
  std::string entry = byte_of(GoType::kStack) + varint(id) + varint(functions.size());
  for (const std::string& function : functions) {
    entry += varint(0x401000) + varint(id_of(function));
    entry += varint(id_of("main.go")) + varint(12);
  }
  stacks_.push_back(entry);
  return id;
}

void GoTrace::write_batch(std::uint64_t thread, std::uint64_t base_ticks,
                          const std::string& payload, bool is_experimental) {
  std::string size = varint(payload.size());
  while (size.size() < 10) {  // Padded, as Go does.
    size.back() = static_cast<char>(size.back() | 0x80);
    size += '\0';
  }
  bytes_ += is_experimental ? byte_of(GoType::kExperimentalBatch) + '\1' : byte_of(GoType::kBatch);
  bytes_ += varint(generation_) + varint(thread) + varint(base_ticks) + size + payload;
}

void GoTrace::write_table(GoType type, Lines& entries) {
  std::string payload;
  for (const std::string& entry : entries) {
    payload += entry;
    if (payload.size() < kBatchBytes && &entry != &entries.back()) continue;
    write_batch(formats::go::kNobody, 0, byte_of(type) + payload);
    payload.clear();
  }
  entries.clear();
}

GoTrace& GoTrace::end_generation() {
  for (const auto& [thread, events] : events_) write_batch(thread, events.base_ticks, events.bytes);
  std::string clock = byte_of(GoType::kFrequency) + varint(frequency_hz_);
  if (version_ >= 25) {
    clock = byte_of(GoType::kSync) + clock + byte_of(GoType::kClockSnapshot) + "\1\2\3\4";
  }
  write_batch(formats::go::kNobody, 0, clock);
  write_table(GoType::kCpuSamples, samples_);
  write_table(GoType::kStacks, stacks_);
  write_table(GoType::kStrings, strings_);
  if (version_ >= 26) bytes_ += byte_of(GoType::kEndOfGeneration);
  events_.clear();
  string_ids_.clear();
  ++generation_;
  return *this;
}

MemorySink import_bytes(std::string_view bytes) {
  const TempFolder folder;
  MemorySink sink;
  formats::import_trace(folder.write("trace", bytes), sink, {});
  return sink;
}

MemorySink import_trace(GoTrace& trace) {
  return import_bytes(trace.end_generation().bytes());
}

std::string refusal_of(std::string_view bytes) {
  try {
    import_bytes(bytes);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

Lines zones_of(const MemorySink& sink, std::string_view track) {
  Lines lines;
  for (const MemorySink::Zone& zone : sink.zones) {
    if (!is_called(sink, zone.track, track)) continue;
    lines.push_back(std::string(zone.depth, '.') + (zone.label.empty() ? zone.name : zone.label) +
                    interval(zone.start_ns, zone.start_ns + zone.duration_ns) +
                    (zone.finished ? "" : "?"));
  }
  return lines;
}

Lines states_of(const MemorySink& sink, std::string_view track) {
  Lines lines;
  for (const ThreadSlice& slice : sink.thread_slices) {
    if (!is_called(sink, slice.track, track)) continue;
    lines.push_back(state_name(slice.state) + interval(slice.start_ns, slice.end_ns) + " on " +
                    std::to_string(slice.core));
  }
  return lines;
}

Lines pauses_of(const MemorySink& sink) {
  std::vector<Pause> pauses = sink.pauses;
  std::ranges::stable_sort(pauses, {}, &Pause::start_ns);
  Lines lines;
  for (const Pause& pause : pauses) {
    lines.push_back(
        kind_name(pause.kind) + interval(pause.start_ns, pause.end_ns) +
        (pause.stops_process ? " of all" : " on " + sink.tracks[raw(pause.track)].name) +
        (pause.is_dedicated ? " dedicated" : ""));
  }
  return lines;
}

Lines samples_of(const MemorySink& sink, std::string_view plot) {
  Lines lines;
  for (const MemorySink::Sample& sample : sink.samples) {
    if (sink.plots[raw(sample.plot)].name != plot) continue;
    lines.push_back(std::to_string(std::get<std::int64_t>(sample.value)) + " at " +
                    std::to_string(sample.time_ns));
  }
  return lines;
}

}  // namespace tickline::test

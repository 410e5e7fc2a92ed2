#include "importing.hpp"

#include <algorithm>

#include "formats/import.hpp"
#include "model/error.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {

MemorySink import_file(const std::string& path) {
  MemorySink sink;
  formats::import_trace(path, sink, {});
  return sink;
}

MemorySink import_bytes(std::string_view bytes) {
  const TempFolder folder;
  return import_file(folder.write("trace", bytes));
}

std::string refusal_of(std::string_view bytes) {
  const TempFolder folder;
  try {
    import_file(folder.write("trace", bytes));
  } catch (const Error& error) {
    std::string text = error.what();
    if (text.starts_with(folder.path())) text.erase(0, folder.path().size() + 1);
    return text;
  }
  return "";
}

Lines zones_of(const MemorySink& sink) {
  std::vector<MemorySink::Zone> zones = sink.zones;
  std::ranges::stable_sort(zones, {}, &MemorySink::Zone::track);
  Lines lines;
  for (const MemorySink::Zone& zone : zones) {
    lines.push_back(std::string(zone.depth, '.') + zone.name + " " + std::to_string(zone.start_ns) +
                    "+" + std::to_string(zone.duration_ns) + (zone.finished ? "" : " unfinished") +
                    (sink.tracks[raw(zone.track)].kind == TrackKind::kOverflow ? " overflow" : ""));
  }
  return lines;
}

Counts warnings_of(const MemorySink& sink) {
  Counts counts;
  for (const auto& [code, warning] : sink.warnings) counts[code] = warning.count;
  return counts;
}

std::string x_event(std::string_view name, std::int64_t ts, std::int64_t dur,
                    std::string_view more) {
  return event('X', name, ts, ",\"dur\":" + std::to_string(dur) + std::string(more));
}

std::string event(char phase, std::string_view name, std::int64_t ts, std::string_view more) {
  return R"({"name":")" + std::string(name) + R"(","ph":")" + phase + R"(","ts":)" +
         std::to_string(ts) + std::string(more) + "}";
}

std::string trace_of(const Lines& events) {
  std::string text = "[";
  for (const std::string& one : events) text.append(text.size() > 1 ? ",\n" : "").append(one);
  return text + "]";
}

MemorySink import_events(const Lines& events) {
  return import_bytes(trace_of(events));
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  all.reserve(text.size() * count);
  while (count-- > 0) all += text;
  return all;
}

}  // namespace tickline::test

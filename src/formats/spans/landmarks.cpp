#include "formats/spans/landmarks.hpp"

#include <array>
#include <cstring>

#include "model/short_text.hpp"

namespace tickline::formats::spans {
namespace {

struct Key {
  std::string_view name;
  Landmark landmark;
};

constexpr std::array kKeys{
    Key{"spans", Landmark::kSpanList},
    Key{"scope", Landmark::kScope},
    Key{"processes", Landmark::kScope},
    Key{"instrumentationLibrary", Landmark::kScope},
    Key{"instrumentation_library", Landmark::kScope},
    Key{"scopeSpans", Landmark::kScopeList},
    Key{"scope_spans", Landmark::kScopeList},
    Key{"instrumentationLibrarySpans", Landmark::kScopeList},
    Key{"instrumentation_library_spans", Landmark::kScopeList},
    Key{"resource", Landmark::kResource},
    Key{"resourceSpans", Landmark::kResourceList},
    Key{"resource_spans", Landmark::kResourceList},
    Key{"batches", Landmark::kResourceList},
    Key{"resourceLogs", Landmark::kOtherSignal},
    Key{"resource_logs", Landmark::kOtherSignal},
    Key{"resourceMetrics", Landmark::kOtherSignal},
    Key{"resource_metrics", Landmark::kOtherSignal},
    Key{"resourceProfiles", Landmark::kOtherSignal},
    Key{"resource_profiles", Landmark::kOtherSignal},
};

constexpr std::string_view kSpaces = " \t\r\n";

// The next quote with an s one byte on and an a three bytes on, as in "spans" and "start". Every
// span is searched, and it is too full of quotes for std::string_view::find to be fast.
std::size_t find_sa(std::string_view text, std::size_t at) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  const auto differences = [&](std::size_t offset, char byte) {
    return short_text::load<std::uint64_t>(&text[at + offset]) ^ kOnes * byte;
  };
  for (; at + 3 + sizeof kOnes <= text.size(); at += sizeof kOnes) {
    const std::uint64_t word = differences(0, '"') | differences(1, 's') | differences(3, 'a');
    const bool has_zero_byte = ((word - kOnes) & ~word & kOnes * 0x80) != 0;
    if (has_zero_byte) break;
  }
  for (; at + 3 < text.size(); ++at) {
    if (text[at] == '"' && text[at + 1] == 's' && text[at + 3] == 'a') return at;
  }
  return text.npos;
}

// Of the string whose quote starts the text.
bool is_key(std::string_view text) {
  const std::size_t end = text.find('"', 1);
  const std::size_t next = end == text.npos ? end : text.find_first_not_of(kSpaces, end + 1);
  return next != text.npos && text[next] == ':';
}

bool ends_with_processes(std::string_view object) {
  constexpr std::string_view kKey = "\"processes\"";
  if (object[object.find_last_not_of(kSpaces, object.size() - 2)] != '}') return false;
  while (const void* found = memmem(object.data(), object.size(), kKey.data(), kKey.size())) {
    object.remove_prefix(static_cast<const char*>(found) - object.data() + 1);
    if (landmark_at(object)) return true;
  }
  return false;
}

}  // namespace

std::optional<FoundLandmark> landmark_at(std::string_view text) {
  for (const auto& [name, landmark] : kKeys) {
    if (text.size() <= name.size() || text[name.size()] != '"' || !text.starts_with(name)) continue;
    const std::size_t colon = text.find_first_not_of(kSpaces, name.size() + 1);
    if (colon == std::string_view::npos || text[colon] != ':') break;
    const std::size_t value = text.find_first_not_of(kSpaces, colon + 1);
    const bool is_object = landmark == Landmark::kResource || landmark == Landmark::kScope;
    if (value == std::string_view::npos || text[value] != (is_object ? '{' : '[')) break;
    return FoundLandmark{landmark, value};
  }
  return std::nullopt;
}

bool looks_like_span(std::string_view object) {
  const auto has = [&](std::string_view part) { return object.find(part) != object.npos; };
  return (has("\"startTime") || has("\"start_time")) && (has("\"spanI") || has("\"span_id"));
}

Swallowed swallowed_by(std::string_view object) {
  // The first two keys that begin with "start", each from its quote to the object's end.
  std::string_view starts[2];
  for (std::size_t at = find_sa(object, 0); at != object.npos; at = find_sa(object, at + 1)) {
    const std::string_view rest = object.substr(at);
    if (rest.starts_with("\"spans\"") && landmark_at(rest.substr(1))) return Swallowed::kGroup;
    if (starts[1].empty() && rest.starts_with("\"start") && object[at - 1] != '\\' &&
        is_key(rest)) {
      starts[starts[0].empty() ? 0 : 1] = rest;
    }
  }
  if (ends_with_processes(object)) return Swallowed::kGroup;
  const bool repeats_start =
      !starts[1].empty() && starts[1].starts_with(starts[0].substr(0, starts[0].find('"', 1) + 1));
  return repeats_start && looks_like_span(starts[0].substr(1)) ? Swallowed::kSpan
                                                               : Swallowed::kNothing;
}

}  // namespace tickline::formats::spans

#include "formats/spans/landmarks.hpp"

#include <array>
#include <cstring>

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

bool holds_group(std::string_view object) {
  const auto holds = [object](std::string_view key) {
    // Every span is searched, and it is too full of quotes for std::string_view::find to be fast.
    std::string_view rest = object;
    while (const void* found = memmem(rest.data(), rest.size(), key.data(), key.size())) {
      rest.remove_prefix(static_cast<const char*>(found) - rest.data() + 1);
      if (landmark_at(rest)) return true;
    }
    return false;
  };
  const bool ends_with_object = object[object.find_last_not_of(kSpaces, object.size() - 2)] == '}';
  return holds("\"spans\"") || (ends_with_object && holds("\"processes\""));
}

}  // namespace tickline::formats::spans

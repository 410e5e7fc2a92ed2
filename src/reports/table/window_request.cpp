#include "reports/table/window_request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/parse.hpp"
#include "reports/common_options.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"
#include "store/read/lookups.hpp"

namespace tickline::reports {
namespace {

using analysis::FrameWindow;

// An empty text leaves the index as it is.
bool read_index(std::string_view text, std::int64_t& index) {
  if (text.empty()) return true;
  index = parse_number<std::int64_t>(text).value_or(-1);
  return index >= 0;
}

Nanos duration_ns(const FrameWindow::Slot& frame) {
  return saturating_subtract(frame.end_ns, frame.start_ns);
}

Nanos mean_duration_ns(const FrameWindow& window) {
  Nanos total_ns = 0;
  for (const auto& frame : window.frames) total_ns = saturating_add(total_ns, duration_ns(frame));
  return total_ns / std::ssize(window.frames);
}

const FrameWindow::Slot& longest(const FrameWindow& window) {
  return *std::max_element(
      window.frames.begin(), window.frames.end(),
      [](const auto& a, const auto& b) { return duration_ns(a) < duration_ns(b); });
}

std::string set_title(const store::Catalog& catalog, FrameSetId set) {
  return source_title(catalog, analysis::source_of(catalog, set));
}

}  // namespace

WindowRequest::WindowRequest(const Arguments& arguments)
    : source(arguments), filter{SelectionRequest(arguments).range()} {
  if (arguments.has("frame") && arguments.has("frames")) {
    throw UsageError("give only one of --frame and --frames");
  }
  if (const auto index = arguments.count("frame")) filter.first_index = filter.last_index = *index;
  if (const auto indices = arguments.text("frames")) {
    const std::string_view text = *indices;
    const std::size_t dots = text.find("..");
    if (dots == std::string_view::npos || !read_index(text.substr(0, dots), filter.first_index) ||
        !read_index(text.substr(dots + 2), filter.last_index) ||
        filter.first_index > filter.last_index) {
      arguments.reject("frames", "a rising range of indices such as 100..159");
    }
  }
  if (const std::int64_t last = arguments.count("last").value_or(0)) filter.newest = last;
}

bool WindowRequest::is_given(const Arguments& arguments) {
  return std::ranges::any_of(std::array{"set", "set-id", "frame", "frames", "last"},
                             [&](const char* name) { return arguments.has(name); });
}

std::optional<FrameSetId> WindowRequest::resolve_set(store::Reader& reader) const {
  if (set && raw(*set) < reader.catalog().frame_sets.size()) return set;
  if (!source.chooses_source()) return analysis::first_set(reader);
  const std::vector<analysis::FrameSource> sets = source.resolve(reader.catalog());
  for (const analysis::FrameSource& candidate : sets) {
    if (candidate.set && store::frame_from(reader, *candidate.set, INT64_MIN)) return candidate.set;
  }
  return sets.empty() ? std::nullopt : sets.front().set;
}

FrameWindow WindowRequest::resolve(store::Reader& reader) const {
  FrameWindow window = analysis::frame_window(reader, resolve_set(reader), filter);
  if (filter.first_index != filter.last_index) return window;
  if (!window.set) throw RequestError(std::string(kNoFramesMarked));
  if (!window.frames.empty()) return window;
  const std::optional<Frame> last = store::frame_before(reader, *window.set, INT64_MAX);
  throw RequestError(fmt::format("'{}' has no frame {}{}", set_title(reader.catalog(), *window.set),
                                 filter.first_index,
                                 last ? fmt::format("; its last is {}", last->index) : ""));
}

std::string window_text(const store::Catalog& catalog, const FrameWindow& window) {
  if (window.frames.empty()) return "No frames match.";
  const FrameWindow::Slot& first = window.frames.front();
  if (!window.set) {
    return fmt::format("No frames are marked, so figures are per second: {} from {}",
                       format_count(std::ssize(window.frames), "second", "seconds"),
                       format_duration(first.start_ns));
  }
  const std::string title = terminal_text(set_title(catalog, *window.set));
  if (window.frames.size() == 1) {
    return fmt::format("{}: frame {} at {}, {}", title, first.index,
                       format_duration(first.start_ns), format_duration(duration_ns(first)));
  }
  return fmt::format("{}: {} frames ({}..{}), mean {}, longest {} (frame {})", title,
                     format_count(std::ssize(window.frames)), first.index,
                     window.frames.back().index, format_duration(mean_duration_ns(window)),
                     format_duration(duration_ns(longest(window))), longest(window).index);
}

void write_window(JsonWriter& json, const store::Catalog& catalog, const FrameWindow& window) {
  json.field("set", window.set ? std::optional(catalog[*window.set].name) : std::nullopt);
  json.field("set_id", window.set).field("frames", window.frames.size());
  if (window.frames.empty()) return;
  json.field("first_frame", window.frames.front().index);
  json.field("last_frame", window.frames.back().index);
  json.field("from_ns", window.range().from_ns).field("to_ns", window.range().to_ns);
  json.field("frame_mean_ns", mean_duration_ns(window));
  json.field("frame_max_ns", duration_ns(longest(window)));
}

}  // namespace tickline::reports

#include "formats/export/chrome_layout.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <map>
#include <set>

namespace tickline::formats {
namespace {

constexpr Nanos kHarmlessSlipNs = 1000;

// `key_of` gives an item's scope and its id as text. Those that need a new id get the lowest free.
template <typename Item, typename KeyOf>
std::vector<std::int64_t> unique_numbers(const std::vector<Item>& items, KeyOf key_of) {
  std::set<std::pair<std::uint32_t, std::int64_t>> taken;
  std::vector<std::int64_t> numbers;
  numbers.reserve(items.size());
  for (const Item& item : items) {
    const auto [scope, text] = key_of(item);
    std::int32_t number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool is_usable = failure == std::errc{} && end == text.data() + text.size() &&
                           number >= 0 && taken.emplace(scope, number).second;
    numbers.push_back(is_usable ? number : -1);
  }
  std::map<std::uint32_t, std::int64_t> latest;
  for (std::size_t at = 0; at < items.size(); ++at) {
    const std::uint32_t scope = key_of(items[at]).first;
    while (numbers[at] < 0) {
      if (taken.emplace(scope, ++latest[scope]).second) numbers[at] = latest[scope];
    }
  }
  return numbers;
}

}  // namespace

ChromeLayout::ChromeLayout(store::ExportJob& job) : reader_(job.reader) {
  const store::Catalog& catalog = reader_.catalog();
  using Key = std::pair<std::uint32_t, std::string_view>;
  pids_ = unique_numbers(catalog.processes, [](const Process& item) { return Key(0, item.pid); });
  tids_ = unique_numbers(catalog.tracks,
                         [](const Track& item) { return Key(raw(item.process), item.tid); });

  std::set<std::pair<ProcessId, std::string>> taken;
  for (const Plot& plot : catalog.plots) {
    std::string name = plot.path.empty() ? plot.name : fmt::format("({}){}", plot.path, plot.name);
    while (name.empty() || !taken.emplace(plot.process, name).second) {
      name += fmt::format(" #{}", counter_names_.size());
    }
    counter_names_.push_back(std::move(name));
  }
  shift_clocks(job);
}

void ChromeLayout::shift_clocks(store::ExportJob& job) {
  const store::Catalog& catalog = reader_.catalog();
  std::map<ClockId, TimeRange> extents;  // Of the zones' starts, on their own clock.
  for (std::uint32_t track = 0; track < catalog.tracks.size(); ++track) {
    const ClockId clock = catalog.clock_of(TrackId{track});
    if (catalog.clocks[raw(clock)].drift == 0) continue;
    const TimeRange range = reader_.to_clock_range(clock, job.range);
    for (const store::BlockRef& block : job.reader.blocks(store::BlockKind::kZones, track, range)) {
      TimeRange& extent = extents.try_emplace(clock, TimeRange{INT64_MAX, INT64_MIN}).first->second;
      extent = {std::min(extent.from_ns, std::max(block.first_ns, range.from_ns)),
                std::max(extent.to_ns, std::min(block.last_ns, range.to_ns))};
    }
  }
  shifts_ns_.resize(catalog.clocks.size());
  double worst_slip_ns = 0;
  std::int64_t slipping = 0;
  for (const auto& [clock, extent] : extents) {
    shifts_ns_[raw(clock)] =
        saturating_subtract(reader_.to_capture_time(clock, extent.from_ns), extent.from_ns);
    const double slip_ns = std::abs(catalog.clocks[raw(clock)].drift) *
                           static_cast<double>(saturating_subtract(extent.to_ns, extent.from_ns));
    worst_slip_ns = std::max(worst_slip_ns, slip_ns);
    if (slip_ns >= kHarmlessSlipNs) ++slipping;
  }
  job.warn("clock_drift",
           fmt::format("A Chrome trace has one clock, so the zones of other machines keep their "
                       "durations but are up to {:.0f} us out of place; a shorter range has less",
                       std::ceil(worst_slip_ns / 1000)),
           slipping);
}

Nanos ChromeLayout::from_clock_time(ClockId clock, Nanos time_ns) const {
  const std::optional<Nanos> shift_ns = shifts_ns_[raw(clock)];
  return shift_ns ? saturating_add(time_ns, *shift_ns) : reader_.to_capture_time(clock, time_ns);
}

Nanos ChromeLayout::from_capture_time(ClockId clock, Nanos time_ns) const {
  if (!shifts_ns_[raw(clock)]) return time_ns;
  // Some readers drop negative times.
  return std::max<Nanos>(
      from_clock_time(clock, reader_.to_clock_range(clock, {time_ns, time_ns}).from_ns), 0);
}

}  // namespace tickline::formats

#include "store/write/ledger.hpp"

#include "model/error.hpp"
#include "model/utf8.hpp"
#include "store/clock_mapping.hpp"

namespace tickline::store {
namespace {

constexpr std::size_t kMaxWarningBytes = 400;

}  // namespace

ClockId Ledger::add_clock(const Clock& clock) {
  const auto id = static_cast<ClockId>(clocks_.size());
  clocks_.emplace_back();
  update_clock(id, clock);
  return id;
}

void Ledger::update_clock(ClockId id, const Clock& clock) {
  if (!is_plausible(clock)) throw Error("the drift of clock '" + clock.name + "' is not plausible");
  clocks_.at(raw(id)).clock = clock;
  database_.run("REPLACE INTO clocks VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?)", id, clean(clock.name),
                clock.offset_ns, clock.reference_ns, clock.drift, clock.error_ns, clock.anchor,
                clock.identity, clock.wall_offset_ns);
}

void Ledger::note_times(ClockId clock, Nanos first_ns, Nanos last_ns) {
  if (first_ns < -kMaxTime || last_ns > kMaxTime) {
    throw Error(database_.name() + ": an event's time is more than 146 years from 0");
  }
  ClockExtent& extent = clocks_.at(raw(clock));
  extent.first_ns = std::min(extent.first_ns, first_ns);
  extent.last_ns = std::max(extent.last_ns, last_ns);
}

void Ledger::warn(std::string_view code, std::string_view message, std::int64_t count) {
  auto found = warnings_.find(code);
  if (found == warnings_.end()) {
    found = warnings_.emplace(code, Warning{std::string(code), repair_utf8(message), 0}).first;
  }
  // A second source of the same trouble, such as another file, is named as well.
  std::string& known = found->second.message;
  if (known.size() < kMaxWarningBytes && known.find(message) == std::string::npos &&
      is_utf8(message)) {
    known.append(" | ").append(message);
  }
  found->second.count = saturating_add(found->second.count, count);
}

std::string_view Ledger::clean(std::string_view text, std::string& space) {
  if (!is_utf8(text)) [[unlikely]] {
    warn("repaired_text", "Bytes that are not UTF-8 were replaced with U+FFFD");
    text = space = repair_utf8(text);
  }
  if (text.size() <= kMaxTextBytes) return text;
  warn("text_cut", "Texts longer than 1 MiB were cut");
  return utf8_prefix(text, kMaxTextBytes);
}

std::string Ledger::clean(std::string_view text) {
  std::string space;
  return std::string(clean(text, space));
}

void Ledger::write() {
  Nanos first_ns = INT64_MAX;
  Nanos last_ns = INT64_MIN;
  for (const ClockExtent& extent : clocks_) {
    if (extent.first_ns > extent.last_ns) continue;
    first_ns = std::min(first_ns, to_main_clock(extent.clock, extent.first_ns));
    last_ns = std::max(last_ns, to_main_clock(extent.clock, extent.last_ns));
  }
  if (first_ns <= last_ns) {
    info_.origin_ns = first_ns;
    info_.duration_ns = saturating_subtract(last_ns, first_ns);
  }
  for (const auto& [key, member] : kMetaKeys) {
    database_.run("REPLACE INTO meta VALUES(?, ?)", std::string_view(key), info_.*member);
  }
  for (const auto& [code, warning] : warnings_) {
    database_.run("REPLACE INTO warnings VALUES(?, ?, ?)", code, warning.message, warning.count);
  }
}

}  // namespace tickline::store

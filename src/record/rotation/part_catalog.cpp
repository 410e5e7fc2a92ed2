#include "record/rotation/part_catalog.hpp"

namespace tickline::record {
namespace {

constexpr std::size_t kKeptProbes = 64;
// A text's id is the part's own, under the low bits of the part's number.
constexpr std::uint32_t kTextBits = 26;
constexpr std::uint32_t kTextMask = (1U << kTextBits) - 1;
constexpr std::size_t kRecentTexts = 4093;  // A prime, so that the part's number moves the slot.
constexpr std::size_t kMaxRecentTextBytes = 4096;

template <typename Key, typename Id, typename Add>
Id find_or_add(std::map<Key, Id>& ids, Key key, Add add) {
  const auto known = ids.find(key);
  return known != ids.end() ? known->second : ids.emplace(std::move(key), add()).first->second;
}

}  // namespace

PartCatalog::PartCatalog() : recent_texts_(kRecentTexts) {
  clocks_.add({});
  sites_.add({});
  stacks_.add({});
}

void PartCatalog::start_part(Sink& part) {
  part_ = &part;
  std::apply([](auto&... tables) { (tables.start_part(), ...); },
             std::tie(clocks_, processes_, plots_, frame_sets_, locks_, loops_, sites_, symbols_,
                      stacks_));
  for (auto& [id, row] : tracks_) row.in_part.reset();
  clocks_[kMainClock].in_part = kMainClock;
  sites_[kUnknownSite].in_part = kUnknownSite;
  stacks_[kNoStack].in_part = kNoStack;
  ++part_count_;
  tell_fit(kMainClock, kMainClock);
  for (const auto& [name, group] : groups_) part.set_group(group);
}

TrackId PartCatalog::add(const Track& track) {
  const TrackId id{static_cast<std::uint32_t>(track_processes_.size())};
  track_processes_.push_back(track.process);
  tracks_[id].value = track;
  return id;
}

PartCatalog::TrackRow& PartCatalog::row_of(TrackId id) {
  const auto [entry, was_forgotten] = tracks_.try_emplace(id);
  if (was_forgotten) entry->second.value.process = process_of(id);
  return entry->second;
}

SiteId PartCatalog::add(const Site& site) {
  return find_or_add(site_ids_,
                     {site.name, site.path, site.group, site.category, site.file, site.function,
                      site.line, site.role},
                     [&] { return sites_.add(site); });
}

SymbolId PartCatalog::add(const Symbol& symbol) {
  return find_or_add(symbol_ids_, {symbol.function, symbol.module, symbol.file, symbol.line},
                     [&] { return symbols_.add(symbol); });
}

StackId PartCatalog::add(StackId caller, SymbolId callee) {
  return find_or_add(stack_ids_, {caller, callee}, [&] { return stacks_.add({caller, callee}); });
}

TextId PartCatalog::add_text(std::string_view text) {
  const TextId in_part = part_->add_text(text);
  if (in_part == kNoText) return kNoText;
  if (raw(in_part) > kTextMask) {
    part_->add_warning({"too_many_texts", "Labels lost their text; rotate more often", 1});
    return kNoText;
  }
  const TextId id{part_count_ << kTextBits | raw(in_part)};
  RecentText& recent = recent_texts_[raw(id) % kRecentTexts];
  recent.id = id;
  recent.text = text.substr(0, kMaxRecentTextBytes);
  return id;
}

void PartCatalog::add(const ClockProbe& probe) {
  std::deque<ClockProbe>& kept = probes_[{probe.asker, probe.answerer}];
  if (kept.size() == kKeptProbes) kept.pop_front();
  kept.push_back(probe);
  if (part_ != nullptr) part_->add_clock_probe(probe);
}

void PartCatalog::set(const Group& group) {
  groups_[group.name] = group;
  if (part_ != nullptr) part_->set_group(group);
}

void PartCatalog::update(ClockId id, const Clock& clock) {
  auto& row = clocks_[id];
  row.value = clock;
  if (row.in_part) part_->update_clock(*row.in_part, with_ids(clock, &Clock::anchor));
}

void PartCatalog::update(ProcessId id, const Process& process) {
  auto& row = processes_[id];
  row.value = process;
  if (row.in_part) part_->update_process(*row.in_part, with_ids(process, &Process::clock));
}

void PartCatalog::update(TrackId id, const Track& track) {
  TrackRow& row = row_of(id);
  row.value = track;
  if (row.in_part)
    part_->update_track(*row.in_part, with_ids(track, &Track::process, &Track::parent));
}

void PartCatalog::update(FrameSetId id, Nanos budget_ns) {
  auto& row = frame_sets_[id];
  row.value.budget_ns = budget_ns;
  if (row.in_part) part_->set_frame_budget(*row.in_part, budget_ns);
}

void PartCatalog::tell_fit(ClockId id, ClockId in_part) {
  const Clock& clock = clocks_[id].value;
  part_->update_clock(in_part, with_ids(clock, &Clock::anchor));
  if (!clock.anchor) return;
  const std::uint64_t anchor = clocks_[*clock.anchor].value.identity;
  for (const auto& pair : {std::pair(clock.identity, anchor), std::pair(anchor, clock.identity)}) {
    const auto kept = probes_.find(pair);
    if (kept == probes_.end()) continue;
    for (const ClockProbe& probe : kept->second) part_->add_clock_probe(probe);
  }
}

// The anchor comes after the clock has its id, since anchors may form a ring between two updates.
ClockId PartCatalog::operator()(ClockId id) {
  auto& row = clocks_[id];
  if (row.in_part) return *row.in_part;
  Clock unanchored = row.value;
  unanchored.anchor.reset();
  const ClockId in_part = row.in_part.emplace(part_->add_clock(unanchored));
  tell_fit(id, in_part);
  return in_part;
}

ProcessId PartCatalog::operator()(ProcessId id) {
  return processes_.in_part(id, [&](const Process& process) {
    return part_->add_process(with_ids(process, &Process::clock));
  });
}

TrackId PartCatalog::operator()(TrackId id) {
  TrackRow& row = row_of(id);
  if (row.in_part) return *row.in_part;
  return row.in_part.emplace(
      part_->add_track(with_ids(row.value, &Track::process, &Track::parent)));
}

PlotId PartCatalog::operator()(PlotId id) {
  return plots_.in_part(id, [&](const Plot& plot) {
    return part_->add_plot(with_ids(plot, &Plot::process, &Plot::frame_set, &Plot::partner));
  });
}

FrameSetId PartCatalog::operator()(FrameSetId id) {
  return frame_sets_.in_part(id, [&](const FrameSet& set) {
    return part_->add_frame_set(with_ids(set, &FrameSet::process));
  });
}

LockId PartCatalog::operator()(LockId id) {
  return locks_.in_part(
      id, [&](const Lock& lock) { return part_->add_lock(with_ids(lock, &Lock::process)); });
}

LoopId PartCatalog::operator()(LoopId id) {
  return loops_.in_part(id, [&](const Loop& loop) {
    return part_->add_loop(with_ids(loop, &Loop::process, &Loop::site, &Loop::intervals));
  });
}

SiteId PartCatalog::operator()(SiteId id) {
  return sites_.in_part(id, [&](const Site& site) { return part_->add_site(site); });
}

SymbolId PartCatalog::operator()(SymbolId id) {
  return symbols_.in_part(id, [&](const Symbol& symbol) { return part_->add_symbol(symbol); });
}

StackId PartCatalog::operator()(StackId id) {
  return stacks_.in_part(id, [&](const Call& call) {
    return part_->add_stack((*this)(call.first), (*this)(call.second));
  });
}

TextId PartCatalog::operator()(TextId id) {
  if (id == kNoText) return id;
  if ((raw(id) & ~kTextMask) == part_count_ << kTextBits) return TextId{raw(id) & kTextMask};
  const RecentText& recent = recent_texts_[raw(id) % kRecentTexts];
  return recent.id == id ? part_->add_text(recent.text) : kNoText;
}

}  // namespace tickline::record

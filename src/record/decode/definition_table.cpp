#include "record/decode/definition_table.hpp"

#include <cstring>

namespace tickline::record {
namespace {

constexpr std::string_view kNoRoomName = "(too many names)";

}  // namespace

PathAndLeaf split_path(std::string_view name) {
  const std::size_t close = name.starts_with('(') ? name.find(')') : std::string_view::npos;
  if (close == std::string_view::npos || close + 1 == name.size()) return {{}, name};
  return {name.substr(1, close - 1), name.substr(close + 1)};
}

void DefinitionTable::add(std::uint32_t id, std::string_view bytes) {
  TlDefinition header{};
  std::memcpy(&header, bytes.data(), std::min(bytes.size(), sizeof header));
  const std::size_t text_at = sizeof header + header.argument_count * sizeof(std::uint32_t);
  const std::size_t text_bytes = header.name_bytes + header.file_bytes + header.function_bytes;
  if (id < kTlFirstDefinition || id >= kTlMaxArenaBytes / kTlDefinitionUnitBytes ||
      text_at + text_bytes > bytes.size() || text_.size() > kTlMaxArenaBytes) {
    return;  // An event that uses it counts as damage.
  }
  if (header.name_was_cut != 0) problems_.add(Problem::kCutText);
  entries_.push_back({static_cast<std::uint32_t>(text_.size()), header.place, header.number,
                      kNotAdded, header.name_bytes, header.file_bytes, header.function_bytes,
                      header.kind});
  text_.append(bytes.substr(text_at, text_bytes));
  if (id >= entry_numbers_.size()) {
    entry_numbers_.resize(id + 1);
    sites_.resize(id + 1, kUnknownSite);
  }
  entry_numbers_[id] = static_cast<std::uint32_t>(entries_.size());
}

DefinitionTable::Entry* DefinitionTable::find(std::uint32_t id) {
  if (id >= entry_numbers_.size() || entry_numbers_[id] == 0) return nullptr;
  return &entries_[entry_numbers_[id] - 1];
}

std::string_view DefinitionTable::name_of(const Entry& entry) const {
  return std::string_view(text_).substr(entry.text_offset, entry.name_bytes);
}

std::optional<std::string_view> DefinitionTable::name(std::uint32_t id, TlDefinitionKind kind) {
  if (id == kTlNoRoomDefinition) return kNoRoomName;
  const Entry* entry = find(id);
  if (entry == nullptr || entry->kind != kind) return std::nullopt;
  return name_of(*entry);
}

std::optional<SiteId> DefinitionTable::site(std::uint32_t id) {
  if (id < sites_.size() && sites_[id] != kUnknownSite) return sites_[id];
  if (id == kTlNoRoomDefinition) {
    problems_.add(Problem::kTooManyNames);
    return sink_.add_site({.name = std::string(kNoRoomName)});
  }
  const Entry* entry = find(id);
  if (entry == nullptr || (entry->kind != kTlDefineSite && entry->kind != kTlDefineFunction &&
                           entry->kind != kTlDefineFormat)) {
    return std::nullopt;
  }
  const auto [path, leaf] = entry->kind == kTlDefineFunction ? PathAndLeaf{{}, name_of(*entry)}
                                                             : split_path(name_of(*entry));
  Site site{.name = std::string(leaf), .path = std::string(path)};
  if (const Entry* place = entry->place == 0 ? entry : find(entry->place)) {
    const std::size_t file_at = place->text_offset + place->name_bytes;
    site.file = text_.substr(file_at, place->file_bytes);
    site.function = text_.substr(file_at + place->file_bytes, place->function_bytes);
    site.line = place->number;
  }
  return sites_[id] = sink_.add_site(site);
}

std::optional<PlotId> DefinitionTable::plot(std::uint32_t id) {
  Entry* entry = find(id);
  if (entry == nullptr || entry->kind != kTlDefinePlot) return std::nullopt;
  if (entry->sink_id == kNotAdded) {
    const auto [path, leaf] = split_path(name_of(*entry));
    const PlotUnit unit = entry->number <= raw(PlotUnit::kNanoseconds)
                              ? static_cast<PlotUnit>(entry->number)
                              : PlotUnit::kNumber;
    entry->sink_id = raw(sink_.add_plot({process_, std::string(leaf), std::string(path), unit}));
  }
  return PlotId{entry->sink_id};
}

std::optional<FrameSetId> DefinitionTable::frame_set(std::uint32_t id) {
  Entry* entry = find(id);
  if (entry == nullptr || entry->kind != kTlDefineFrameSet) return std::nullopt;
  if (entry->sink_id == kNotAdded) {
    const auto [path, leaf] = split_path(name_of(*entry));
    entry->sink_id = raw(sink_.add_frame_set({process_, std::string(leaf), std::string(path)}));
  }
  return FrameSetId{entry->sink_id};
}

}  // namespace tickline::record

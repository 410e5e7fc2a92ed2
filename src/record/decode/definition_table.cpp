#include "record/decode/definition_table.hpp"

#include <cstring>

#include "context/auto_settings.h"
#include "record/decode/lock_caller.hpp"
#include "record/symbols/module.hpp"

namespace tickline::record {
namespace {

constexpr std::string_view kNoRoomName = "(too many names)";

SiteRole role_of(std::uint32_t traits) {
  if ((traits & TL_IMPL_TRAIT_PAUSE) != 0) return SiteRole::kPause;
  if ((traits & TL_TRAIT_STALL) != 0) return SiteRole::kStall;
  return (traits & TL_TRAIT_IDLE) != 0 ? SiteRole::kIdle : SiteRole::kWork;
}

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
                      kNotAdded, header.group, header.pool, header.traits, header.name_bytes,
                      header.file_bytes, header.function_bytes, header.kind});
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

Definition DefinitionTable::view(const Entry& entry) const {
  const std::string_view text = std::string_view(text_).substr(entry.text_offset);
  return {text.substr(0, entry.name_bytes),
          text.substr(entry.name_bytes, entry.file_bytes),
          text.substr(entry.name_bytes + entry.file_bytes, entry.function_bytes),
          entry.number,
          entry.traits,
          entry.group,
          entry.pool};
}

std::optional<Definition> DefinitionTable::get(std::uint32_t id, TlDefinitionKind kind) {
  if (id == kTlNoRoomDefinition) return Definition{kNoRoomName};
  const Entry* entry = find(id);
  if (entry == nullptr || entry->kind != kind) return std::nullopt;
  return view(*entry);
}

std::optional<std::string_view> DefinitionTable::name(std::uint32_t id, TlDefinitionKind kind) {
  const std::optional<Definition> found = get(id, kind);
  return found ? std::optional(found->name) : std::nullopt;
}

std::string DefinitionTable::group_name(std::uint32_t id) {
  return std::string(name(id, kTlDefineGroup).value_or(""));
}

bool DefinitionTable::is_watched(std::uint32_t id) {
  const Entry* entry = find(id);
  return entry != nullptr && ((entry->traits & (TL_IMPL_TRAIT_PAUSE | TL_TRAIT_PLOTTED)) != 0 ||
                              entry->least_duration_ns != 0);
}

Nanos DefinitionTable::least_duration_ns(std::uint32_t id) {
  const Entry* entry = find(id);
  return entry != nullptr ? entry->least_duration_ns : 0;
}

Definition DefinitionTable::site_definition(std::uint32_t id) {
  const Entry* entry = find(id);
  return entry != nullptr ? view(*entry) : Definition{kNoRoomName};
}

Site DefinitionTable::describe_site(Entry& entry) {
  const std::string_view name = view(entry).name;
  const auto [path, leaf] =
      entry.kind == kTlDefineFunction ? PathAndLeaf{{}, name} : split_path(name);
  Site site{.name = std::string(leaf),
            .path = std::string(path),
            .group = group_name(entry.group),
            .role = role_of(entry.traits)};
  if ((entry.traits & TL_IMPL_TRAIT_AT_ADDRESS) != 0) {
    Module* home = module(entry.place);
    const Symbol symbol =
        home != nullptr ? home->function_at(entry.number) : Symbol{std::string(kNoRoomName)};
    site.name = site.function = symbol.function;
    site.file = symbol.file;
    site.line = symbol.line;
    if (filter_ != nullptr) entry.least_duration_ns = filter_->least_duration_ns(site.name);
  } else if (const Entry* place = entry.place == 0 ? &entry : find(entry.place)) {
    site.file = view(*place).file;
    site.function = view(*place).function;
    site.line = place->number;
  }
  return site;
}

std::optional<SiteId> DefinitionTable::site(std::uint32_t id) {
  if (id == kTlNoRoomDefinition) {
    problems_.add(Problem::kTooManyNames);
    return sink_.add_site({.name = std::string(kNoRoomName)});
  }
  Entry* entry = find(id);
  if (entry == nullptr || (entry->kind != kTlDefineSite && entry->kind != kTlDefineFunction &&
                           entry->kind != kTlDefineFormat)) {
    return std::nullopt;
  }
  if (entry->sink_id != kNotAdded) return SiteId{entry->sink_id};
  const SiteId added = sink_.add_site(describe_site(*entry));
  entry->sink_id = raw(added);
  if (!is_watched(id)) sites_[id] = added;
  return added;
}

std::optional<SiteId> DefinitionTable::step_site(std::uint32_t id) {
  if (id != kTlNoRoomDefinition) return site(id);
  problems_.add(Problem::kTooManyStepNames);
  return sink_.add_site({.name = std::string(kNoRoomName)});
}

std::optional<FrameSetId> DefinitionTable::frame_set(std::uint32_t id) {
  Entry* entry = find(id);
  if (entry == nullptr || entry->kind != kTlDefineFrameSet) return std::nullopt;
  if (entry->sink_id == kNotAdded) {
    const auto [path, leaf] = split_path(view(*entry).name);
    entry->sink_id = raw(sink_.add_frame_set({process_, std::string(leaf), std::string(path)}));
  }
  return FrameSetId{entry->sink_id};
}

Lock DefinitionTable::lock(std::uint32_t id) {
  const Definition definition = get(id, kTlDefineLock).value_or(Definition{});
  const auto [path, leaf] = split_path(definition.name);
  Lock lock{process_, std::string(leaf), std::string(path), definition.number != 0};
  if ((definition.traits & TL_IMPL_TRAIT_AT_ADDRESS) == 0) return lock;
  lock.path = TL_AUTO_LOCK_PATH;
  lock.is_condition = (definition.traits & TL_IMPL_TRAIT_CONDITION) != 0;
  Module* home = module(find(id)->place);
  if ((definition.traits & TL_IMPL_TRAIT_BY_CALLER) != 0) {
    lock.name = name_lock_by_caller(leaf, definition.number, home);
  } else if (home != nullptr) {
    lock.name = home->variable_at(definition.number);
  }
  return lock;
}

Module* DefinitionTable::module(std::uint32_t id) {
  if (const auto known = modules_.find(id); known != modules_.end()) return known->second.get();
  const std::optional<std::string_view> path = name(id, kTlDefineModule);
  if (!path) return nullptr;
  return (modules_[id] = module_cache_.get({.path = std::string(*path), .pid = pid_})).get();
}

}  // namespace tickline::record

#include "formats/chrome/directory.hpp"

#include <algorithm>

#include "formats/chrome/limits.hpp"
#include "formats/json/decimal.hpp"

namespace tickline::formats::chrome {
namespace {

// What an entry costs beyond its text, here and in the tables that follow from it.
constexpr std::size_t kEntryBytes = 512;
constexpr std::size_t kTextCopies = 3;

const Attribute* find_arg(std::span<const Attribute> args, std::string_view key) {
  const auto found = std::ranges::find(args, key, &Attribute::key);
  return found == args.end() ? nullptr : &*found;
}

std::optional<std::string> text_arg(std::span<const Attribute> args, std::string_view key) {
  const Attribute* arg = find_arg(args, key);
  if (arg == nullptr) return std::nullopt;
  if (const auto* text = std::get_if<std::string_view>(&arg->value)) return std::string(*text);
  if (const auto* integer = std::get_if<std::int64_t>(&arg->value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&arg->value)) return std::to_string(*real);
  return std::nullopt;
}

}  // namespace

bool Directory::apply_metadata(const Event& event, std::span<const Attribute> args) {
  const auto apply = [&](auto& definition) {
    if (event.name.ends_with("_sort_index")) {
      const std::int64_t index = parse_scaled_decimal(text_arg(args, "sort_index").value_or(""), 0);
      if (index != kBadDecimal) definition.sort_index = index;
    } else if (auto name = text_arg(args, "name")) {
      if (!spend(name->size() - std::min(name->size(), definition.name.size()))) return false;
      definition.name.swap(*name);
    }
    return true;
  };
  if (event.name == "process_name" || event.name == "process_sort_index") {
    ProcessEntry* entry = find_or_add(processes_, event.pid, "");
    return entry != nullptr && apply(entry->definition);
  }
  if (event.name == "thread_name" || event.name == "thread_sort_index") {
    ThreadEntry* entry = find_or_add(threads_, event.pid, event.tid);
    return entry != nullptr && apply(entry->thread.definition);
  }
  return true;
}

const Thread* Directory::thread(std::string_view pid, std::string_view tid) {
  ThreadEntry* entry = find_or_add(threads_, pid, tid);
  if (entry == nullptr) return nullptr;
  Thread& thread = entry->thread;
  if (entry->is_defined) return &thread;
  const std::optional<ProcessId> owner = process(pid);
  if (!owner) return nullptr;
  thread.definition.process = *owner;
  thread.definition.tid = tid;
  thread.track = sink_.add_track(thread.definition);
  thread.index = thread_count_++;
  entry->is_defined = true;
  return &thread;
}

std::optional<TrackId> Directory::async_track(std::string_view pid, std::string_view category) {
  std::optional<TrackId>* track = find_or_add(async_tracks_, pid, category);
  if (track == nullptr) return std::nullopt;
  if (const auto owner = *track ? std::nullopt : process(pid)) {
    *track = sink_.add_track({.process = *owner,
                              .kind = TrackKind::kAsync,
                              .name = std::string(category.empty() ? "async" : category)});
  }
  return *track;
}

std::optional<PlotId> Directory::plot(std::string_view pid, std::string_view name) {
  std::optional<PlotId>* plot = find_or_add(plots_, pid, name);
  if (plot == nullptr) return std::nullopt;
  if (const auto owner = *plot ? std::nullopt : process(pid)) {
    *plot = sink_.add_plot({.process = *owner, .name = std::string(name)});
  }
  return *plot;
}

std::optional<SiteId> Directory::site(std::string_view name, std::string_view category) {
  const Key key{name, category};
  if (const auto found = sites_.find(key); found != sites_.end()) return found->second;
  const std::size_t bytes = kEntryBytes + kTextCopies * (name.size() + category.size());
  if (site_bytes_ + bytes > kMaxSiteBytes) return std::nullopt;
  site_bytes_ += bytes;
  const SiteId id = sink_.add_site({.name = std::string(name), .category = std::string(category)});
  sites_.emplace(key, id);
  return id;
}

bool Directory::spend(std::size_t bytes) {
  if (spent_bytes_ + bytes > kMaxDirectoryBytes) return false;
  spent_bytes_ += bytes;
  return true;
}

template <typename Value>
Value* Directory::find_or_add(Map<Value>& map, std::string_view first, std::string_view second) {
  const Key key{first, second};
  if (const auto found = map.find(key); found != map.end()) return &found->second;
  if (!spend(kEntryBytes + kTextCopies * (first.size() + second.size()))) return nullptr;
  return &map.emplace(key, Value{}).first->second;
}

std::optional<ProcessId> Directory::process(std::string_view pid) {
  ProcessEntry* entry = find_or_add(processes_, pid, "");
  if (entry == nullptr) return std::nullopt;
  if (!entry->id) {
    entry->definition.pid = pid;
    entry->id = sink_.add_process(entry->definition);
  }
  return entry->id;
}

}  // namespace tickline::formats::chrome

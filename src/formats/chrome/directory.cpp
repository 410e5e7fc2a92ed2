#include "formats/chrome/directory.hpp"

#include <algorithm>

#include "formats/chrome/limits.hpp"
#include "formats/json/decimal.hpp"
#include "model/words.hpp"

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

std::optional<PlotId> Directory::plot(std::string_view pid, std::string_view name, PlotUnit unit) {
  std::optional<PlotId>* plot = find_or_add(plots_, pid, name);
  if (plot == nullptr) return std::nullopt;
  if (const auto owner = *plot ? std::nullopt : process(pid)) {
    *plot = sink_.add_plot({.process = *owner, .name = std::string(name), .unit = unit});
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

std::optional<SiteId> Directory::noted_site(std::string_view name, std::string_view category,
                                            const Notes& notes) {
  if (notes.is_set("begin_lost")) return kUnknownSite;
  const std::string_view path = notes.text("path");
  const std::string_view group = notes.text("group");
  const SiteRole role = notes.word("role", SiteRole::kStall, role_name).value_or(SiteRole::kWork);
  // No UTF-8 has the byte 0xff.
  noted_key_.assign(category).append("\xff").append(path).append("\xff").append(group);
  noted_key_ += static_cast<char>(role);
  const Key key{name, noted_key_};
  if (const auto found = noted_sites_.find(key); found != noted_sites_.end()) return found->second;
  const std::size_t bytes = kEntryBytes + kTextCopies * (name.size() + noted_key_.size());
  if (site_bytes_ + bytes > kMaxSiteBytes) return std::nullopt;
  site_bytes_ += bytes;
  const SiteId id = sink_.add_site({.name = std::string(name),
                                    .path = std::string(path),
                                    .group = std::string(group),
                                    .category = std::string(category),
                                    .role = role});
  noted_sites_.emplace(key, id);
  return id;
}

bool Directory::define_plot(std::string_view pid, std::string_view key, Plot plot) {
  std::optional<PlotId>* id = find_or_add(plots_, pid, key);
  const std::optional<ProcessId> owner = process(pid);
  if (id == nullptr || !owner) return false;
  plot.process = *owner;
  if (!*id && spend(plot.name.size() + plot.path.size() + plot.group.size())) {
    *id = sink_.add_plot(plot);
  }
  return id->has_value();
}

bool Directory::define_frame_set(std::string_view pid, std::string_view key, FrameSet set) {
  std::optional<FrameSetId>* id = find_or_add(frame_sets_, pid, key);
  const std::optional<ProcessId> owner = process(pid);
  if (id == nullptr || !owner) return false;
  set.process = *owner;
  if (!*id && spend(set.name.size() + set.path.size())) *id = sink_.add_frame_set(set);
  return id->has_value();
}

std::optional<FrameSetId> Directory::frame_set(std::string_view pid, std::string_view key) const {
  const auto found = frame_sets_.find(Key{pid, key});
  return found == frame_sets_.end() ? std::nullopt : found->second;
}

bool Directory::make_room(std::size_t text_bytes) {
  return spend(kEntryBytes + kTextCopies * text_bytes);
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

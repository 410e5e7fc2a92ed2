#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "formats/chrome/event.hpp"
#include "formats/export/notes.hpp"
#include "model/short_text.hpp"
#include "model/sink.hpp"

namespace tickline::formats::chrome {

struct Thread {
  std::size_t index = 0;  // From 0, in the order of first use.
  TrackId track{};
  Track definition;
};

// Defines the things that events name in the sink, on first use. The calls that can return nothing
// do so when kMaxDirectoryBytes, or kMaxSiteBytes, is spent.
class Directory {
 public:
  explicit Directory(Sink& sink) : sink_(sink) {}

  // All metadata comes before any other call. Returns false if there is no room for it.
  bool apply_metadata(const Event& event, std::span<const Attribute> args);

  const Thread* thread(std::string_view pid, std::string_view tid);
  std::optional<TrackId> async_track(std::string_view pid, std::string_view category);
  std::optional<PlotId> plot(std::string_view pid, std::string_view name, PlotUnit unit);
  std::optional<SiteId> site(std::string_view name, std::string_view category);
  std::optional<ProcessId> process(std::string_view pid);

  // For what `tickline export` noted. The first definition of a key stands.
  std::optional<SiteId> noted_site(std::string_view name, std::string_view category,
                                   const Notes& notes);
  bool define_plot(std::string_view pid, std::string_view key, Plot plot);
  bool define_frame_set(std::string_view pid, std::string_view key, FrameSet set);
  std::optional<FrameSetId> frame_set(std::string_view pid, std::string_view key) const;
  // For something else that the sink holds on to.
  bool make_room(std::size_t text_bytes);

 private:
  // Keys are two texts, and can be looked up without copying them.
  using Key = std::pair<std::string_view, std::string_view>;
  struct KeyTraits {
    using is_transparent = void;
    std::size_t operator()(const Key& key) const { return hash_of_texts(key.first, key.second); }
    bool operator()(const Key& a, const Key& b) const {
      return is_same_text(a.first, b.first) && is_same_text(a.second, b.second);
    }
  };
  template <typename Value>
  using Map = std::unordered_map<std::pair<std::string, std::string>, Value, KeyTraits, KeyTraits>;

  struct ProcessEntry {
    std::optional<ProcessId> id;
    Process definition;
  };
  struct ThreadEntry {
    bool is_defined = false;
    Thread thread;
  };

  bool spend(std::size_t bytes);
  template <typename Value>
  Value* find_or_add(Map<Value>& map, std::string_view first, std::string_view second);

  Sink& sink_;
  Map<ProcessEntry> processes_;
  Map<ThreadEntry> threads_;
  Map<std::optional<TrackId>> async_tracks_;
  Map<std::optional<PlotId>> plots_;
  Map<std::optional<FrameSetId>> frame_sets_;
  std::size_t spent_bytes_ = 0;
  std::size_t thread_count_ = 0;

  Map<SiteId> sites_;
  Map<SiteId> noted_sites_;
  std::string noted_key_;
  std::size_t site_bytes_ = 0;
};

}  // namespace tickline::formats::chrome

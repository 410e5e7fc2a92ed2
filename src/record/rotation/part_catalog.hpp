#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "model/sink.hpp"
#include "model/steps.hpp"

namespace tickline::record {

// All that the events of a recording refer to, under ids that outlast its parts. Each thing is
// added to the current part when that first needs it.
class PartCatalog {
 public:
  // Until start_part(), it takes no texts and gives no ids of a part.
  PartCatalog();
  explicit PartCatalog(Sink& first) : PartCatalog() { start_part(first); }

  Sink& part() { return *part_; }
  void start_part(Sink& part);

  ClockId add(const Clock& clock) { return clocks_.add(clock); }
  ProcessId add(const Process& process) { return processes_.add(process); }
  TrackId add(const Track& track);
  PlotId add(const Plot& plot) { return plots_.add(plot); }
  FrameSetId add(const FrameSet& set) { return frame_sets_.add(set); }
  LockId add(const Lock& lock) { return locks_.add(lock); }
  LoopId add(const Loop& loop) { return loops_.add(loop); }
  SiteId add(const Site& site);
  SymbolId add(const Symbol& symbol);
  StackId add(StackId caller, SymbolId callee);
  // Only the latest texts outlast their part.
  TextId add_text(std::string_view text);
  void add(const ClockProbe& probe);
  void set(const Group& group);

  void update(ClockId id, const Clock& clock);
  void update(ProcessId id, const Process& process);
  void update(TrackId id, const Track& track);
  void update(FrameSetId id, Nanos budget_ns);

  // It is left with its process alone, in case an event should still refer to it.
  void forget(TrackId id) { tracks_.erase(id); }

  ProcessId process_of(TrackId id) const { return track_processes_[raw(id)]; }
  const Process& process(ProcessId id) { return processes_[id].value; }
  const Clock& clock_of(ProcessId id) { return clocks_[process(id).clock].value; }
  const Site& site(SiteId id) { return sites_[id].value; }
  const FrameSet& frame_set(FrameSetId id) { return frame_sets_[id].value; }
  const Loop& loop(LoopId id) { return loops_[id].value; }
  const Plot& plot(PlotId id) { return plots_[id].value; }
  bool is_in_part(TrackId id) { return row_of(id).in_part.has_value(); }

  // These give the id in the current part.
  ClockId operator()(ClockId id);
  ProcessId operator()(ProcessId id);
  TrackId operator()(TrackId id);
  PlotId operator()(PlotId id);
  FrameSetId operator()(FrameSetId id);
  LockId operator()(LockId id);
  LoopId operator()(LoopId id);
  SiteId operator()(SiteId id);
  SymbolId operator()(SymbolId id);
  StackId operator()(StackId id);
  TextId operator()(TextId id);
  template <typename Id>
  std::optional<Id> operator()(std::optional<Id> id) {
    return id ? std::optional((*this)(*id)) : std::nullopt;
  }

  // A copy with these members' ids in the current part.
  template <typename Value, typename... Members>
  Value with_ids(Value value, Members... members) {
    ((value.*members = (*this)(value.*members)), ...);
    return value;
  }

 private:
  template <typename Id, typename Value>
  class Table {
   public:
    struct Row {
      Value value;
      std::optional<Id> in_part;
    };

    Id add(const Value& value) {
      rows_.push_back({value, std::nullopt});
      return Id{static_cast<std::uint32_t>(rows_.size() - 1)};
    }
    Row& operator[](Id id) { return rows_[raw(id)]; }
    template <typename Add>
    Id in_part(Id id, Add add) {
      Row& row = rows_[raw(id)];
      return row.in_part ? *row.in_part : row.in_part.emplace(add(row.value));
    }
    void start_part() {
      for (Row& row : rows_) row.in_part.reset();
    }

   private:
    std::vector<Row> rows_;
  };

  using Call = std::pair<StackId, SymbolId>;
  using SiteKey = std::tuple<std::string, std::string, std::string, std::string, std::string,
                             std::string, std::uint32_t, SiteRole>;
  struct RecentText {
    TextId id = kNoText;
    std::string text;
  };

  using TrackRow = Table<TrackId, Track>::Row;

  TrackRow& row_of(TrackId id);
  void tell_fit(ClockId id, ClockId in_part);

  Sink* part_ = nullptr;
  std::uint32_t part_count_ = 0;
  Table<ClockId, Clock> clocks_;
  Table<ProcessId, Process> processes_;
  std::unordered_map<TrackId, TrackRow> tracks_;
  std::vector<ProcessId> track_processes_;
  Table<PlotId, Plot> plots_;
  Table<FrameSetId, FrameSet> frame_sets_;
  Table<LockId, Lock> locks_;
  Table<LoopId, Loop> loops_;
  Table<SiteId, Site> sites_;
  Table<SymbolId, Symbol> symbols_;
  Table<StackId, Call> stacks_;
  std::map<SiteKey, SiteId> site_ids_;
  std::map<std::tuple<std::string, std::string, std::string, std::uint32_t>, SymbolId> symbol_ids_;
  std::map<Call, StackId> stack_ids_;
  std::map<std::string, Group> groups_;
  // The latest of each asker and answerer, so that each part can be fitted again.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::deque<ClockProbe>> probes_;
  std::vector<RecentText> recent_texts_;
};

}  // namespace tickline::record

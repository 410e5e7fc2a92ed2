// The tables of model/activity.hpp.

#include <array>

#include "model/words.hpp"
#include "sql/tables/table.hpp"
#include "store/codec/activity_rows.hpp"
#include "store/codec/columns.hpp"
#include "store/read/stacks.hpp"

namespace tickline::sql {
namespace {

using store::BlockKind;

Value integer(auto number) {
  return static_cast<std::int64_t>(number);
}

Value text(std::string_view content) {
  return content;
}

// In each of these tables the first column is the owner, and the second the time.
constexpr int kOwnerColumn = 0;
constexpr int kTimeColumn = 1;

class LockEventScan final : public Scan {
 public:
  static constexpr const char* kColumns =
      "track_id INTEGER, start_ns INTEGER, duration_ns INTEGER, name TEXT, path TEXT, "
      "action TEXT, is_shared INTEGER, is_condition INTEGER, finished INTEGER, lock_id INTEGER, "
      "address INTEGER";

  explicit LockEventScan(Source& from) : Scan(from, BlockKind::kLockEvents) {}

  Value column(int number) override {
    const store::Catalog& catalog = source().catalog();
    const LockEvent event = store::lock_event_from(catalog, TrackId{owner()}, row()[0], row());
    const Lock& lock = catalog[event.lock];
    return std::array{integer(event.track),
                      integer(event.start_ns),
                      integer(row()[store::lock_column::kDuration]),
                      text(lock.name),
                      text(lock.path),
                      text(action_name(event.action)),
                      integer(event.is_shared),
                      integer(lock.is_condition),
                      integer(event.finished),
                      integer(event.lock),
                      integer(event.address)}
        .at(number);
  }
};

class ThreadStateScan final : public Scan {
 public:
  static constexpr const char* kColumns =
      "track_id INTEGER, start_ns INTEGER, duration_ns INTEGER, state TEXT, core INTEGER";

  explicit ThreadStateScan(Source& from) : Scan(from, BlockKind::kThreadSlices) {}

  Value column(int number) override {
    const ThreadSlice slice = store::thread_slice_from(TrackId{owner()}, row()[0], row());
    return std::array{integer(slice.track), integer(slice.start_ns),
                      integer(row()[store::slice_column::kDuration]), text(state_name(slice.state)),
                      integer(slice.core)}
        .at(number);
  }
};

class StackSampleScan final : public Scan {
 public:
  static constexpr const char* kColumns =
      "track_id INTEGER, time_ns INTEGER, cpu_ns INTEGER, page_faults INTEGER, stack_id INTEGER, "
      "function TEXT, module TEXT, stack TEXT";

  explicit StackSampleScan(Source& from)
      : Scan(from, BlockKind::kStackSamples), stacks_(from.reader()) {}

  Value column(int number) override {
    const StackSample sample = store::stack_sample_from(TrackId{owner()}, row()[0], row());
    if (number < kFunction) {
      return std::array{integer(sample.track), integer(sample.time_ns), integer(sample.cpu_ns),
                        integer(sample.page_faults), integer(sample.stack)}
          .at(number);
    }
    if (sample.stack == kNoStack) return Null();
    if (number == kStack) return folded(sample.stack);
    const Symbol& innermost = stacks_[stacks_.node(sample.stack).symbol];
    return text(number == kFunction ? innermost.function : innermost.module);
  }

 private:
  enum Column : std::uint8_t { kFunction = 5, kModule, kStack };

  std::string_view folded(StackId stack) {
    folded_.clear();
    for (const SymbolId symbol : stacks_.symbols(stack)) {
      if (!folded_.empty()) folded_ += ';';
      folded_ += stacks_[symbol].function;
      store::expect_intact(folded_.size() <= store::kMaxBlobBytes, "a call stack is too deep");
    }
    return folded_;
  }

  store::Stacks stacks_;
  std::string folded_;
};

class AllocationScan final : public Scan {
 public:
  static constexpr const char* kColumns =
      "plot_id INTEGER, time_ns INTEGER, size_bytes INTEGER, is_free INTEGER, pool TEXT, "
      "name TEXT, path TEXT, site_id INTEGER, track_id INTEGER, address INTEGER";

  explicit AllocationScan(Source& from) : Scan(from, BlockKind::kAllocations) {}

  Value column(int number) override {
    const store::Catalog& catalog = source().catalog();
    const Allocation event = store::allocation_from(catalog, PlotId{owner()}, row()[0], row());
    const Site& site = catalog[event.site];
    return std::array{integer(event.pool),
                      integer(event.time_ns),
                      integer(event.size_bytes),
                      integer(event.is_free),
                      text(catalog[event.pool].name),
                      text(site.name),
                      text(site.path),
                      integer(event.site),
                      integer(event.track),
                      integer(event.address)}
        .at(number);
  }
};

class PauseScan final : public Scan {
 public:
  static constexpr const char* kColumns =
      "process_id INTEGER, start_ns INTEGER, duration_ns INTEGER, name TEXT, path TEXT, "
      "kind TEXT, stops_process INTEGER, site_id INTEGER, track_id INTEGER, is_dedicated INTEGER";

  explicit PauseScan(Source& from) : Scan(from, BlockKind::kPauses) {}

  Value column(int number) override {
    const Pause pause = store::pause_from(source().catalog(), row()[0], row());
    const Site& site = source().catalog()[pause.site];
    return std::array{integer(owner()),
                      integer(pause.start_ns),
                      integer(row()[store::pause_column::kDuration]),
                      text(site.name),
                      text(site.path),
                      text(kind_name(pause.kind)),
                      integer(pause.stops_process),
                      integer(pause.site),
                      integer(pause.track),
                      integer(pause.is_dedicated)}
        .at(number);
  }
};

class LoopEventScan final : public Scan {
 public:
  static constexpr const char* kColumns =
      "loop_id INTEGER, start_ns INTEGER, work_ns INTEGER, name TEXT, path TEXT, step TEXT, "
      "period_ns INTEGER, latency_ns INTEGER, is_cold INTEGER, frame_count INTEGER, "
      "sample_rate_hz INTEGER, track_id INTEGER";

  explicit LoopEventScan(Source& from) : Scan(from, BlockKind::kLoopEvents) {}

  Value column(int number) override {
    const store::Catalog& catalog = source().catalog();
    const LoopEvent event = store::loop_event_from(catalog, LoopId{owner()}, row()[0], row());
    const Site& site = catalog[catalog[event.loop].site];
    const auto known = [](bool is_known, std::int64_t value) {
      return is_known ? integer(value) : Value{};
    };
    return std::array{integer(owner()),
                      integer(event.start_ns),
                      known(event.has_end, row()[store::loop_column::kDuration]),
                      text(site.name),
                      text(site.path),
                      text(step_name(event.step)),
                      known(event.step == LoopStep::kCycle && event.value_ns != 0, event.value_ns),
                      known(event.step == LoopStep::kLatency, event.value_ns),
                      integer(event.is_cold),
                      known(event.frame_count != 0, event.frame_count),
                      known(event.sample_rate_hz != 0, event.sample_rate_hz),
                      integer(event.track)}
        .at(number);
  }
};

template <typename Kind>
Table table_of(const char* name) {
  return {
      name, Kind::kColumns, kTimeColumn, kOwnerColumn,
      [](Source& source) -> std::unique_ptr<RowCursor> { return std::make_unique<Kind>(source); }};
}

}  // namespace

Table lock_events_table() {
  return table_of<LockEventScan>("lock_events");
}

Table thread_states_table() {
  return table_of<ThreadStateScan>("thread_states");
}

Table stack_samples_table() {
  return table_of<StackSampleScan>("stack_samples");
}

Table allocations_table() {
  return table_of<AllocationScan>("allocations");
}

Table pauses_table() {
  return table_of<PauseScan>("pauses");
}

Table loop_events_table() {
  return table_of<LoopEventScan>("loop_events");
}

}  // namespace tickline::sql

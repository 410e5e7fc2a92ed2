#include "store/read/traces.hpp"

#include <bit>
#include <mutex>
#include <tuple>

#include "store/read/step_runs.hpp"

namespace tickline::store {
namespace {

constexpr std::int64_t kStepsPerPartition = 16384;

struct CaptureRun {
  StepRun run;
  Reader* reader = nullptr;
  std::uint32_t capture = 0;
};

// Walks the traces of one run whose hashes lie in a closed range.
class RunCursor {
 public:
  RunCursor(const CaptureRun& source, std::mutex& queries, TraceKey first, TraceKey last)
      : source_(source),
        queries_(queries),
        first_(first),
        last_(last),
        next_slot_(first.top_bits(source.run.bits)) {}

  // Moves to the next trace, which may free the steps of those before. False at the end.
  bool advance() {
    if (!rest_.empty()) rest_ = rest_.subspan(1);
    while (rest_.empty() && next_slot_ <= last_.top_bits(source_.run.bits)) load(next_slot_++);
    return !rest_.empty();
  }
  const StepBlock::Trace& trace() const { return rest_.front(); }

 private:
  void load(std::uint32_t slot) {
    Reader& reader = *source_.reader;
    reader.with_named_damage([&] {
      std::unique_lock lock(queries_);
      const Bytes blob = source_.run.read_blob(reader, slot);
      lock.unlock();
      source_.run.decode(reader.catalog(), slot, blob, source_.capture, block_);
    });
    const auto all = block_.traces();
    rest_ = {std::ranges::lower_bound(all, first_, {}, &StepBlock::Trace::key),
             std::ranges::upper_bound(all, last_, {}, &StepBlock::Trace::key)};
  }

  const CaptureRun& source_;
  std::mutex& queries_;
  TraceKey first_;
  TraceKey last_;
  std::uint32_t next_slot_;
  StepBlock block_;
  std::span<const StepBlock::Trace> rest_;
};

// Of a step that several captures hold, the first capture's stays.
void drop_copies(std::vector<StoredStep>& steps) {
  const auto is_foreign = [&](const StoredStep& step) { return step.capture != steps[0].capture; };
  if (std::none_of(steps.begin(), steps.end(), is_foreign)) return;
  const auto identity = [](const StoredStep& step) {
    return std::tie(step.start_ns, step.id, step.end_ns);
  };
  std::sort(steps.begin(), steps.end(), [&](const StoredStep& a, const StoredStep& b) {
    return std::tuple(identity(a), a.capture, a.span_index) <
           std::tuple(identity(b), b.capture, b.span_index);
  });
  const auto is_copy = [&](const StoredStep& a, const StoredStep& b) {
    return identity(a) == identity(b) && a.capture != b.capture;
  };
  steps.erase(std::unique(steps.begin(), steps.end(), is_copy), steps.end());
}

}  // namespace

struct Traces::State {
  std::vector<CaptureRun> runs;
  Reader* first_reader = nullptr;
  std::int64_t step_count = 0;
  int partition_bits = 0;
  std::mutex queries;

  explicit State(std::span<Reader* const> readers) {
    for (std::uint32_t capture = 0; capture < readers.size(); ++capture) {
      Reader* reader = readers[capture];
      for (const StepRun& run :
           reader->with_named_damage([&] { return StepRun::all_of(*reader); })) {
        runs.push_back({run, reader, capture});
        step_count += run.count;
      }
    }
    if (!readers.empty()) first_reader = readers.front();
    partition_bits = std::min(static_cast<int>(std::bit_width(
                                  static_cast<std::uint64_t>(step_count / kStepsPerPartition))),
                              kMaxRunBits);
  }

  // Merges the runs, each of which is sorted by key.
  void visit_range(TraceKey first, TraceKey last, const VisitSteps& visit) {
    struct Waiting {
      TraceKey key;
      std::size_t cursor;

      auto operator<=>(const Waiting&) const = default;
    };
    std::vector<RunCursor> cursors;
    std::vector<Waiting> heap;
    const auto advance = [&](std::size_t cursor) {
      if (!cursors[cursor].advance()) return;
      heap.push_back({cursors[cursor].trace().key, cursor});
      std::push_heap(heap.begin(), heap.end(), std::greater());
    };
    cursors.reserve(runs.size());
    for (const CaptureRun& run : runs) {
      cursors.emplace_back(run, queries, first, last);
      advance(cursors.size() - 1);
    }

    std::vector<std::size_t> holders;
    std::vector<StoredStep> joined;
    while (!heap.empty()) {
      holders.clear();
      for (const TraceKey key = heap.front().key; !heap.empty() && heap.front().key == key;) {
        holders.push_back(heap.front().cursor);
        std::pop_heap(heap.begin(), heap.end(), std::greater());
        heap.pop_back();
      }
      if (holders.size() == 1) {
        visit(cursors[holders.front()].trace().steps);
      } else {
        joined.clear();
        for (const std::size_t holder : holders) {
          const auto steps = cursors[holder].trace().steps;
          joined.insert(joined.end(), steps.begin(), steps.end());
        }
        drop_copies(joined);
        visit(joined);
      }
      std::for_each(holders.begin(), holders.end(), advance);
    }
  }
};

Traces::Traces(std::span<Reader* const> readers) : state_(std::make_unique<State>(readers)) {}
Traces::Traces(Reader& reader) : Traces(std::array{&reader}) {}
Traces::~Traces() = default;

std::int64_t Traces::step_count() const {
  return state_->step_count;
}

std::size_t Traces::partition_count() const {
  return std::size_t{1} << state_->partition_bits;
}

void Traces::for_each_trace(std::size_t partition, const VisitSteps& visit) const {
  const std::uint64_t low_bits = UINT64_MAX >> state_->partition_bits;
  const std::uint64_t first_hash = partition * (low_bits + 1);
  state_->visit_range({first_hash, 0}, {first_hash | low_bits, UINT64_MAX}, visit);
}

bool Traces::find_trace(TraceId trace, const VisitSteps& visit) const {
  bool found = false;
  const TraceKey key = TraceKey::of(trace);
  state_->visit_range(key, key, [&](std::span<const StoredStep> steps) {
    found = true;
    visit(steps);
  });
  return found;
}

void Traces::for_each_trace(const VisitSteps& visit) const {
  if (state_->runs.empty()) return;
  for (std::size_t partition = 0; partition < partition_count(); ++partition) {
    state_->first_reader->report_progress(static_cast<double>(partition) /
                                          static_cast<double>(partition_count()));
    for_each_trace(partition, visit);
  }
}

bool find_step_of_span(Reader& reader, std::int64_t span_index,
                       const std::function<void(const StoredStep&)>& visit) {
  return reader.with_named_damage([&] {
    StepBlock block;
    for (const StepRun& run : StepRun::all_of(reader)) {
      if (span_index < run.first_span || span_index > run.last_span) continue;
      for (std::uint32_t slot = 0; slot < run.block_count(); ++slot) {
        run.read(reader, slot, block);
        const auto steps = block.steps();
        const auto found = std::ranges::find(steps, span_index, &StoredStep::span_index);
        if (found == steps.end()) continue;
        visit(*found);
        return true;
      }
    }
    return false;
  });
}

void for_each_step(Reader& reader, const std::function<void(const StoredStep&)>& visit) {
  reader.with_named_damage([&] {
    std::vector<StepBlock> blocks;
    std::vector<std::pair<std::int64_t, const StoredStep*>> order;
    for (const StepRun& run : StepRun::all_of(reader)) {
      blocks.resize(run.block_count());
      order.clear();
      for (std::uint32_t slot = 0; slot < run.block_count(); ++slot) {
        run.read(reader, slot, blocks[slot]);
        for (const StoredStep& step : blocks[slot].steps()) {
          order.emplace_back(step.span_index, &step);
        }
        expect_intact(std::ssize(order) <= run.count, "a run has too many steps");
      }
      std::sort(order.begin(), order.end());
      for (const auto& [span_index, step] : order) visit(*step);
    }
  });
}

}  // namespace tickline::store

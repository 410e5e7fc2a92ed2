// The steps of transactions and their attributes, from the copy that is sorted by trace.

#include <array>
#include <string>

#include "model/step_words.hpp"
#include "sql/tables/table.hpp"
#include "store/read/step_runs.hpp"

namespace tickline::sql {
namespace {

using store::StoredStep;

constexpr std::uint32_t kFinestSlots = 1U << store::kMaxRunBits;

// Goes through all runs side by side, in the order of trace keys. A join by trace then finds each
// run's block still decoded.
class StepWalk : public RowCursor {
 public:
  explicit StepWalk(Source& source) : source_(source) {
    for (const store::StepRun& run : store::StepRun::all_of(source.reader()))
      runs_.push_back({run});
  }

  void start(const Bounds& bounds) override {
    trace_.reset();
    if (bounds.trace) trace_ = store::TraceKey::of(*bounds.trace);
    slot_ = trace_ ? trace_->top_bits(store::kMaxRunBits) : 0;
    end_slot_ = runs_.empty() ? 0 : trace_ ? slot_ + 1 : kFinestSlots;
    next_run_ = 0;
    steps_ = {};
    find_row();
  }
  void next() override {
    if (++row_ < row_count(step())) return;
    steps_ = steps_.subspan(1);
    find_row();
  }
  bool at_end() const override { return steps_.empty(); }

 protected:
  virtual std::size_t row_count(const StoredStep& step) const = 0;

  const store::Catalog& catalog() const { return source_.catalog(); }
  const StoredStep& step() const { return steps_.front(); }
  std::size_t row() const { return row_; }
  Nanos start_ns() const {
    return source_.reader().to_capture_time(catalog().clock_of(step().track), step().start_ns);
  }
  Value keep(std::string text) { return std::string_view(text_ = std::move(text)); }
  Value id_or_null(StepId id) { return id == 0 ? Value() : keep(step_id_text(id)); }

 private:
  struct OpenRun {
    store::StepRun run;
    std::optional<std::uint32_t> slot;
    std::unique_ptr<store::StepBlock> block;
  };

  void find_row() {
    row_ = 0;
    while (!steps_.empty() || slot_ < end_slot_) {
      if (steps_.empty()) {
        take_next_block();
      } else if (row_count(step()) > 0 && source_.window().contains(start_ns())) {
        return;
      } else {
        steps_ = steps_.subspan(1);
      }
    }
  }

  void take_next_block() {
    OpenRun& open = runs_[next_run_];
    const int spare_bits = store::kMaxRunBits - open.run.bits;
    // A short run's block covers several slots, and is read at the first.
    if (trace_ || slot_ % (1U << spare_bits) == 0) {
      load(open, slot_ >> spare_bits);
      steps_ = trace_ ? steps_of_trace(*open.block) : open.block->steps();
    }
    next_run_ = (next_run_ + 1) % runs_.size();
    if (next_run_ == 0) ++slot_;
  }

  void load(OpenRun& open, std::uint32_t slot) {
    if (open.slot == slot) return;
    if (source_.before_reading) source_.before_reading();
    open.slot.reset();
    if (!open.block) open.block = std::make_unique<store::StepBlock>();
    open.run.read(source_.reader(), slot, *open.block);
    open.slot = slot;
  }

  std::span<const StoredStep> steps_of_trace(const store::StepBlock& block) const {
    const auto traces = block.traces();
    const auto found = std::ranges::lower_bound(traces, *trace_, {}, &store::StepBlock::Trace::key);
    if (found == traces.end() || found->key != trace_) return {};
    return found->steps;
  }

  Source& source_;
  std::vector<OpenRun> runs_;
  std::optional<store::TraceKey> trace_;
  std::uint32_t slot_ = 0;
  std::uint32_t end_slot_ = 0;
  std::size_t next_run_ = 0;
  std::span<const StoredStep> steps_;  // The current one, and the rest of its block.
  std::size_t row_ = 0;
  std::string text_;
};

Value truth(bool holds) {
  return std::int64_t{holds ? 1 : 0};
}

class StepScan final : public StepWalk {
 public:
  static constexpr const char* kColumns =
      "trace_id TEXT, step_id TEXT, parent_id TEXT, cause_id TEXT, kind TEXT, category TEXT, "
      "service TEXT, name TEXT, path TEXT, start_ns INTEGER, duration_ns INTEGER, "
      "finished INTEGER, has_error INTEGER, is_awaited INTEGER, is_imported INTEGER, "
      "track_id INTEGER, site_id INTEGER, span_index INTEGER";
  enum Column : std::uint8_t {
    kTrace,
    kStep,
    kParent,
    kCause,
    kKind,
    kCategory,
    kService,
    kName,
    kPath,
    kStart,
    kDuration,
    kFinished,
    kHasError,
    kIsAwaited,
    kIsImported,
    kTrack,
    kSite,
    kSpanIndex
  };

  using StepWalk::StepWalk;

  std::int64_t row_id() const override { return step().span_index; }

  Value column(int number) override {
    switch (number) {
      case kTrace:
        return keep(trace_id_text(step().trace));
      case kStep:
        return id_or_null(step().id);
      case kParent:
        return id_or_null(step().parent);
      case kCause:
        return id_or_null(step().cause);
      case kKind:
        return std::string_view(kind_name(step().kind));
      case kCategory:
        return std::string_view(category_name(step().category));
      case kService:
        return keep(catalog().display_name(catalog()[step().track].process));
      case kName:
        return std::string_view(catalog()[step().site].name);
      case kPath:
        return std::string_view(catalog()[step().site].path);
      case kStart:
        return start_ns();
      case kDuration:
        return step().end_ns - step().start_ns;
      case kFinished:
        return truth(step().finished);
      case kHasError:
        return truth(step().has_error);
      case kIsAwaited:
        return step().awaited == Awaited::kUnknown ? Value()
                                                   : truth(step().awaited == Awaited::kYes);
      case kIsImported:
        return truth(step().is_imported);
      case kTrack:
        return std::int64_t{raw(step().track)};
      case kSite:
        return std::int64_t{raw(step().site)};
      default:
        return step().span_index;
    }
  }

 private:
  std::size_t row_count(const StoredStep&) const override { return 1; }
};

class StepAttributeScan final : public StepWalk {
 public:
  static constexpr const char* kColumns = "trace_id TEXT, step_id TEXT, key TEXT, value, type TEXT";
  enum Column : std::uint8_t { kTrace, kStep, kKey, kValue, kType };

  using StepWalk::StepWalk;

  std::int64_t row_id() const override {
    constexpr int kAttributeBits = 22;
    return static_cast<std::int64_t>(
        static_cast<std::uint64_t>(step().span_index) << kAttributeBits | row());
  }

  Value column(int number) override {
    using Type = store::StepAttribute::Type;
    constexpr std::array<std::string_view, 4> kTypeNames{"integer", "real", "boolean", "text"};
    const store::StepAttribute& attribute = step().attributes[row()];
    switch (number) {
      case kTrace:
        return keep(trace_id_text(step().trace));
      case kStep:
        return id_or_null(step().id);
      case kKey:
        return attribute.key->text;
      case kValue:
        if (attribute.type == Type::kText) return attribute.text->text;
        if (attribute.type == Type::kReal) return attribute.real();
        return attribute.bits;
      default:
        return kTypeNames.at(raw(attribute.type));
    }
  }

 private:
  std::size_t row_count(const StoredStep& owner) const override { return owner.attributes.size(); }
};

template <typename Kind>
Table table_of(const char* name) {
  const auto open = [](Source& source) -> std::unique_ptr<RowCursor> {
    return std::make_unique<Kind>(source);
  };
  return {.name = name,
          .columns = Kind::kColumns,
          .time_column = kNoColumn,
          .owner_column = kNoColumn,
          .open = open,
          .trace_column = Kind::kTrace};
}

}  // namespace

Table steps_table() {
  return table_of<StepScan>("steps");
}

Table step_attributes_table() {
  return table_of<StepAttributeScan>("step_attributes");
}

}  // namespace tickline::sql

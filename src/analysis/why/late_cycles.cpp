#include "analysis/why/late_cycles.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace tickline::analysis {
namespace {

constexpr std::size_t kCyclesInRun = 32;
constexpr std::size_t kCyclesCompared = 16;
constexpr std::size_t kCyclesBeforeReport = 4;

bool is_worse(const LateCycle& a, const LateCycle& b) {
  return std::pair(a.excess_ns(), b.cycle.index) > std::pair(b.excess_ns(), a.cycle.index);
}

class Picker {
 public:
  Picker(const LoopSource& source, const std::function<bool(const LateCycle&)>& is_wanted,
         std::size_t limit)
      : is_wanted_(is_wanted), limit_(limit) {
    for (LateCycle& slot : recent_) slot.source = &source;
  }

  void add_report(Nanos time_ns) { reports_ns_.push_back(time_ns); }

  void add(const Cycle& cycle) {
    ++found_.cycles;
    if (!cycle.has_time()) return;
    assign_reports_before(cycle.start_ns);
    LateCycle& slot = recent_[added_++ % recent_.size()];
    if (added_ > recent_.size()) settle(slot);
    slot.cycle = cycle;
    slot.cycle.calls = {};
    slot.reported_ns.reset();
  }

  LateCycles finish() {
    assign_reports_before(INT64_MAX);
    for (std::size_t at = added_ - std::min(added_, recent_.size()); at < added_; ++at) {
      settle(recent_[at % recent_.size()]);
    }
    std::sort_heap(found_.kept.begin(), found_.kept.end(), is_worse);
    return std::move(found_);
  }

 private:
  void assign_reports_before(Nanos time_ns) {
    for (; !reports_ns_.empty() && reports_ns_.front() < time_ns; reports_ns_.pop_front()) {
      const Nanos report_ns = reports_ns_.front();
      LateCycle* worst = nullptr;
      for (LateCycle& one : std::span(recent_).first(std::min(added_, recent_.size()))) {
        const Nanos age_ns = saturating_subtract(report_ns, one.window().end_ns());
        if (age_ns / Nanos{kCyclesBeforeReport} > one.cycle.period_ns) continue;
        if (worst == nullptr || is_worse(one, *worst)) worst = &one;
      }
      if (worst != nullptr && !worst->reported_ns) worst->reported_ns = report_ns;
    }
  }

  void settle(const LateCycle& one) {
    if (is_wanted_(one)) keep(one);
    if (one.cycle.kind != CycleClass::kOnTime || one.is_late()) return;
    run_->push_back(one.window());
    if (run_->size() < kCyclesInRun) return;
    earlier_run_ = std::exchange(run_, std::make_shared<std::vector<SeriesFrame>>());
    run_->reserve(kCyclesInRun);
  }

  // The heap's top is the least bad. A kept cycle shares the open run, which fills up after it.
  void keep(const LateCycle& one) {
    ++found_.matches;
    std::vector<LateCycle>& heap = found_.kept;
    if (heap.size() == limit_) {
      if (!is_worse(one, heap.front())) return;
      std::pop_heap(heap.begin(), heap.end(), is_worse);
      heap.pop_back();
    }
    heap.emplace_back(one).neighbours = {earlier_run_, run_};
    std::push_heap(heap.begin(), heap.end(), is_worse);
  }

  const std::function<bool(const LateCycle&)>& is_wanted_;
  std::size_t limit_;
  LateCycles found_;
  std::array<LateCycle, kCyclesBeforeReport> recent_;  // A ring of those that await reports.
  std::size_t added_ = 0;
  std::deque<Nanos> reports_ns_;
  LateCycle::Run earlier_run_ = std::make_shared<std::vector<SeriesFrame>>();
  std::shared_ptr<std::vector<SeriesFrame>> run_ = std::make_shared<std::vector<SeriesFrame>>();
};

}  // namespace

SeriesFrame LateCycle::window() const {
  return {cycle.index, cycle.start_ns, cycle.duration_ns, cycle.working_pass().track};
}

WorkWindow LateCycle::work_window() const {
  const Pass& pass = cycle.working_pass();
  // A thread that the loop has left goes on to other work.
  if (!pass.end_ns && pass.track != cycle.pass.track) return {{pass.wake_ns, pass.wake_ns}};
  return {{pass.wake_ns, pass.end_ns.value_or(window().end_ns())}, !pass.end_ns};
}

Baseline LateCycle::baseline() const {
  std::vector<SeriesFrame> frames;
  for (const Run& run : neighbours) frames.insert(frames.end(), run->begin(), run->end());
  std::erase_if(frames, [&](const SeriesFrame& one) { return one.index == cycle.index; });
  std::ranges::stable_sort(frames, {}, [&](const SeriesFrame& one) {
    return std::abs(one.duration_ns - cycle.period_ns);
  });
  frames.resize(std::min(frames.size(), kCyclesCompared));
  return {std::move(frames), cycle.period_ns};
}

LateCycles find_late_cycles(store::Reader& reader, const LoopSource& source,
                            const std::function<bool(const LateCycle&)>& is_wanted,
                            std::size_t limit) {
  Picker picker(source, is_wanted, limit);
  for_each_cycle(reader, source,
                 {[&](const Cycle& cycle) { picker.add(cycle); },
                  [&](const LoopEvent& report) {
                    if (report.step == LoopStep::kUnderrun) picker.add_report(report.start_ns);
                  }});
  return picker.finish();
}

}  // namespace tickline::analysis

#include "analysis/transactions/path/assembler.hpp"

#include <algorithm>

namespace tickline::analysis {
namespace {

// The step whose end is that of the delay, or kNoStep.
std::uint32_t last_step(const Transaction& transaction) {
  const Step& root = transaction.root();
  if (transaction.missing.has(Missing::kRoot)) return kNoStep;
  if (root.kind != StepKind::kAction) return root.finished ? 0 : kNoStep;
  const std::span<const PlacedStep> steps = transaction.steps;
  std::uint32_t last = kNoStep;
  for (std::uint32_t index = 1; index < steps.size(); ++index) {
    if (steps[index].stored->kind != StepKind::kUpdate) continue;
    if (last == kNoStep || steps[index].end_ns >= steps[last].end_ns) last = index;
  }
  return last;
}

Outcome outcome_of(const Transaction& transaction) {
  const auto has = [&](StepKind kind) {
    return std::ranges::any_of(transaction.steps,
                               [&](const PlacedStep& step) { return step.stored->kind == kind; });
  };
  const Step& root = transaction.root();
  if (root.has_error || has(StepKind::kFailure)) return Outcome::kFailed;
  if (has(StepKind::kAbandon)) return Outcome::kAbandoned;
  if (transaction.delay_ns) return Outcome::kCompleted;
  return root.kind == StepKind::kAction && root.finished ? Outcome::kNoUpdate
                                                         : Outcome::kIncomplete;
}

}  // namespace

void Assembler::assemble(std::span<const store::StoredStep> steps, const VisitTransaction& visit) {
  forest_.build(steps);
  for (const std::uint32_t root : forest_.roots()) {
    Transaction transaction{.trace = steps.front().trace,
                            .missing = placement_.place(forest_, root, steps_)};
    transaction.steps = steps_;
    transaction.start_ns = placement_.capture_time(transaction.root());
    if (const std::uint32_t last = last_step(transaction); last != kNoStep) {
      const Nanos delay_ns = std::max<Nanos>(steps_[last].end_ns, 0);
      transaction.delay_ns = delay_ns;
      transaction.segments = path_.walk(steps_, last, delay_ns, transaction.missing);
    }
    transaction.outcome = outcome_of(transaction);
    visit(transaction);
  }
}

}  // namespace tickline::analysis

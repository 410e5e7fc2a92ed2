#include "analysis/why/functions.hpp"

#include <set>

#include "store/read/stacks.hpp"

namespace tickline::analysis {
namespace {

constexpr std::size_t kFunctionsListed = 6;
constexpr double kSlightestShare = 0.15;  // Of the cause's growth.

struct Function {
  Symbol symbol;
  Amount total_ns;
  Amount self_ns;
  std::size_t depth = 0;
  bool is_in_typical_frames = false;
  // Whether all its samples are in one callee. That one then says more.
  bool only_calls_one = true;
  const Function* callee = nullptr;
};

class FunctionTable {
 public:
  explicit FunctionTable(store::Reader& reader) : stacks_(reader) {}

  void add(StackId stack, Amount cpu_ns) {
    const std::vector<Function*> functions = functions_of(stack);
    std::set<const Function*> counted;  // A recursion counts once.
    for (std::size_t depth = 0; depth < functions.size(); ++depth) {
      Function& function = *functions[depth];
      if (counted.insert(&function).second) function.total_ns.add(cpu_ns);
      const Function* callee = depth + 1 < functions.size() ? functions[depth + 1] : nullptr;
      if (callee == nullptr) function.self_ns.add(cpu_ns);
      if (cpu_ns.late == 0) continue;
      function.depth = std::max(function.depth, depth);
      if (function.callee == nullptr) function.callee = callee;
      if (callee == nullptr || callee != function.callee) function.only_calls_one = false;
    }
  }

  void mark_typical(StackId stack) {
    for (Function* function : functions_of(stack)) function->is_in_typical_frames = true;
  }

  std::vector<GrownFunction> grown_by(double least_ns) const {
    std::vector<const Function*> grown;
    for (const auto& [name, function] : functions_) {
      if (function.total_ns.growth() < least_ns) continue;
      // `main` grows with every hitch. A caller counts if it is new, or is where the stacks part.
      const bool leads_on = function.only_calls_one && function.callee->only_calls_one;
      const bool merely_calls = function.is_in_typical_frames || leads_on;
      if (function.self_ns.growth() >= least_ns || !merely_calls) grown.push_back(&function);
    }
    std::stable_sort(grown.begin(), grown.end(), [](const Function* a, const Function* b) {
      return std::pair(a->total_ns.growth(), a->depth) > std::pair(b->total_ns.growth(), b->depth);
    });
    grown.resize(std::min(grown.size(), kFunctionsListed));
    std::vector<GrownFunction> found;
    found.reserve(grown.size());
    for (const Function* function : grown) {
      found.push_back({function->symbol, to_nanos(function->total_ns.growth()),
                       to_nanos(std::max(function->self_ns.growth(), 0.0))});
    }
    return found;
  }

 private:
  // Outermost first.
  std::vector<Function*> functions_of(StackId stack) {
    std::vector<Function*> found;
    for (const SymbolId id : stacks_.symbols(stack)) {
      const Symbol& symbol = stacks_[id];
      const auto [entry, is_new] = functions_.try_emplace({symbol.function, symbol.module});
      if (is_new) entry->second.symbol = symbol;
      found.push_back(&entry->second);
    }
    return found;
  }

  store::Stacks stacks_;
  std::map<std::pair<std::string, std::string>, Function> functions_;
};

}  // namespace

void add_sampled_growth(Evidence& evidence, const Comparison& comparison, Suspect& suspect) {
  Cause& cause = suspect.cause;
  const auto is_its_use = [&](Use use) {
    return std::binary_search(suspect.uses.begin(), suspect.uses.end(), use);
  };
  // A fault that puts a thread to sleep is sampled just before, while it runs in that zone.
  const auto is_its_fault = [&](Use use) {
    if (cause.kind != CauseKind::kSleep) return is_its_use(use);
    if (!cause.site) return use.kind == CauseKind::kUnknown;
    return is_its_use(use) ||
           (use.kind == CauseKind::kZone && evidence.node(use.id).site == *cause.site);
  };

  FunctionTable table(evidence.reader);
  bool has_samples = false;
  for (const auto& [key, sampled] : comparison.late.samples) {
    if (is_its_fault(key.first)) cause.page_faults.late += static_cast<double>(sampled.page_faults);
    if (!is_its_use(key.first) || sampled.cpu_ns <= 0) continue;
    table.add(key.second, {.late = static_cast<double>(sampled.cpu_ns)});
    has_samples = true;
  }
  for (const auto& [key, sampled] : comparison.typical.samples) {
    if (is_its_fault(key.first))
      cause.page_faults.typical += comparison.per_frame(sampled.page_faults);
    if (!has_samples || sampled.cpu_ns <= 0) continue;
    table.mark_typical(key.second);
    if (is_its_use(key.first))
      table.add(key.second, {.typical = comparison.per_frame(sampled.cpu_ns)});
  }
  cause.functions =
      table.grown_by(std::max(kSlightestShare * static_cast<double>(cause.grew_ns), 1.0));
}

}  // namespace tickline::analysis

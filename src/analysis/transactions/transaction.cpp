#include "analysis/transactions/transaction.hpp"

#include <algorithm>

#include "analysis/transactions/path/assembler.hpp"
#include "store/read/traces.hpp"
#include "store/reader.hpp"

namespace tickline::analysis {

TimeRange Transaction::extent() const {
  return {std::ranges::min(steps, {}, &PlacedStep::start_ns).start_ns,
          std::ranges::max(steps, {}, &PlacedStep::end_ns).end_ns};
}

void for_each_transaction(store::Reader& reader, const VisitTransaction& visit) {
  Assembler assembler(reader.catalog());
  store::Traces(reader).for_each_trace(
      [&](std::span<const store::StoredStep> steps) { assembler.assemble(steps, visit); });
}

bool for_each_transaction_of(store::Reader& reader, TraceId trace, const VisitTransaction& visit) {
  Assembler assembler(reader.catalog());
  return store::Traces(reader).find_trace(
      trace, [&](std::span<const store::StoredStep> steps) { assembler.assemble(steps, visit); });
}

}  // namespace tickline::analysis

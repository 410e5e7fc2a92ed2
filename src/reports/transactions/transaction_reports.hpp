#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/transactions/comparison.hpp"
#include "reports/json_writer.hpp"
#include "reports/report.hpp"
#include "reports/transactions/survey_request.hpp"

namespace tickline::reports {

Report transactions_report();

// `transactions --trace`.
Answer waterfall_answer(store::Reader& reader, const analysis::TransactionName& name,
                        const Style& style);

// `why` for the transaction of this id or, without one, for the slowest that the request chooses.
Answer transaction_why_answer(store::Reader& reader, const SurveyRequest& request,
                              const std::optional<analysis::TransactionName>& name,
                              const Style& style);

// For `diff`, and for `transactions --before --after`.
void write_transaction_changes(JsonWriter& json, std::span<const analysis::GroupChange> changes,
                               std::size_t limit);
std::string transaction_changes_text(std::span<const analysis::GroupChange> changes,
                                     std::size_t limit, std::size_t width);

}  // namespace tickline::reports

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/transactions/lookup.hpp"
#include "analysis/transactions/survey.hpp"
#include "reports/arguments.hpp"

namespace tickline::reports {

inline constexpr Option kWhereOption{
    Option::Kind::kValues, "where", "KEY=VALUE",
    "Only transactions with this attribute on any step; also !=, <, <=, >, >=, KEY and !KEY"};
inline constexpr Option kTraceOption{Option::Kind::kValue, "trace", "ID",
                                     "The transaction with this trace id"};
inline constexpr Option kRootOption{Option::Kind::kValue, "root", "ID",
                                    "If --trace has several roots: the one that has this step"};

// What --trace and --root name.
std::optional<analysis::TransactionName> named_transaction(const Arguments& arguments);

// Which transactions the options choose. The server keeps the latest surveys, so that one
// question after another costs one scan.
class SurveyRequest {
 public:
  explicit SurveyRequest(const Arguments& arguments);

  // Also those of this option.
  SurveyRequest with_conditions(const Arguments& arguments, std::string_view option) const;
  SurveyRequest with_name(std::string name) const;
  // Leaves to the caller what rows can answer.
  SurveyRequest for_rows() const;
  // For the other capture of a comparison.
  SurveyRequest for_baseline(const Arguments& arguments) const;

  const analysis::SurveyChoice& choice() const { return choice_; }

  // It may have the groups of other names too.
  std::shared_ptr<const analysis::Survey> survey(store::Reader& reader) const;
  bool wants(const analysis::Label& group) const {
    return !choice_.name || group.is_named(*choice_.name);
  }

 private:
  std::string key(const std::optional<std::string>& name) const;

  analysis::SurveyChoice choice_;
  std::vector<std::string> condition_texts_;
  std::optional<std::string> snapshot_;  // None: nothing is kept.
};

// Those of the capture, and those of the survey.
std::vector<Warning> survey_warnings(store::Reader& reader, TimeRange range,
                                     const std::vector<Warning>& own);
std::vector<Warning> transaction_warnings(store::Reader& reader,
                                          const analysis::Transaction& transaction);

}  // namespace tickline::reports

#include "reports/transactions/survey_request.hpp"

#include <fmt/format.h>

#include "analysis/common/caveats.hpp"
#include "model/step_words.hpp"
#include "reports/common_options.hpp"
#include "reports/recent_work.hpp"
#include "reports/snapshot.hpp"
#include "reports/transactions/words.hpp"

namespace tickline::reports {
namespace {

using analysis::Outcome;

constexpr std::size_t kCacheBytes = std::size_t{400} << 20;

std::optional<std::uint64_t> short_id(const Arguments& arguments, std::string_view name) {
  const std::optional<std::string> text = arguments.text(name);
  if (!text) return std::nullopt;
  const std::optional<TraceId> id = parse_trace_id(*text);
  if (!id || id->high != 0) arguments.reject(name, "an id of up to 16 hexadecimal digits");
  return id->low;
}

}  // namespace

std::optional<analysis::TransactionName> named_transaction(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("trace");
  if (!text && arguments.has("root")) throw UsageError("--root needs --trace");
  if (!text) return std::nullopt;
  const std::optional<TraceId> trace = parse_trace_id(*text);
  if (!trace) arguments.reject("trace", "a trace id of up to 32 hexadecimal digits");
  return analysis::TransactionName{*trace, short_id(arguments, "root")};
}

SurveyRequest::SurveyRequest(const Arguments& arguments)
    : choice_{.range = SelectionRequest(arguments).range(),
              .name = arguments.text("name"),
              .filter = {short_id(arguments, "shape"), short_id(arguments, "common-path"),
                         arguments.duration("min-duration"), arguments.duration("max-duration")},
              .measured = arguments.choice<std::optional<Outcome>>(
                  "outcome", {{outcome_name(Outcome::kCompleted), Outcome::kCompleted},
                              {outcome_name(Outcome::kFailed), Outcome::kFailed},
                              {outcome_name(Outcome::kAbandoned), Outcome::kAbandoned},
                              {outcome_name(Outcome::kNoUpdate), Outcome::kNoUpdate},
                              {outcome_name(Outcome::kIncomplete), Outcome::kIncomplete},
                              {"any", std::nullopt}})},
      snapshot_(arguments.text(kSnapshotArgument)) {
  if (choice_.filter.min_delay_ns.value_or(0) > choice_.filter.max_delay_ns.value_or(INT64_MAX)) {
    throw UsageError("--min-duration is more than --max-duration");
  }
  *this = with_conditions(arguments, "where");
}

SurveyRequest SurveyRequest::with_conditions(const Arguments& arguments,
                                             std::string_view option) const {
  SurveyRequest request = *this;
  for (const std::string& text : arguments.texts(option)) {
    const std::optional<analysis::Condition> condition = analysis::Condition::parse(text);
    if (!condition) {
      throw UsageError(fmt::format("--{}: '{}' is not a condition such as cache=miss or size>4096",
                                   option, text));
    }
    request.choice_.conditions.push_back(*condition);
    request.condition_texts_.push_back(text);
  }
  return request;
}

SurveyRequest SurveyRequest::with_name(std::string name) const {
  SurveyRequest request = *this;
  request.choice_.name = std::move(name);
  return request;
}

SurveyRequest SurveyRequest::for_rows() const {
  SurveyRequest request = *this;
  request.choice_.filter = {};
  request.choice_.measured = Outcome::kCompleted;
  return request;
}

SurveyRequest SurveyRequest::for_baseline(const Arguments& arguments) const {
  SurveyRequest request = *this;
  request.snapshot_ = arguments.text(kBaselineSnapshotArgument);
  if (request.snapshot_) request.snapshot_->insert(0, "baseline ");
  return request;
}

std::string SurveyRequest::key(const std::optional<std::string>& name) const {
  const analysis::RowFilter& filter = choice_.filter;
  const auto text = [](const auto& maybe) { return maybe ? fmt::to_string(*maybe) : "-"; };
  std::string key = fmt::format("{} {} {} {} {} {} {} {}", text(snapshot_), choice_.range.from_ns,
                                choice_.range.to_ns, text(filter.shape_id), text(filter.path_id),
                                text(filter.min_delay_ns), text(filter.max_delay_ns),
                                choice_.measured ? outcome_name(*choice_.measured) : "any");
  for (const std::string& one : condition_texts_) key += fmt::format(" {}:{}", one.size(), one);
  return name ? key + " name " + *name : key;
}

std::shared_ptr<const analysis::Survey> SurveyRequest::survey(store::Reader& reader) const {
  const auto scan = [&](const std::optional<std::string>& name) {
    analysis::SurveyChoice choice = choice_;
    choice.name = name;
    return std::make_shared<const analysis::Survey>(analysis::survey_transactions(reader, choice));
  };
  if (!snapshot_) return scan(choice_.name);
  const auto kept = [&](const std::optional<std::string>& name) {
    static RecentWork<std::shared_ptr<const analysis::Survey>> recent(kCacheBytes);
    const auto entry = recent.entry_for(key(name));
    const std::lock_guard lock(entry->mutex);
    if (!entry->work) {
      entry->work = scan(name);
      recent.resize(*entry, entry->work->size_bytes());
    }
    return entry->work;
  };
  auto of_all = kept(std::nullopt);
  return !choice_.name || of_all->has_all_names ? of_all : kept(choice_.name);
}

std::vector<Warning> survey_warnings(store::Reader& reader, TimeRange range,
                                     const std::vector<Warning>& own) {
  std::vector<Warning> warnings = analysis::caveats(reader, {range});
  std::erase_if(warnings,
                [](const Warning& warning) { return warning.code == "unfinished_zones"; });
  warnings.insert(warnings.end(), own.begin(), own.end());
  return warnings;
}

std::vector<Warning> transaction_warnings(store::Reader& reader,
                                          const analysis::Transaction& transaction) {
  std::array<std::int64_t, analysis::kMissingCount> counts{};
  for (std::size_t what = 0; what < counts.size(); ++what) {
    counts[what] = transaction.missing.has(static_cast<analysis::Missing>(what)) ? 1 : 0;
  }
  const Nanos end_ns = saturating_add(transaction.start_ns, transaction.extent().to_ns);
  return survey_warnings(reader, {transaction.start_ns, saturating_add(end_ns, 1)},
                         analysis::missing_warnings(counts));
}

}  // namespace tickline::reports

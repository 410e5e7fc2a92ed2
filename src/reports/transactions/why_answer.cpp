#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/step_words.hpp"
#include "reports/text/table.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"
#include "reports/transactions/groups_output.hpp"
#include "reports/transactions/transaction_reports.hpp"
#include "reports/transactions/words.hpp"
#include "store/reader.hpp"

namespace tickline::reports {
namespace {

using analysis::Label;
using analysis::PartChange;
using analysis::Survey;
using analysis::Transaction;
using analysis::TransactionExplanation;
using analysis::TransactionGroup;

constexpr std::size_t kCausesInText = 6;
// A smaller change than this part of the delay is left out of the text.
constexpr Nanos kShownFromOneIn = 100;

analysis::TransactionName slowest_of(const Survey& survey, const SurveyRequest& request) {
  const analysis::TransactionRow* slowest = nullptr;
  for (const TransactionGroup& group : survey.groups) {
    if (group.measured_count == 0 || !request.wants(survey.labels[group.label])) continue;
    const analysis::TransactionRow& row = group.measured().back();
    if (slowest == nullptr || row.delay_ns > slowest->delay_ns) slowest = &row;
  }
  if (slowest != nullptr) return {slowest->trace, slowest->root};
  const std::optional<std::string>& name = request.choice().name;
  throw RequestError(name ? fmt::format("no completed transaction is named '{}'", *name)
                          : "there is no completed transaction to explain");
}

const TransactionGroup* group_named(const Survey& survey, const Label& label) {
  const auto found = std::ranges::find_if(survey.groups, [&](const TransactionGroup& group) {
    const Label& own = survey.labels[group.label];
    return own.name == label.name && own.path == label.path && group.measured_count > 0;
  });
  return found == survey.groups.end() ? nullptr : &*found;
}

struct Findings {
  const Transaction& transaction;
  const Label& label;
  const Survey& survey;
  const TransactionGroup& group;
  TransactionExplanation explanation;

  Nanos delay_ns() const { return transaction.delay_ns.value_or(0); }
};

std::string why_json(const Findings& found, const std::vector<Warning>& warnings) {
  const Transaction& transaction = found.transaction;
  JsonWriter json;
  write_identity(json.begin_object(), transaction.trace, transaction.root().id, found.label,
                 transaction.outcome, transaction.start_ns);
  json.field("duration_ns", found.delay_ns()).field("typical_ns", found.explanation.typical_ns);
  json.field("typical_count", found.group.typical_count).field("rank", found.explanation.rank);
  write_missing(json, transaction.missing);
  json.objects("causes", found.explanation.causes, [&](const PartChange& cause) {
    write_label(json.field("kind", category_name(cause.category)), cause.label);
    json.field("excess_ns", cause.change_ns()).field("actual_ns", cause.after_ns);
    json.field("typical_ns", cause.before_ns);
  });
  json.objects("factors", found.explanation.factors,
               [&](const analysis::Factor* factor) { write_factor(json, found.survey, *factor); });
  return json.warnings(warnings).end_object().take();
}

std::string why_text(const Findings& found, std::size_t width) {
  const TransactionExplanation& explanation = found.explanation;
  const Nanos excess_ns = found.delay_ns() - explanation.typical_ns;
  const std::string trace = trace_id_text(found.transaction.trace);
  const auto count = std::ssize(found.group.measured());
  std::string text =
      fmt::format("{} at {} took {}", terminal_text(name_text(found.label)),
                  format_duration(found.transaction.start_ns), format_duration(found.delay_ns()));
  if (excess_ns != 0) {
    text += fmt::format(", {} {} than the typical {}. It is slower than {} of {}.\n",
                        format_duration(std::abs(excess_ns)), excess_ns < 0 ? "less" : "more",
                        format_duration(explanation.typical_ns),
                        format_count(std::llround(explanation.rank * static_cast<double>(count))),
                        format_count(count));
  } else {
    text += count == 1 ? ". There is no other to compare it with.\n" : ", which is the median.\n";
  }
  text += fmt::format("Its delay: {}.\n",
                      breakdown_text(analysis::breakdown_of(found.transaction.segments)));
  if (found.transaction.outcome != analysis::Outcome::kCompleted) {
    text += fmt::format("Its outcome: {}.\n", outcome_text(found.transaction.outcome));
  }

  std::vector<PartChange> causes = explanation.causes;
  std::ranges::stable_sort(causes, std::greater(),
                           [](const PartChange& cause) { return std::abs(cause.change_ns()); });
  std::erase_if(causes, [&](const PartChange& cause) {
    return std::abs(cause.change_ns()) <= found.delay_ns() / kShownFromOneIn;
  });
  const Table::Align left = Table::Align::kLeft;
  Table table(
      {{"excess"}, {"step", left}, {"service", left}, {"category", left}, {"took"}, {"typical"}});
  for (const PartChange& cause : at_most(kCausesInText, causes)) {
    table.add_row({signed_duration(cause.change_ns()), name_text(cause.label), cause.label.service,
                   category_name(cause.category),
                   cause.after_ns == 0 ? "off the path" : format_duration(cause.after_ns),
                   cause.before_ns == 0 ? "off the path" : format_duration(cause.before_ns)});
  }
  if (!causes.empty()) text += "\n" + table.render(width);
  text += "\n";
  for (const analysis::Factor* factor : at_most(kCausesInText, explanation.factors)) {
    text +=
        fmt::format("It has {}, which explains {} of the variance in its group.\n",
                    terminal_text(factor_text(*factor)), percent_text(factor->variance_explained));
  }
  return text + fmt::format("For its steps: tickline transactions FILE --trace {}\n", trace);
}

}  // namespace

Answer transaction_why_answer(store::Reader& reader, const SurveyRequest& request,
                              const std::optional<analysis::TransactionName>& name,
                              const Style& style) {
  std::shared_ptr<const Survey> survey = name ? nullptr : request.survey(reader);
  const analysis::TransactionName chosen = name ? *name : slowest_of(*survey, request);
  Label label;
  analysis::visit_transaction(reader, chosen, [&](const Transaction& transaction) {
    label = analysis::label_of(reader.catalog(), transaction.root());
    if (transaction.delay_ns) return;
    throw RequestError(fmt::format("transaction {} has no delay to explain (outcome: {})",
                                   trace_id_text(chosen.trace), outcome_text(transaction.outcome)));
  });
  if (!survey || group_named(*survey, label) == nullptr)
    survey = request.with_name(name_text(label)).survey(reader);
  const TransactionGroup* group = group_named(*survey, label);
  if (group == nullptr) {
    throw RequestError(
        fmt::format("there is no completed '{}' to compare it with", name_text(label)));
  }

  Answer answer;
  analysis::visit_transaction(reader, chosen, [&](const Transaction& transaction) {
    const Findings found{
        transaction, label, *survey, *group,
        analysis::explain_transaction(reader.catalog(), transaction, *survey, *group)};
    answer.warnings = transaction_warnings(reader, transaction);
    answer.body = style.json ? why_json(found, answer.warnings) : why_text(found, style.width);
  });
  return answer;
}

}  // namespace tickline::reports

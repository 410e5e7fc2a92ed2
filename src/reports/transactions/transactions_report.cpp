#include <fmt/format.h>

#include <algorithm>

#include "reports/common_options.hpp"
#include "reports/text/units.hpp"
#include "reports/transactions/groups_output.hpp"
#include "reports/transactions/transaction_reports.hpp"
#include "reports/transactions/words.hpp"
#include "store/read/traces.hpp"

namespace tickline::reports {
namespace {

using analysis::TransactionRow;

constexpr double kDefaultThreshold = 0.1;
constexpr std::int64_t kMostBuckets = 10'000;
constexpr std::size_t kRowsInText = 20;
constexpr std::size_t kRowsOverHttp = 100;

enum class Order { kSlowest, kFastest, kNewest, kOldest };

std::optional<std::size_t> limit_of(const Arguments& arguments) {
  const std::optional<std::int64_t> limit = arguments.count("limit");
  if (!limit) return std::nullopt;
  return *limit == 0 ? SIZE_MAX : static_cast<std::size_t>(*limit);
}

void refuse_beside(const Arguments& arguments, std::string_view chosen,
                   std::initializer_list<std::string_view> others) {
  for (const std::string_view other : others) {
    if (arguments.has(other))
      throw UsageError(fmt::format("--{} does not go with --{}", other, chosen));
  }
}

std::string nothing_text(store::Reader& reader) {
  return store::Traces(reader).step_count() == 0 ? "The capture has no transactions.\n"
                                                 : "No transactions match.\n";
}

Query prepare_groups(const Arguments& arguments, const Style& style) {
  const SurveyRequest request(arguments);
  const std::optional<std::int64_t> buckets = arguments.count("buckets");
  if (buckets && (*buckets < 1 || *buckets > kMostBuckets))
    arguments.reject("buckets", "from 1 to 10000");
  return [=, limit = limit_of(arguments),
          is_brief = arguments.has("brief")](store::Reader& reader) -> Answer {
    const auto survey = request.survey(reader);
    GroupsOutput output{
        *survey, {},       limit,
        buckets, is_brief, survey_warnings(reader, request.choice().range, survey->warnings)};
    for (const analysis::TransactionGroup& group : survey->groups) {
      if (request.wants(survey->labels[group.label])) output.groups.push_back(&group);
    }
    if (style.json) return {groups_json(output), output.warnings};
    return {output.groups.empty() ? nothing_text(reader) : groups_text(output, style.width),
            output.warnings};
  };
}

void put_first(std::vector<ListedRow>& rows, std::size_t count, Order order) {
  const auto rank = [order](const ListedRow& listed) {
    const TransactionRow& row = *listed.row;
    const Nanos fast_ns = row.delay_ns < 0 ? INT64_MAX : row.delay_ns;
    const std::array keys{-row.delay_ns, fast_ns, ~row.start_ns, row.start_ns};
    return std::tuple(keys[raw(order)], row.start_ns, row.trace, row.root);
  };
  std::ranges::partial_sort(rows, rows.begin() + static_cast<std::ptrdiff_t>(count), {}, rank);
}

Query prepare_list(const Arguments& arguments, const Style& style) {
  const SurveyRequest request(arguments);
  const auto outcome = arguments.has("outcome") ? request.choice().measured : std::nullopt;
  const auto order = arguments.choice<Order>("sort", {{"slowest", Order::kSlowest},
                                                      {"fastest", Order::kFastest},
                                                      {"newest", Order::kNewest},
                                                      {"oldest", Order::kOldest}});
  const std::size_t usual_limit = style.json ? SIZE_MAX : kRowsInText;
  const std::size_t limit =
      limit_of(arguments).value_or(style.over_http ? kRowsOverHttp : usual_limit);
  return [=](store::Reader& reader) -> Answer {
    const auto survey = request.for_rows().survey(reader);
    std::vector<ListedRow> rows;
    for (const analysis::TransactionGroup& group : survey->groups) {
      const analysis::Label& label = survey->labels[group.label];
      if (!request.wants(label)) continue;
      for (const TransactionRow& row : group.rows) {
        if (outcome.value_or(row.outcome) == row.outcome &&
            request.choice().filter.holds_for(row)) {
          rows.push_back({&label, &row});
        }
      }
    }
    put_first(rows, std::min(limit, rows.size()), order);
    const auto warnings = survey_warnings(reader, request.choice().range, survey->warnings);
    if (style.json) {
      JsonWriter json;
      json.begin_object().field("total", rows.size());
      json.objects("transactions", at_most(limit, rows),
                   [&](const ListedRow& one) { write_row(json, *survey, *one.label, *one.row); });
      return {json.warnings(warnings).end_object().take(), warnings};
    }
    if (rows.empty()) return {nothing_text(reader), warnings};
    std::string text = rows_text(*survey, at_most(limit, rows), style.width);
    if (rows.size() > limit) {
      text += fmt::format("... and {} more; --limit 0 shows all\n",
                          format_count(static_cast<std::int64_t>(rows.size() - limit)));
    }
    return {text, warnings};
  };
}

Query prepare_comparison(const Arguments& arguments, const Style& style) {
  if (!arguments.has("before") || !arguments.has("after")) {
    throw UsageError("--before and --after go together");
  }
  const SurveyRequest request(arguments);
  const std::array sides{request.with_conditions(arguments, "before"),
                         request.with_conditions(arguments, "after")};
  const double threshold = arguments.share("threshold").value_or(kDefaultThreshold);
  const std::size_t limit = limit_of(arguments).value_or(style.json ? SIZE_MAX : kRowsInText);
  return [=](store::Reader& reader) -> Answer {
    const std::array surveys{sides[0].survey(reader), sides[1].survey(reader)};
    std::vector<Warning> warnings = survey_warnings(reader, request.choice().range, {});
    for (const std::size_t side : {0, 1}) {
      const std::string title = side == 0 ? "Before: " : "After: ";
      if (surveys[side]->groups.empty())
        warnings.push_back({"no_match", title + "No transactions match", 1});
      for (const Warning& warning : surveys[side]->warnings) {
        warnings.push_back({warning.code, title + warning.message, warning.count});
      }
    }
    auto changes = analysis::compare_surveys(*surveys[0], *surveys[1], threshold);
    std::erase_if(changes,
                  [&](const analysis::GroupChange& row) { return !request.wants(*row.label); });
    if (!style.json) {
      return {changes.empty() ? nothing_text(reader)
                              : transaction_changes_text(changes, limit, style.width),
              warnings};
    }
    JsonWriter json;
    write_transaction_changes(json.begin_object().field("threshold", threshold), changes, limit);
    return {json.warnings(warnings).end_object().take(), warnings};
  };
}

Query prepare(const Arguments& arguments, const Style& style) {
  if (const std::optional<analysis::TransactionName> name = named_transaction(arguments)) {
    refuse_beside(arguments, "trace",
                  {"list", "before", "after", "name", "where", "shape", "common-path", "outcome",
                   "min-duration", "max-duration"});
    return [=](store::Reader& reader) { return waterfall_answer(reader, *name, style); };
  }
  if (arguments.has("list")) {
    refuse_beside(arguments, "list", {"before", "after"});
    return prepare_list(arguments, style);
  }
  if (arguments.has("sort")) throw UsageError("--sort needs --list");
  if (arguments.has("before") || arguments.has("after"))
    return prepare_comparison(arguments, style);
  return prepare_groups(arguments, style);
}

}  // namespace

Report transactions_report() {
  using Kind = Option::Kind;
  return {
      "transactions",
      "Where the delay from a user's action to the screen goes, and why it varies",
      "  tickline transactions app.tickline\n"
      "  tickline transactions client.tickline server.jsonl --name checkout --where device=pixel\n"
      "  tickline transactions app.tickline --list --outcome failed\n"
      "  tickline transactions app.tickline --trace 4bf92f3577b34da6a3ce929d0e0e4736\n"
      "  tickline transactions app.tickline --before release=4.1 --after release=4.2",
      {{Kind::kValue, "name", "NAME", "Only transactions whose root has this name"},
       kWhereOption,
       {Kind::kValue, "shape", "ID", "Only those of this shape"},
       {Kind::kValue, "common-path", "ID", "Only those with this critical path"},
       {Kind::kValue, "outcome", "WHICH",
        "Measure or list these: completed, failed, abandoned, no_update, incomplete or any"},
       {Kind::kValue, "min-duration", "TIME", "Only those with at least this delay"},
       {Kind::kValue, "max-duration", "TIME", "Only those with at most this delay"},
       kFromOption,
       kToOption,
       {Kind::kFlag, "brief", "", "Only the counts, percentiles and breakdown of each group"},
       {Kind::kValue, "buckets", "N", "Show the delays over time in at most N stretches"},
       {Kind::kFlag, "list", "", "List single transactions"},
       {Kind::kValue, "sort", "ORDER",
        "With --list: slowest (default), fastest, newest or oldest first"},
       kTraceOption,
       kRootOption,
       {Kind::kValues, "before", "KEY=VALUE", "Compare the transactions that have this attribute"},
       {Kind::kValues, "after", "KEY=VALUE", "... with those that have this one"},
       {Kind::kValue, "threshold", "SHARE", "The least change in p50 that counts (default: 10%)"},
       {Kind::kValue, "limit", "N", "At most N rows in each list; 0 is all"}},
      prepare};
}

}  // namespace tickline::reports

#include "analysis/stats/name_filter.hpp"
#include "analysis/table/groups.hpp"
#include "reports/common_options.hpp"
#include "reports/gates/diff_output.hpp"
#include "reports/gates/gate_reports.hpp"
#include "reports/table/top_report.hpp"
#include "reports/transactions/survey_request.hpp"

namespace tickline::reports {
namespace {

constexpr double kDefaultThreshold = 0.1;
constexpr std::int64_t kRowsOnATerminal = 30;

// A group may be in only one of the runs.
std::set<std::string> groups_of_either(const store::Catalog& one, const store::Catalog& other,
                                       const std::vector<std::string>& words) {
  std::set<std::string> names;
  for (const std::string& word : words) {
    int misses = 0;
    for (const store::Catalog* catalog : {&one, &other}) {
      try {
        const analysis::GroupFilter chosen(*catalog, {word});
        names.insert(chosen.names().begin(), chosen.names().end());
      } catch (const RequestError&) {
        if (++misses == 2) throw;
      }
    }
  }
  return names;
}

std::vector<Warning> warnings_of_both(const analysis::Diff& diff) {
  std::vector<Warning> warnings;
  for (const auto& [side, found] :
       {std::pair("Baseline: ", &diff.before_warnings), {"Current: ", &diff.after_warnings}}) {
    for (const Warning& warning : *found) {
      warnings.push_back({warning.code, side + warning.message, warning.count});
    }
  }
  return warnings;
}

Query prepare(const Arguments& arguments, const Style& style) {
  const SelectionRequest request(arguments);
  const analysis::NameFilter names(arguments.text("filter").value_or(""),
                                   arguments.text("path").value_or(""));
  const double threshold = arguments.share("threshold").value_or(kDefaultThreshold);
  const std::int64_t limit =
      arguments.count("limit").value_or(style.json || style.width == 0 ? 0 : kRowsOnATerminal);
  const SurveyRequest transactions(arguments);
  const bool is_of_transactions = arguments.has("transactions") || arguments.has("where");
  // A transaction belongs to no one thread.
  const bool is_of_threads = arguments.has("thread");
  if (is_of_transactions && is_of_threads) throw UsageError("--thread is not for transactions");

  return [=](store::Reader& reader) -> Answer {
    std::set<std::string> groups;
    const auto is_wanted = [&](const analysis::SeriesName& name) {
      return (groups.empty() || groups.contains(name.group)) && names.has(name.path, name.name);
    };
    const auto survey_of = [&](const SurveyRequest& asked, store::Reader& run) {
      return is_of_threads ? std::make_shared<const analysis::Survey>() : asked.survey(run);
    };
    const auto profile_of = [&](store::Reader& run) {
      if (is_of_transactions) {
        return analysis::Profile{.duration_ns = run.info().duration_ns,
                                 .warnings = survey_warnings(run, request.range(), {})};
      }
      return analysis::profile_of(run, {request.resolve(run.catalog()), is_wanted});
    };
    ComparedRun baseline{arguments.text("baseline").value_or("")};
    std::shared_ptr<const analysis::Survey> before;
    style.read_baseline(baseline.name, [&](store::Reader& earlier) {
      groups = groups_of_either(earlier.catalog(), reader.catalog(), arguments.texts("group"));
      try {
        baseline.profile = profile_of(earlier);
        before = survey_of(transactions.for_baseline(arguments), earlier);
      } catch (const RequestError& error) {
        throw RequestError(baseline.name + ": " + error.what());
      }
    });
    const ComparedRun current{arguments.text("file").value_or(""), profile_of(reader)};
    const std::shared_ptr<const analysis::Survey> after = survey_of(transactions, reader);
    analysis::Diff diff = analysis::diff_of(baseline.profile, current.profile, threshold);
    std::ranges::copy(before->warnings, std::back_inserter(diff.before_warnings));
    std::ranges::copy(after->warnings, std::back_inserter(diff.after_warnings));
    std::vector<analysis::GroupChange> changes =
        analysis::compare_surveys(*before, *after, threshold);
    std::erase_if(changes, [&](const analysis::GroupChange& row) {
      return !is_wanted({.name = row.label->name, .path = row.label->path});
    });
    const DiffOutput output{baseline,
                            current,
                            diff,
                            threshold,
                            limit == 0 ? SIZE_MAX : static_cast<std::size_t>(limit),
                            warnings_of_both(diff),
                            std::move(changes)};
    return {style.json ? diff_json(output) : diff_text(output, arguments.has("all"), style.width),
            output.warnings};
  };
}

}  // namespace

Report diff_report() {
  using Kind = Option::Kind;
  return {
      .name = "diff",
      .summary = "What changed between two runs, and what is only noise",
      .examples =
          "  tickline diff before.tickline after.tickline\n"
          "  tickline diff before.tickline after.tickline --from 2s --path game/ai --all\n"
          "  tickline diff old.json.gz new.json.gz --threshold 5% --json\n"
          "  tickline transactions app.tickline --before release=4.1 --after release=4.2",
      .options = {{Kind::kValue, "threshold", "SHARE",
                   "The least change in p50 (default: 10%); p90 and the mean need 2x, p99 4x that"},
                  {Kind::kFlag, "all", "", "Also list what is the same, as JSON always does"},
                  kFilterOption,
                  kPathOption,
                  kGroupOption,
                  {Kind::kFlag, "transactions", "", "Compare only the transactions"},
                  kWhereOption,
                  kThreadOption,
                  kFromOption,
                  kToOption,
                  {Kind::kValue, "limit", "N",
                   "At most N rows in each list; 0 is all (default: 30 on a terminal)"}},
      .prepare = prepare,
      .compares = true};
}

}  // namespace tickline::reports

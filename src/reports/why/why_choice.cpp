#include "reports/why/why_choice.hpp"

#include "reports/common_options.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

constexpr std::size_t kExaminedOverHttp = 10'000;

}  // namespace

WhyChoice::WhyChoice(const Arguments& arguments, const Style& style)
    : index(arguments.count("index")),
      at_ns(arguments.duration("at")),
      range(SelectionRequest(arguments).range()) {
  if (index && at_ns) throw UsageError("give only one of --index and --at");
  if (const std::optional<std::int64_t> limit = arguments.count("limit")) {
    const std::size_t most = style.over_http ? kExaminedOverHttp : SIZE_MAX;
    examine = *limit == 0 ? most : std::min<std::size_t>(*limit, most);
  }
}

bool WhyChoice::fits(const analysis::SeriesFrame& frame) const {
  return index ? frame.index == *index : TimeRange{frame.start_ns, frame.end_ns()}.contains(*at_ns);
}

std::string WhyChoice::text() const {
  return index ? std::to_string(*index) : "at " + format_duration(*at_ns);
}

}  // namespace tickline::reports

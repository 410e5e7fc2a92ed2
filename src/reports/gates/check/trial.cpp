#include "reports/gates/check/trial.hpp"

namespace tickline::reports {

Finding& Trial::hold(const Subject& subject, const Limit& limit, double value) {
  const Outcome measured = limit.allows(value) ? Outcome::kPass : Outcome::kBreach;
  return findings.emplace_back(
      Finding{.line = limit.line,
              .subject = subject.title,
              .limit = limit,
              .value = value,
              .outcome = subject.doubt.empty() ? measured : Outcome::kError,
              .message = subject.doubt});
}

void Trial::hold_if_set(const Subject& subject, const std::optional<Limit>& limit,
                        std::int64_t value) {
  if (limit) hold(subject, *limit, static_cast<double>(value));
}

void Trial::add_error(const std::string& title, const std::string& cause) {
  findings.push_back({.subject = title, .message = cause});
}

void Trial::add_skipped(const std::string& title, const std::string& cause) {
  findings.push_back({.subject = title, .outcome = Outcome::kSkipped, .message = cause});
}

}  // namespace tickline::reports

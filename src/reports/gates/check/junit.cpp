#include <fmt/core.h>

#include <map>

#include "reports/gates/check/check_output.hpp"
#include "reports/text/terminal_text.hpp"

namespace tickline::reports {
namespace {

// XML cannot hold most control characters, broken UTF-8, U+FFFE or U+FFFF in any form, so they are
// spelled out.
std::string xml_text(std::string_view raw_text) {
  const std::string text = terminal_text(raw_text);
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view three = std::string_view(text).substr(at, 3);
    if (three == "\xef\xbf\xbe" || three == "\xef\xbf\xbf") {
      escaped += three[2] == '\xbe' ? "\\ufffe" : "\\uffff";
      at += 2;
    } else if (text[at] == '&') {
      escaped += "&amp;";
    } else if (text[at] == '<') {
      escaped += "&lt;";
    } else if (text[at] == '>') {
      escaped += "&gt;";
    } else if (text[at] == '"') {
      escaped += "&quot;";
    } else {
      escaped += text[at];
    }
  }
  return escaped;
}

std::string detail_of(const Finding& finding) {
  if (!finding.limit) return finding.message;
  return fmt::format("{} of {} is {}; the limit is {}{}", finding.limit->key, finding.subject,
                     value_text(finding), limit_text(*finding.limit),
                     finding.message.empty() ? "" : "; " + finding.message);
}

// A CI server follows a case by its name, so that holds no value and, if it can, no line.
std::string case_name(const Finding& finding, std::map<std::string, int>& uses) {
  std::string name = finding.subject;
  if (finding.limit) {
    name += " " + finding.limit->key;
  } else if (finding.outcome == Outcome::kError && finding.line != 0) {
    name = fmt::format("line {}", finding.line);
  }
  const int use = ++uses[finding.kind + " " + name];
  return use == 1 ? name : fmt::format("{} #{}", name, use);
}

std::string case_body(const Finding& finding) {
  const std::string detail = xml_text(detail_of(finding));
  if (finding.outcome == Outcome::kPass) return fmt::format("<system-out>{}</system-out>", detail);
  if (finding.outcome == Outcome::kSkipped)
    return fmt::format(R"(<skipped message="{}"/>)", detail);
  const bool is_breach = finding.outcome == Outcome::kBreach;
  return fmt::format(R"(<{0} type="{1}" message="{2}">{2}</{0}>)", is_breach ? "failure" : "error",
                     is_breach ? "breach" : "unchecked", detail);
}

}  // namespace

std::string check_junit(const CheckOutput& output) {
  const std::string counts =
      fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="0")",
                  output.findings.size(), output.count(Outcome::kBreach),
                  output.count(Outcome::kError), output.count(Outcome::kSkipped));
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites name=\"tickline\" {0}>\n"
      "  <testsuite name=\"{1}\" {0}>\n",
      counts, xml_text(output.capture_name));
  std::map<std::string, int> uses;
  for (const Finding& finding : output.findings) {
    xml += fmt::format(
        "    <testcase classname=\"tickline.{}\" name=\"{}\" file=\"{}\" line=\"{}\" time=\"0\">\n"
        "      {}\n"
        "    </testcase>\n",
        finding.kind, xml_text(case_name(finding, uses)), xml_text(output.budgets_path),
        finding.line, case_body(finding));
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

std::string failed_check_junit(const std::string& cause) {
  return check_junit({.capture_name = "tickline check",
                      .findings = {{.kind = "check", .subject = "run", .message = cause}}});
}

}  // namespace tickline::reports

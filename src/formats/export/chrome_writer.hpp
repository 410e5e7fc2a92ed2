#pragma once

// The syntax of a Chrome trace. It is all inline, since it runs for each zone.

#include <fmt/format.h>

#include <cstdlib>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "formats/export/chrome_layout.hpp"
#include "formats/export/chrome_ties.hpp"
#include "formats/export/json_text.hpp"

namespace tickline::formats {

class ChromeWriter {
 public:
  ChromeWriter(std::string& out, const store::Catalog& catalog, const ChromeLayout& layout)
      : out_(out), catalog_(catalog), layout_(layout) {}

  void begin_trace() { out_ += R"({"displayTimeUnit":"ns","traceEvents":[)"; }
  void end_trace() { out_ += "\n]}\n"; }

  // An event is begin(), its own fields, then perhaps begin_args() and attributes, and end().
  void begin(char phase, std::string_view name, ProcessId process, std::optional<TrackId> track) {
    out_.append(std::exchange(separator_, ",\n")).append(R"({"ph":")") += phase;
    out_ += R"(","name":)";
    append_quoted(out_, name);
    integer(R"(,"pid":)", layout_.pid(process));
    integer(R"(,"tid":)", track ? layout_.tid(*track) : 0);
  }
  void begin(char phase, std::string_view name, TrackId track, Nanos time_ns) {
    begin(phase, name, catalog_[track].process, track);
    microseconds(R"(,"ts":)", time_ns);
  }
  void begin_args() {
    out_ += kArgs;
    args_at_ = out_.size();
  }
  AttributeText& args() { return args_; }
  void end() {
    const std::size_t args_at = std::exchange(args_at_, 0);
    if (args_at == out_.size()) {
      out_.resize(args_at - kArgs.size());
    } else if (args_at != 0) {
      out_ += '}';
    }
    out_ += '}';
  }

  // Each key, and each whole field, comes with the comma before it.
  void field(std::string_view text) { out_ += text; }
  void id(std::uint64_t number) {
    fmt::format_to(std::back_inserter(out_), R"(,"id":"0x{:x}")", number);
  }
  void category(std::string_view text) {
    if (!text.empty()) append_quoted(out_ += R"(,"cat":)", text);
  }
  // In decimal, since a double would lose nanoseconds. See chrome_ties.hpp for the steps.
  void microseconds(std::string_view key, Nanos time_ns, int steps = 0) {
    static_assert(ChromeTies::kStepsPerNs == 100);
    if (steps < 0) {
      --time_ns;
      steps += ChromeTies::kStepsPerNs;
    }
    out_ += key;
    if (time_ns < 0) out_ += '-';
    append_integer(out_, std::abs(time_ns / 1000));
    const auto rest_ns = static_cast<int>(std::abs(time_ns % 1000));
    if (rest_ns == 0 && steps == 0) return;
    out_ += '.';
    for (const int digit : {rest_ns / 100, rest_ns / 10 % 10, rest_ns % 10}) {
      out_ += static_cast<char>('0' + digit);
    }
    if (steps != 0) fmt::format_to(std::back_inserter(out_), "{:02}", steps);
  }

 private:
  static constexpr std::string_view kArgs = R"(,"args":{)";

  void integer(std::string_view key, std::int64_t number) { append_integer(out_ += key, number); }

  std::string& out_;
  const store::Catalog& catalog_;
  const ChromeLayout& layout_;
  AttributeText args_{out_, AttributeText::Style::kPlain};
  std::string_view separator_ = "\n";
  std::size_t args_at_ = 0;
};

}  // namespace tickline::formats

#include "server/api.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "reports/json_writer.hpp"
#include "reports/snapshot.hpp"
#include "server/group_route.hpp"

namespace tickline::server {
namespace {

using reports::Option;
using reports::UsageError;
using Kind = Option::Kind;

// Their cost follows the pixels on the screen.
constexpr std::array<std::string_view, 5> kDrawingReports{"layout", "timeline", "item", "links",
                                                          "frame"};

const Option& option_named(const std::vector<Option>& options, std::string_view name) {
  std::vector<std::string_view> known;
  for (const Option& option : options) {
    if (option.name == name) return option;
    known.push_back(option.name);
  }
  if (known.empty()) known.emplace_back("none");
  throw UsageError(
      fmt::format("unknown parameter '{}'; this route takes {}", name, fmt::join(known, ", ")));
}

bool is_flag_set(std::string_view name, std::string_view value) {
  if (value.empty() || value == "1" || value == "true") return true;
  if (value == "0" || value == "false") return false;
  throw UsageError(fmt::format("{}: '{}' is not 1 or 0", name, value));
}

reports::Arguments to_arguments(const Fields& parameters, const std::vector<Option>& options) {
  reports::Arguments arguments;
  for (const auto& [name, value] : parameters) {
    const Kind kind = option_named(options, name).kind;
    if (kind != Kind::kFlag || is_flag_set(name, value)) arguments.add(name, value);
  }
  for (const Option& option : options) {
    const bool is_required = option.kind == Kind::kPositional || option.kind == Kind::kPositionals;
    if (is_required && !arguments.has(option.name)) {
      throw UsageError(fmt::format("the parameter '{}' is missing", option.name));
    }
  }
  return arguments;
}

Reply status_reply(const Request& request, const ServedCaptures& captures) {
  to_arguments(request.parameters, {});
  const CaptureState state = captures.current.state();
  reports::JsonWriter json;
  json.begin_object()
      .field("name", captures.current.short_name())
      .field("live", state.is_live)
      .field("generation", state.generation)
      .field("baseline", captures.baseline == nullptr
                             ? std::nullopt
                             : std::optional(captures.baseline->short_name()))
      .end_object();
  return {200, kJsonType, json.take()};
}

// The baseline is the one that the server was started with: a request never names a file.
void offer_baseline(const Request& request, const ServedCaptures& captures,
                    reports::Arguments& arguments, reports::Style& style) {
  if (captures.baseline == nullptr) {
    throw RequestError("there is no baseline; start the viewer with --baseline FILE");
  }
  arguments.add("baseline", captures.baseline->short_name());
  arguments.add("file", captures.current.short_name());
  arguments.add(reports::kBaselineSnapshotArgument,
                std::to_string(captures.baseline->state().generation));
  style.read_baseline = [&](const std::string&, const std::function<void(store::Reader&)>& read) {
    const auto query = [&](store::Reader& reader) {
      read(reader);
      return reports::Answer();
    };
    captures.baseline->run(ReaderPool::Work::kAnalysis, query, request.is_abandoned);
  };
}

Reply report_reply(const reports::Report& report, const Request& request,
                   const ServedCaptures& captures) {
  reports::Arguments arguments = to_arguments(request.parameters, report.options);
  reports::Style style{.json = true, .over_http = true};
  arguments.add(reports::kSnapshotArgument, std::to_string(captures.current.state().generation));
  if (report.compares) offer_baseline(request, captures, arguments, style);
  const reports::Query query = report.prepare(arguments, style);
  const bool is_drawing =
      std::count(kDrawingReports.begin(), kDrawingReports.end(), report.name) != 0;
  reports::Answer answer =
      captures.current.run(is_drawing ? ReaderPool::Work::kDrawing : ReaderPool::Work::kAnalysis,
                           query, request.is_abandoned);
  return {200, answer.is_binary ? "application/octet-stream" : kJsonType, std::move(answer.body)};
}

}  // namespace

Reply api_reply(const Request& request, const ServedCaptures& captures) {
  const std::string_view name = std::string_view(request.path).substr(kApiPrefix.size());
  if (name == "status") return status_reply(request, captures);
  std::vector<std::string_view> known{"status"};
  for (const reports::Report& report : reports::all_reports()) {
    if (!report.has_route) continue;
    if (report.name == name) return report_reply(report, request, captures);
    known.push_back(report.name);
  }
  throw HttpError(404,
                  fmt::format("unknown route '{}'; there are {}", name, fmt::join(known, ", ")));
}

Reply post_reply(const Request& request, const ServedCaptures& captures) {
  if (request.path == fmt::format("{}groups", kApiPrefix)) {
    return switch_groups_reply(request, captures.current);
  }
  Reply refusal = error_reply(405, "only groups takes a POST");
  refusal.headers.emplace_back("Allow", "GET, HEAD");
  return refusal;
}

}  // namespace tickline::server

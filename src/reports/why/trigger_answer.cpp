#include "reports/why/trigger_answer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/common/caveats.hpp"
#include "analysis/common/names.hpp"
#include "analysis/flight/moment.hpp"
#include "reports/flight/trigger_output.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"
#include "reports/why/why_json.hpp"

namespace tickline::reports {
namespace {

using analysis::ThreadMoment;
using store::Catalog;

constexpr std::size_t kThreadsInText = 12;
constexpr std::size_t kZonesInText = 6;

std::string lock_name(const Catalog& catalog, LockId lock) {
  return analysis::full_name(catalog[lock].path, catalog[lock].name);
}

std::string thread_line(const Catalog& catalog, const ThreadMoment& thread) {
  std::vector<std::string> zones;
  if (thread.zones.size() > kZonesInText) zones.emplace_back("...");
  for (const analysis::PathStep& zone :
       std::span(thread.zones).last(std::min(thread.zones.size(), kZonesInText)))
    zones.push_back(zone.label.empty() ? catalog[zone.site].name : zone.label);
  std::vector<std::string> facts;
  if (!zones.empty()) facts.push_back(fmt::format("was in {}", fmt::join(zones, " > ")));
  for (const LockId lock : thread.holds)
    facts.push_back(fmt::format("held '{}'", lock_name(catalog, lock)));
  if (thread.waits_for)
    facts.push_back(fmt::format("waited for '{}'", lock_name(catalog, *thread.waits_for)));
  return fmt::format("'{}' {}", catalog.display_name(thread.track), fmt::join(facts, ", "));
}

std::string heading(const Catalog& catalog, const Trigger& trigger,
                    const std::vector<ThreadMoment>& threads) {
  std::string text = fmt::format("Trigger at {}: {}.\n", format_duration(trigger.time_ns),
                                 terminal_text(reason_of(trigger)));
  for (std::size_t at = 0; at < std::min(threads.size(), kThreadsInText); ++at)
    text += "  " + terminal_text(thread_line(catalog, threads[at])) + "\n";
  if (threads.size() > kThreadsInText)
    text += fmt::format("  ... and {} more; --json lists all\n", threads.size() - kThreadsInText);
  return text + "\n";
}

std::string trigger_json(const Catalog& catalog, const Trigger& trigger,
                         const std::vector<ThreadMoment>& threads) {
  JsonWriter json;
  write_trigger(json.begin_object().key("trigger").begin_object(), catalog, trigger);
  json.objects("threads", threads, [&](const ThreadMoment& thread) {
    json.field("track_id", thread.track).field("thread", catalog.display_name(thread.track));
    write_path(json, catalog, "zones", thread.zones);
    json.key("waits_for");
    thread.waits_for ? json.value(lock_name(catalog, *thread.waits_for)) : json.value(nullptr);
    json.key("holds").begin_array();
    for (const LockId lock : thread.holds) json.value(lock_name(catalog, lock));
    json.end_array();
  });
  return json.end_object().end_object().take();
}

Answer nothing_to_explain(store::Reader& reader, const std::string& cause, const Style& style) {
  const std::string summary = "Nothing more can be explained: " + cause + ".";
  const std::vector<Warning> warnings = analysis::caveats(reader, {});
  if (!style.json) return {terminal_text(summary) + "\n", warnings};
  JsonWriter json;
  write_no_explanation(json.begin_object());
  write_narration(json, reader.catalog(), {}, {summary});
  return {json.warnings(warnings).end_object().take(), warnings};
}

}  // namespace

Answer trigger_answer(store::Reader& reader, const Trigger& trigger,
                      const std::function<Answer()>& explain, const Style& style) {
  Answer answer;
  try {
    answer = explain();
  } catch (const UsageError&) {
    throw;
  } catch (const RequestError& error) {
    answer = nothing_to_explain(reader, error.what(), style);
  }
  const std::vector<ThreadMoment> threads =
      trigger.is_lateness() ? std::vector<ThreadMoment>() : analysis::threads_at(reader, trigger);
  answer.body = style.json
                    ? joined_objects(trigger_json(reader.catalog(), trigger, threads), answer.body)
                    : heading(reader.catalog(), trigger, threads) + answer.body;
  return answer;
}

std::string joined_objects(std::string first, std::string_view second) {
  first.resize(first.rfind('}'));
  return first.append(",").append(second.substr(1));
}

}  // namespace tickline::reports

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/common/names.hpp"
#include "model/step_words.hpp"
#include "reports/text/table.hpp"
#include "reports/text/terminal_text.hpp"
#include "reports/text/units.hpp"
#include "reports/transactions/transaction_reports.hpp"
#include "reports/transactions/words.hpp"
#include "store/reader.hpp"

namespace tickline::reports {
namespace {

using analysis::PlacedStep;
using analysis::Segment;
using analysis::ZoneDuringStep;

constexpr Table::Align kLeft = Table::Align::kLeft;
constexpr std::size_t kBarWidth = 32;
// A terminal with fewer columns gets short bars, and categories without their times.
constexpr std::size_t kWideTerminal = 120;
constexpr std::size_t kNarrowBarWidth = 12;
constexpr std::uint32_t kDeepestIndent = 16;
constexpr std::size_t kZonesInText = 20;

class Waterfall {
 public:
  Waterfall(store::Reader& reader, const analysis::Transaction& transaction)
      : reader_(reader),
        catalog_(reader.catalog()),
        transaction_(transaction),
        extent_(transaction.extent()),
        zones_(analysis::zones_during(reader, transaction.steps)),
        segments_(transaction.steps.size()) {
    for (const Segment& segment : transaction.segments) {
      segments_[segment.step].push_back(segment);
      if (segment.is_unexplained) unexplained_ns_ += segment.duration_ns;
    }
  }

  void write(JsonWriter& json) const {
    write_identity(json, transaction_.trace, transaction_.root().id, label(0), transaction_.outcome,
                   transaction_.start_ns);
    json.field("delay_ns", transaction_.delay_ns).field("end_ns", in_capture(extent_.to_ns));
    write_missing(json, transaction_.missing);
    write_breakdown(json, analysis::breakdown_of(transaction_.segments));
    json.field("unexplained_ns", unexplained_ns_);
    json.objects("steps", transaction_.steps, [&](const PlacedStep& step) {
      write_step(json, &step - transaction_.steps.data());
    });
    json.objects("segments", transaction_.segments, [&](const Segment& segment) {
      json.field("step", segment.step).field("category", category_name(segment.category));
      json.field("start_ns", in_capture(segment.start_ns))
          .field("duration_ns", segment.duration_ns);
      json.field("is_unexplained", segment.is_unexplained);
    });
  }

  std::string text(std::size_t width) const {
    std::string text =
        fmt::format("{} at {}, {}, trace {}\n", terminal_text(name_text(label(0))),
                    format_duration(transaction_.start_ns), outcome_text(transaction_.outcome),
                    trace_id_text(transaction_.trace));
    text += transaction_.delay_ns
                ? fmt::format("Delay {} = {}\n", format_duration(*transaction_.delay_ns),
                              breakdown_text(analysis::breakdown_of(transaction_.segments)))
                : "It has no delay, and so no critical path.\n";
    if (unexplained_ns_ > 0) {
      text += fmt::format("For {} of that (?), the steps that would explain it are missing.\n",
                          format_duration(unexplained_ns_));
    }
    const bool is_narrow = width != 0 && width < kWideTerminal;
    Table table({{"step", kLeft},
                 {"service", kLeft},
                 {"start"},
                 {"duration"},
                 {""},
                 {"on path"},
                 {"as", kLeft}});
    for (std::size_t index = 0; index < transaction_.steps.size(); ++index) {
      const PlacedStep& step = transaction_.steps[index];
      const Nanos own_ns = path_ns(index);
      table.add_row(
          {title(index), label(index).service, format_duration(step.start_ns),
           step.end_ns == step.start_ns ? "" : format_duration(step.end_ns - step.start_ns),
           bar(index, is_narrow ? kNarrowBarWidth : kBarWidth),
           own_ns > 0 ? format_duration(own_ns) : "", categories_text(index, is_narrow)});
    }
    return text + "\n" + table.render(width) +
           "# is its own time on the critical path; = a step that the path goes through; - is off "
           "the path.\n" +
           attributes_text(width) + zones_text(width);
  }

 private:
  analysis::Label label(std::size_t index) const {
    return analysis::label_of(catalog_, *transaction_.steps[index].stored);
  }
  Nanos in_capture(Nanos time_ns) const { return saturating_add(transaction_.start_ns, time_ns); }
  Nanos path_ns(std::size_t index) const {
    return analysis::sum_of(analysis::breakdown_of(segments_[index]));
  }

  void write_step(JsonWriter& json, std::size_t index) const {
    const PlacedStep& step = transaction_.steps[index];
    const store::StoredStep& stored = *step.stored;
    json.field("id", step_id_text(stored.id)).key("parent_id");
    index == 0 ? json.value(nullptr)
               : json.value(step_id_text(transaction_.steps[step.parent].stored->id));
    write_label(json.field("depth", step.depth), label(index));
    json.field("kind", kind_name(stored.kind)).field("category", category_name(stored.category));
    json.field("start_ns", in_capture(step.start_ns))
        .field("duration_ns", step.end_ns - step.start_ns);
    json.field("finished", stored.finished).field("has_error", stored.has_error);
    json.field("on_path", step.is_on_path).field("path_ns", path_ns(index));
    json.field("is_detached", step.is_detached).field("clock_error_ns", step.clock_error_ns);
    json.field("capture_start_ns", analysis::capture_start_ns(reader_, stored));
    const std::optional<TrackId> thread = catalog_[stored.track].parent;
    json.field("track_id", stored.track)
        .field("span_index", stored.span_index)
        .field("thread_track_id", thread);
    json.field("thread", thread ? std::optional(catalog_.display_name(*thread)) : std::nullopt);
    json.key("attributes").begin_object();
    for (const store::StepAttribute& attribute : stored.attributes) {
      std::visit([&](auto value) { json.field(attribute.key->text, value); },
                 attribute.plain().value);
    }
    json.end_object().objects("zones", zones_[index], [&](const ZoneDuringStep& zone) {
      json.field("name", catalog_[zone.site].name).field("path", catalog_[zone.site].path);
      json.field("track_id", zone.thread).field("depth", zone.depth);
      json.field("start_ns", zone.start_ns).field("duration_ns", zone.duration_ns);
    });
  }

  std::string title(std::size_t index) const {
    const PlacedStep& step = transaction_.steps[index];
    std::string title =
        std::string(std::min(step.depth, kDeepestIndent), ' ') + name_text(label(index));
    const StepKind kind = step.stored->kind;
    if ((analysis::is_mark(kind) || kind == StepKind::kWait) &&
        label(index).name != kind_name(kind)) {
      title += fmt::format(" [{}]", kind_name(kind));
    }
    if (kind == StepKind::kHandOff) title += " [hand-off]";
    if (step.stored->has_error) title += " [error]";
    if (!step.stored->finished) title += " [unfinished]";
    if (step.is_detached) title += " [parent missing]";
    return title;
  }

  std::string bar(std::size_t index, std::size_t width) const {
    std::string cells(width, ' ');
    const double cell_ns =
        static_cast<double>(std::max<Nanos>(extent_.to_ns - extent_.from_ns, 1)) /
        static_cast<double>(width);
    const auto fill = [&](Nanos from_ns, Nanos to_ns, char mark, bool always_shows) {
      const auto place = [&](Nanos time_ns) {
        return static_cast<std::size_t>(
            std::lround(static_cast<double>(time_ns - extent_.from_ns) / cell_ns));
      };
      const std::size_t first = std::min(place(from_ns), width - (always_shows ? 1 : 0));
      const std::size_t last = std::clamp(place(to_ns), first + (always_shows ? 1 : 0), width);
      cells.replace(first, last - first, last - first, mark);
    };
    const PlacedStep& step = transaction_.steps[index];
    fill(step.start_ns, step.end_ns, step.is_on_path ? '=' : '-', true);
    for (const Segment& segment : segments_[index]) {
      fill(segment.start_ns, segment.start_ns + segment.duration_ns,
           segment.is_unexplained ? '?' : '#', segment.duration_ns >= step.end_ns - step.start_ns);
    }
    return "|" + cells + "|";
  }

  std::string categories_text(std::size_t index, bool is_narrow) const {
    const analysis::Breakdown breakdown = analysis::breakdown_of(segments_[index]);
    const bool has_several = std::ranges::max(breakdown) < analysis::sum_of(breakdown);
    std::vector<std::string> parts;
    for (std::size_t one = 0; one < kCategoryCount; ++one) {
      if (breakdown[one] == 0) continue;
      parts.emplace_back(category_name(static_cast<Category>(one)));
      if (has_several && !is_narrow) parts.back() += " " + format_duration(breakdown[one]);
    }
    return fmt::to_string(fmt::join(parts, ", "));
  }

  // Those of the root, of what failed, and of the work on the path. Requests and serves have many
  // that say little, and every imported span repeats its service's.
  std::string attributes_text(std::size_t width) const {
    Table table({{"attribute", kLeft}, {"on step", kLeft}, {"value", kLeft}});
    std::set<std::pair<std::string_view, std::int64_t>> shown;
    for (std::size_t index = 0; index < transaction_.steps.size(); ++index) {
      const store::StoredStep& step = *transaction_.steps[index].stored;
      const bool has_failed =
          step.has_error || step.kind == StepKind::kFailure || step.kind == StepKind::kAbandon;
      const bool is_work_on_path =
          transaction_.steps[index].is_on_path &&
          (step.kind == StepKind::kWork || step.category == Category::kQuery);
      if (index > 0 && !has_failed && !is_work_on_path) continue;
      for (const store::StepAttribute& one : step.attributes) {
        if (one.key->text == "service.name" || !shown.emplace(one.key->text, one.bits).second)
          continue;
        table.add_row(
            {std::string(one.key->text), name_text(label(index)),
             analysis::value_text(one.type, one.bits, one.text != nullptr ? one.text->text : "")});
      }
    }
    return shown.empty() ? "" : "\n" + table.render(width);
  }

  std::string zones_text(std::size_t width) const {
    // A zone is listed once, with the innermost step that saw it.
    std::map<std::tuple<Nanos, TrackId, std::uint32_t>, std::pair<ZoneDuringStep, std::size_t>>
        seen;
    for (std::size_t index = 0; index < zones_.size(); ++index) {
      for (const ZoneDuringStep& zone : zones_[index])
        seen[{zone.start_ns, zone.thread, zone.depth}] = {zone, index};
    }
    if (seen.empty()) return "";
    std::vector<Nanos> durations_ns;
    durations_ns.reserve(seen.size());
    for (const auto& [key, sight] : seen) durations_ns.push_back(sight.first.duration_ns);
    std::ranges::sort(durations_ns, std::greater());
    const Nanos least_ns = durations_ns[std::min(durations_ns.size(), kZonesInText) - 1];
    Table table({{"longest zones meanwhile", kLeft},
                 {"thread", kLeft},
                 {"start"},
                 {"duration"},
                 {"during", kLeft}});
    for (const auto& [key, sight] : seen) {
      const auto& [zone, index] = sight;
      if (zone.duration_ns < least_ns) continue;
      table.add_row({analysis::full_name(catalog_[zone.site].path, catalog_[zone.site].name),
                     catalog_.display_name(zone.thread),
                     format_duration(saturating_subtract(zone.start_ns, transaction_.start_ns)),
                     format_duration(zone.duration_ns), name_text(label(index))});
    }
    return "\n" + table.render(width);
  }

  const store::Reader& reader_;
  const store::Catalog& catalog_;
  const analysis::Transaction& transaction_;
  TimeRange extent_;
  std::vector<std::vector<ZoneDuringStep>> zones_;  // This and the next are by step.
  std::vector<std::vector<Segment>> segments_;
  Nanos unexplained_ns_ = 0;
};

}  // namespace

Answer waterfall_answer(store::Reader& reader, const analysis::TransactionName& name,
                        const Style& style) {
  Answer answer;
  JsonWriter json;
  const auto others =
      analysis::visit_transaction(reader, name, [&](const analysis::Transaction& transaction) {
        const Waterfall waterfall(reader, transaction);
        answer.warnings = transaction_warnings(reader, transaction);
        if (style.json) {
          waterfall.write(json.begin_object());
        } else {
          answer.body = waterfall.text(style.width);
        }
      });
  if (style.json) {
    json.objects("other_roots", others, [&](const analysis::OtherRoot& root) {
      write_label(json.field("root_id", step_id_text(root.id)), root.label);
    });
    answer.body = json.warnings(answer.warnings).end_object().take();
  } else if (!others.empty()) {
    Table table({{"--root"}, {"another root of this trace", kLeft}, {"service", kLeft}});
    for (const auto& [id, label] : others)
      table.add_row({step_id_text(id), name_text(label), label.service});
    answer.body += "\n" + table.render(style.width);
  }
  return answer;
}

}  // namespace tickline::reports

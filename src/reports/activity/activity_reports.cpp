#include "reports/activity/activity_reports.hpp"

#include <fmt/core.h>

#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

constexpr std::int64_t kRowsOnATerminal = 20;

}  // namespace

std::vector<Report> activity_reports() {
  return {locks_report(), threads_report(), memory_report()};
}

RowLimit::RowLimit(const Arguments& arguments, const Style& style)
    : most_(
          arguments.count("limit").value_or(style.json || style.width == 0 ? 0 : kRowsOnATerminal)),
      width_(style.width) {
  if (most_ == 0) most_ = SIZE_MAX;
}

std::string RowLimit::section(std::string_view title, const Table& table, std::size_t rows) const {
  if (rows == 0) return "";
  std::string text = title.empty() ? "" : fmt::format("{}\n", title);
  text += table.render(width_);
  if (const auto more = static_cast<std::int64_t>(hidden(rows)); more > 0)
    text += fmt::format("... and {}; --limit 0 shows all\n",
                        format_count(more, "more row", "more rows"));
  return text + '\n';
}

std::string sections_or(std::string sections, std::string_view otherwise) {
  if (sections.empty()) return std::string(otherwise);
  sections.pop_back();
  return sections;
}

ThreadTitles::ThreadTitles(const store::Catalog& catalog) {
  std::map<std::string, int> threads_named;
  for (std::uint32_t id = 0; id < catalog.tracks.size(); ++id) {
    titles_.push_back(catalog.display_name(TrackId{id}));
    if (catalog.tracks[id].kind == TrackKind::kThread) ++threads_named[titles_.back()];
  }
  for (std::size_t id = 0; id < titles_.size(); ++id) {
    if (threads_named[titles_[id]] > 1) titles_[id] += fmt::format(" [{}]", catalog.tracks[id].tid);
  }
}

}  // namespace tickline::reports

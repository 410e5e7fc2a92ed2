#include "reports/text/table.hpp"

#include <algorithm>
#include <numeric>

#include "reports/text/terminal_text.hpp"

namespace tickline::reports {
namespace {

constexpr std::size_t kGapWidth = 2;
constexpr std::size_t kNarrowestText = 24;
// With no limit on the width, one longer cell juts out rather than push every row aside.
constexpr std::size_t kWidestPadding = 64;

}  // namespace

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {
  std::vector<std::string> titles;
  titles.reserve(columns_.size());
  for (const Column& column : columns_) titles.push_back(column.title);
  add_row(std::move(titles));
}

void Table::add_row(std::vector<std::string> cells) {
  cells.resize(columns_.size());
  for (std::string& cell : cells) cell = terminal_text(cell);
  rows_.push_back(std::move(cells));
}

std::vector<std::size_t> Table::column_widths(std::size_t max_width) const {
  std::vector<std::size_t> widths(columns_.size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(row[i]));
    }
  }
  for (std::size_t& width : widths) {
    width = std::min(width, max_width == 0 ? kWidestPadding : max_width);
  }
  std::size_t total =
      std::accumulate(widths.begin(), widths.end(), kGapWidth * (widths.size() - 1));
  for (; max_width != 0 && total > max_width; --total) {
    std::size_t* widest = nullptr;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (columns_[i].align == Align::kLeft && widths[i] > (widest ? *widest : kNarrowestText)) {
        widest = &widths[i];
      }
    }
    if (widest == nullptr) break;
    --*widest;
  }
  return widths;
}

std::string Table::render(std::size_t max_width) const {
  const std::vector<std::size_t> widths = column_widths(max_width);
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = max_width == 0 ? row[i] : fit_width(row[i], widths[i]);
      const std::string padding(widths[i] - std::min(widths[i], display_width(cell)), ' ');
      line += columns_[i].align == Align::kLeft ? cell + padding : padding + cell;
      line.append(kGapWidth, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text.append(line).append("\n");
  }
  return text;
}

}  // namespace tickline::reports

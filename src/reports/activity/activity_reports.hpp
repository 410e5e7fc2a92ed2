#pragma once

// The reports on what threads do besides their zones. docs/waiting.md describes them.

#include <span>

#include "reports/report.hpp"
#include "reports/text/table.hpp"
#include "store/read/catalog.hpp"

namespace tickline::reports {

Report locks_report();
Report threads_report();
Report memory_report();

inline constexpr Option kRowLimitOption{
    Option::Kind::kValue, "limit", "N",
    "At most N rows in each list; 0 is all (default: 20 on a terminal)"};

// What --limit leaves of each list.
class RowLimit {
 public:
  RowLimit(const Arguments& arguments, const Style& style);

  template <typename Item>
  std::span<const Item> shown(const std::vector<Item>& items) const {
    return std::span(items).first(items.size() - hidden(items.size()));
  }
  std::size_t hidden(std::size_t rows) const { return rows > most_ ? rows - most_ : 0; }
  // A table of the shown ones among so many rows, under a title, and a blank line. Or nothing.
  std::string section(std::string_view title, const Table& table, std::size_t rows) const;

 private:
  std::size_t most_;
  std::size_t width_;
};

// Sections without the last one's blank line, or else the text.
std::string sections_or(std::string sections, std::string_view otherwise);

// Its name, with its id where another thread has the same name.
class ThreadTitles {
 public:
  explicit ThreadTitles(const store::Catalog& catalog);
  const std::string& operator[](TrackId track) const { return titles_[raw(track)]; }

 private:
  std::vector<std::string> titles_;
};

}  // namespace tickline::reports

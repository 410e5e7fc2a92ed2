#pragma once

#include <string>
#include <vector>

namespace tickline::reports {

// Aligned columns for a terminal. Cells may hold any bytes.
class Table {
 public:
  enum class Align { kLeft, kRight };
  struct Column {
    std::string title;
    Align align = Align::kRight;
  };

  explicit Table(std::vector<Column> columns);

  void add_row(std::vector<std::string> cells);
  // To fit a width, the longest left-aligned columns are shortened. 0 is no limit.
  std::string render(std::size_t max_width) const;

 private:
  std::vector<std::size_t> column_widths(std::size_t max_width) const;

  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace tickline::reports

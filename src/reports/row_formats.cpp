#include "reports/row_formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "reports/json_writer.hpp"
#include "reports/text/csv.hpp"
#include "reports/text/terminal_text.hpp"

namespace tickline::reports {
namespace {

using sql::Value;

// Of anything but text and NULL.
std::string spelled(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return fmt::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return fmt::to_string(*real);
  return fmt::format("x'{:02x}'", fmt::join(std::get<sql::Blob>(value), ""));
}

// The first rows set the widths. A longer cell juts out: nothing is cut.
class TableFormat final : public RowFormat {
 public:
  TableFormat(const std::vector<std::string>& titles, std::string& out)
      : out_(out), columns_(titles.size()) {
    hold(std::vector<Value>(titles.begin(), titles.end()));
  }

  void add_row(std::span<const Value> row) override {
    if (held_.empty()) return write(cells_of(row));
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (std::holds_alternative<std::string_view>(row[i])) columns_[i].has_text = true;
    }
    hold(row);
    if (held_.size() > kMeasuredRows || held_bytes_ > kMeasuredBytes) finish();
  }

  void finish() override {
    for (const Cells& cells : held_) write(cells);
    held_.clear();
  }

 private:
  using Cells = std::vector<std::string>;
  struct Column {
    std::size_t width = 0;
    bool has_text = false;
  };

  static constexpr std::size_t kMeasuredRows = 1000;
  static constexpr std::size_t kMeasuredBytes = 1 << 20;
  static constexpr std::size_t kWidestPadding = 64;
  static constexpr std::size_t kGapWidth = 2;

  static Cells cells_of(std::span<const Value> row) {
    Cells cells;
    cells.reserve(row.size());
    for (const Value& value : row) {
      if (const auto* text = std::get_if<std::string_view>(&value)) {
        cells.push_back(terminal_text(*text));
      } else {
        cells.push_back(std::holds_alternative<sql::Null>(value) ? "NULL" : spelled(value));
      }
    }
    return cells;
  }

  void hold(std::span<const Value> row) {
    const Cells& cells = held_.emplace_back(cells_of(row));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      columns_[i].width = std::clamp(display_width(cells[i]), columns_[i].width, kWidestPadding);
      held_bytes_ += cells[i].size();
    }
  }

  void write(const Cells& cells) {
    std::size_t owed_spaces = 0;  // None are left at the end of a line.
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const auto [width, has_text] = columns_[i];
      const std::size_t padding = width - std::min(width, display_width(cells[i]));
      if (!has_text) owed_spaces += padding;
      if (!cells[i].empty()) out_.append(std::exchange(owed_spaces, 0), ' ').append(cells[i]);
      owed_spaces += kGapWidth + (has_text ? padding : 0);
    }
    out_ += '\n';
  }

  std::string& out_;
  std::vector<Column> columns_;
  std::vector<Cells> held_;
  std::size_t held_bytes_ = 0;
};

class CsvFormat final : public RowFormat {
 public:
  CsvFormat(const std::vector<std::string>& titles, std::string& out) : out_(out) {
    write(std::vector<Value>(titles.begin(), titles.end()));
  }

  void add_row(std::span<const Value> row) override { write(row); }

 private:
  void write(std::span<const Value> row) {
    for (const Value& value : row) {
      if (&value != row.data()) out_ += ',';
      if (const auto* text = std::get_if<std::string_view>(&value)) {
        append_csv_text(out_, *text);
      } else if (!std::holds_alternative<sql::Null>(value)) {
        out_ += spelled(value);
      }
    }
    out_ += '\n';
  }

  std::string& out_;
};

// An array with an object on each line.
class JsonFormat final : public RowFormat {
 public:
  JsonFormat(const std::vector<std::string>& titles, std::string& out) : out_(out) {
    // A parser would keep only one of two equal keys.
    std::set<std::string> taken;
    for (const std::string& title : titles) {
      std::string key = title;
      for (int n = 1; !taken.insert(key).second; ++n) key = fmt::format("{}:{}", title, n);
      keys_.push_back(std::move(key));
    }
  }

  void add_row(std::span<const Value> row) override {
    JsonWriter json;
    json.begin_object();
    for (std::size_t i = 0; i < row.size(); ++i) write(json.key(keys_[i]), row[i]);
    out_ += std::exchange(is_empty_, false) ? "[" : ",\n";
    out_ += json.end_object().take();
    out_.pop_back();
  }

  void finish() override { out_ += is_empty_ ? "[]\n" : "]\n"; }

 private:
  static void write(JsonWriter& json, const Value& value) {
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
      json.value(*integer);
    } else if (const auto* real = std::get_if<double>(&value)) {
      json.value(*real);
    } else if (const auto* text = std::get_if<std::string_view>(&value)) {
      json.value(*text);
    } else if (std::holds_alternative<sql::Null>(value)) {
      json.value(nullptr);
    } else {
      json.value(spelled(value));
    }
  }

  std::string& out_;
  std::vector<std::string> keys_;
  bool is_empty_ = true;
};

}  // namespace

std::unique_ptr<RowFormat> RowFormat::create(Kind kind, const std::vector<std::string>& columns,
                                             std::string& out) {
  if (kind == Kind::kJson) return std::make_unique<JsonFormat>(columns, out);
  if (kind == Kind::kCsv) return std::make_unique<CsvFormat>(columns, out);
  return std::make_unique<TableFormat>(columns, out);
}

}  // namespace tickline::reports

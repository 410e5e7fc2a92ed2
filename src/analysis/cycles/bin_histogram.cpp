#include "analysis/cycles/bin_histogram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "model/error.hpp"

namespace tickline::analysis {
namespace {

// In bins. A decimal half, such as 0.15 among bins of 0.1, is a hair less in binary.
constexpr double kHalf = 0.5 + 1e-11;
constexpr std::size_t kLabelColumns = 7;

// These take something off the front of the text, if it is there.
template <typename Value>
bool take_number(std::string_view& text, Value& value) {
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  text.remove_prefix(end - text.data());
  return failure == std::errc();
}

bool take(std::string_view& text, std::string_view expected) {
  if (!text.starts_with(expected)) return false;
  text.remove_prefix(expected.size());
  return true;
}

double six_digits(double value) {
  const std::string written = fmt::format("{:g}", value);
  std::from_chars(written.data(), written.data() + written.size(), value);
  return value == 0 ? 0 : value;  // Never -0.
}

std::size_t height_of(std::int64_t count) {
  return std::bit_width(static_cast<std::uint64_t>(count));
}

}  // namespace

void ValueRange::add(double value) {
  if (!std::isfinite(value)) return;
  *this = is_empty() ? ValueRange{value, value}
                     : ValueRange{std::min(min, value), std::max(max, value)};
}

std::optional<Bins> Bins::parse(std::string_view text) {
  Bins bins;
  const bool is_read = take_number(text, bins.width) && take(text, ",") &&
                       take_number(text, bins.count) && take(text, ",") &&
                       take_number(text, bins.low) && text.empty();
  if (!is_read || !std::isnormal(bins.width) || bins.width < 0 || !std::isfinite(bins.low) ||
      bins.count < 1 || bins.count > kMaxCount) {
    return std::nullopt;
  }
  return bins.scaled(1);
}

Bins Bins::fitted_to(ValueRange range, std::int64_t count) {
  Bins bins{1, count, 0};
  const double size = std::max(std::abs(range.min), std::abs(range.max));
  if (range.is_empty() || !std::isnormal(size / 1e6)) return bins;
  const auto parts = static_cast<double>(count);
  // Six digits could not tell the centres of much narrower bins apart.
  const double least_width = std::max(range.max / parts - range.min / parts, size / 1e4);
  for (auto exponent = static_cast<int>(std::floor(std::log10(least_width))); exponent < 308;
       ++exponent) {
    for (const double digit : {1, 2, 5}) {
      bins.width = six_digits(digit * std::pow(10.0, exponent));
      bins.low = six_digits(std::round(range.min / bins.width) * bins.width);
      if (!bins.hold({range.min, range.min})) bins.low = six_digits(bins.low - bins.width);
      if (bins.width >= least_width && bins.hold(range)) return bins;
    }
  }
  return bins;
}

Bins Bins::scaled(double factor) const {
  return {six_digits(width * factor), count, six_digits(low * factor)};
}

std::int64_t Bins::index_of(double value) const {
  const double position = std::clamp((value - low) / width, -1.0, static_cast<double>(count));
  return static_cast<std::int64_t>(position + std::copysign(kHalf, position));
}

bool Bins::hold(ValueRange range) const {
  return range.is_empty() || (index_of(range.min) >= 0 && index_of(range.max) < count);
}

std::string Bins::text() const {
  return fmt::format("{:g},{},{:g}", width, count, low);
}

void SparseCounts::add_by_search(std::int64_t index, std::int64_t count) {
  if (count == 0) return;
  auto cell = std::ranges::lower_bound(cells_, index, {}, &Cell::index);
  if (cell == cells_.end() || cell->index != index) cell = cells_.insert(cell, {index, 0});
  cell->count = saturating_add(cell->count, count);
  position_to_index_ = static_cast<std::size_t>(index) - (cell - cells_.begin());
}

std::int64_t SparseCounts::total() const {
  std::int64_t sum = 0;
  for (const Cell& cell : cells_) sum = saturating_add(sum, cell.count);
  return sum;
}

BinHistogram BinHistogram::parse(std::string_view text) {
  // A string that was copied from a log brings blanks along.
  constexpr std::string_view kBlanks = " \t\r\n";
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  const std::string_view whole = text;
  const auto expect = [&](bool is_right, std::string_view cause) {
    if (!is_right) throw RequestError(fmt::format("'{}' is not a histogram: {}", whole, cause));
  };
  expect(take(text, "1,"), "it does not begin with the version, 1");
  const std::size_t brace = text.find(",{");
  const std::optional<Bins> bins = Bins::parse(text.substr(0, brace));
  expect(bins && brace != std::string_view::npos,
         "a width above 0, a count of 1 to 100000, a low and { must follow the version");
  BinHistogram histogram(*bins);
  text.remove_prefix(brace + 2);
  std::int64_t least_index = -1;
  for (bool is_first = true; text != "}"; is_first = false) {
    SparseCounts::Cell cell{};
    expect((is_first || take(text, ",")) && take_number(text, cell.index) && take(text, "|") &&
               take_number(text, cell.count) && cell.count >= 0,
           "its bins are not written as {INDEX|COUNT,...}");
    expect(cell.index >= least_index && cell.index <= bins->count,
           "its indexes must rise, from -1 at least to the count of bins at most");
    histogram.counts_.add(cell.index, cell.count);
    least_index = cell.index + 1;
  }
  return histogram;
}

bool BinHistogram::add(double value, std::int64_t count) {
  if (std::isnan(value)) return false;
  counts_.add(bins_.index_of(value), count);
  return true;
}

void BinHistogram::merge(const BinHistogram& other) {
  if (other.bins_ != bins_) {
    throw RequestError(fmt::format("histograms merge only if their bins are equal, not {} and {}",
                                   bins_.text(), other.bins_.text()));
  }
  for (const SparseCounts::Cell& cell : other.counts_.cells()) counts_.add(cell.index, cell.count);
}

std::string BinHistogram::text() const {
  std::string cells;
  for (const SparseCounts::Cell& cell : counts_.cells())
    cells += fmt::format("{}{}|{}", cells.empty() ? "" : ",", cell.index, cell.count);
  return fmt::format("1,{},{{{}}}", bins_.text(), cells);
}

std::string BinHistogram::label(std::int64_t index) const {
  if (index < 0) return "<";
  if (index == bins_.count) return ">";
  const double centre = bins_.low + static_cast<double>(index) * bins_.width;
  return fmt::format("{:g}", std::abs(centre) < bins_.width * 1e-9 ? 0 : centre);
}

std::string BinHistogram::bars(std::size_t indent) const {
  const std::vector<SparseCounts::Cell>& cells = counts_.cells();
  if (cells.empty()) return "";
  const std::size_t tallest =
      height_of(std::ranges::max(cells, {}, &SparseCounts::Cell::count).count);
  const std::int64_t last = std::min(cells.back().index + 1, bins_.count);
  std::string text;
  auto next = cells.begin();
  for (std::int64_t index = std::max<std::int64_t>(next->index - 1, -1); index <= last; ++index) {
    const std::int64_t count = next != cells.end() && next->index == index ? next++->count : 0;
    text += fmt::format("{:>{}} |{:<{}}{}\n", label(index), indent + kLabelColumns,
                        std::string(2 * height_of(count), '-'), 2 * (tallest + 1), count);
  }
  return text + '\n';
}

}  // namespace tickline::analysis

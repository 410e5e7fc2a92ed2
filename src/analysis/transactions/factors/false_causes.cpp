#include "analysis/transactions/factors/false_causes.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>
#include <string>

namespace tickline::analysis {
namespace {

// Each word is between spaces.
constexpr std::string_view kIdentifierWords =
    " id uid uuid guid token nonce seq seqno sequence counter pid tid session ";
constexpr std::string_view kTimestampWords = " timestamp ts date epoch at unix minute hour ";
constexpr std::string_view kDurationWords =
    " duration dur latency elapsed took time delay ns us ms sec secs seconds millis micros nanos"
    " milliseconds microseconds nanoseconds ";
constexpr std::string_view kVerdictWords =
    " slow fast late slo sla apdex breach breached exceeded outlier percentile ";
constexpr std::string_view kClassWords =
    " bucket band class category rating perf performance speed ";
constexpr std::string_view kPropertyWords =
    " size bytes length len rows items payload version release build zone path mode"
    " cache cached device model network region host os browser retry retries ";
// Times that are given, unless a word says that the work used them up.
constexpr std::string_view kGivenTimeWords =
    " timeout ttl limit budget target interval backoff sleep injected age rtt trip ";
constexpr std::string_view kUsedUpWords = " left remaining used spent over overrun exceeded ";

// Fewer cannot show how the durations are spread.
constexpr std::size_t kLeastBesideABorder = 8;
constexpr std::size_t kLeastForAnExactOrder = 30;
// By this share of a duration, a program's own measurement of it may differ from ours.
constexpr double kMeasuringError = 0.02;

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  unsigned char previous = ' ';
  for (const unsigned char byte : text) {
    if (std::isalpha(byte) != 0) {
      if (std::isalpha(previous) == 0 || (std::islower(previous) != 0 && std::isupper(byte) != 0)) {
        words.emplace_back();
      }
      words.back() += static_cast<char>(std::tolower(byte));
    }
    previous = byte;
  }
  return words;
}

bool has_any(const std::vector<std::string>& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) {
    return list.find(" " + word + " ") != std::string_view::npos;
  });
}

// As "slow" or "100-200ms".
bool has_value_about_time(const Column& column) {
  for (std::uint32_t level = 0; level < std::min(column.levels.size(), Column::kFewLevels);
       ++level) {
    const std::vector<std::string> words = words_of(column.text_of(level));
    if (has_any(words, " slow fast ns us ms s ")) return true;
  }
  return false;
}

struct Point {
  double duration_ns = 0;
  std::uint32_t level = 0;
};

// The numbers are the durations in some decimal unit, give or take a tenth or their last digit.
bool is_in_other_unit(const Column& column, const std::vector<Point>& points) {
  if (!column.is_numeric || !column.has_many_levels()) return false;
  const auto number = [&](const Point& point) {
    return column.levels[point.level].number.value_or(0);
  };
  const Point& large = points[points.size() * 3 / 4];
  if (number(large) <= 0 || large.duration_ns <= 0) return false;
  const double unit_ns = std::pow(10, std::round(std::log10(large.duration_ns / number(large))));
  const double spread_ns =
      points[points.size() * 9 / 10].duration_ns - points[points.size() / 10].duration_ns;
  const auto near = std::ranges::count_if(points, [&](const Point& point) {
    const double error_ns = std::abs(number(point) * unit_ns - point.duration_ns);
    return error_ns <= std::max(std::min(unit_ns, spread_ns / 4), point.duration_ns / 10);
  });
  return near * 10 >= std::ssize(points) * 9;
}

// If the levels take turns as the durations rise, with few points out of place: how many each has.
// Unless the key is suspect those must be close to a border, since a cause's levels overlap widely.
std::vector<std::size_t> sizes_of_bands(const Column& column, const std::vector<Point>& points,
                                        bool is_suspect) {
  std::vector<double> places(column.levels.size());
  std::vector<std::size_t> sizes(column.levels.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    places[points[i].level] += static_cast<double>(i);
    ++sizes[points[i].level];
  }
  std::vector<std::uint32_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::uint32_t level) { return sizes[level] == 0; });
  // Numbers must keep their own order; any set of unique values has some order that fits.
  const bool is_ordered = column.is_numeric && column.has_many_levels();
  std::ranges::sort(order, {}, [&](std::uint32_t level) {
    return is_ordered ? column.levels[level].number.value_or(0)
                      : places[level] / static_cast<double>(sizes[level]);
  });
  if (places[order.front()] * static_cast<double>(sizes[order.back()]) >
      places[order.back()] * static_cast<double>(sizes[order.front()])) {
    std::ranges::reverse(order);
  }
  std::vector<std::size_t> bands;
  std::size_t misplaced = 0;
  auto point = points.begin();
  for (const std::uint32_t level : order) {
    bands.push_back(sizes[level]);
    const std::span<const Point> band(point, sizes[level]);
    for (const Point& one : band) {
      if (one.level == level) continue;
      ++misplaced;
      const double depth_ns = std::min(one.duration_ns - band.front().duration_ns,
                                       band.back().duration_ns - one.duration_ns);
      if (!is_suspect && depth_ns > kMeasuringError * one.duration_ns) return {};
    }
    point += std::ssize(band);
  }
  if (misplaced * 25 > points.size() - std::ranges::max(sizes)) bands.clear();
  return bands;
}

// Whether the points within `reach` of the border lie further apart than those on both sides, by
// more than chance. A tail gets thinner too, but only towards one side.
bool thins_out(const std::vector<Point>& points, std::size_t border, std::size_t reach) {
  if (reach < kLeastBesideABorder) return false;
  const auto spacing_ns = [&](std::size_t first, std::size_t last) {
    return (points[last].duration_ns - points[first].duration_ns) /
           static_cast<double>(last - first);
  };
  const double beside_ns = std::max(spacing_ns(border - 7 * reach, border - reach),
                                    spacing_ns(border + reach, border + 7 * reach));
  return spacing_ns(border - reach, border + reach) >
         beside_ns * (1 + 1.25 / std::sqrt(static_cast<double>(reach)));
}

// A cause shifts durations, and so leaves a gap or an overlap between its levels. A threshold
// cuts where they are as dense as on either side.
bool cuts_through_durations(const std::vector<std::size_t>& bands,
                            const std::vector<Point>& points) {
  const auto width = [&](std::size_t first, std::size_t last) {
    return points[last].duration_ns - points[first].duration_ns;
  };
  std::size_t judged = 0;
  std::size_t cuts = 0;
  double gaps_ns = 0;
  std::size_t border = 0;
  for (std::size_t band = 1; band < bands.size(); ++band) {
    border += bands[band - 1];
    const double gap_ns = width(border - 1, border);
    gaps_ns += gap_ns;
    const std::size_t least = std::min(bands[band - 1], bands[band]);
    if (least < kLeastBesideABorder) continue;
    const std::size_t reach = least / 4;
    const double near_ns = width(border - reach, border + reach - 1);
    const double whole_ns = width(border - 2 * reach, border + 2 * reach - 1);
    const double spacing_ns = (whole_ns - gap_ns) / static_cast<double>(4 * reach - 2);
    ++judged;
    const bool has_gap = near_ns >= 2 * (whole_ns - near_ns) || gap_ns >= 6 * spacing_ns;
    if (!has_gap && !thins_out(points, border, least / 24)) ++cuts;
  }
  if (judged > 0) return 2 * cuts >= judged;
  if (bands.size() <= Column::kFewLevels || points.size() < kLeastForAnExactOrder) return false;
  const double within_ns = width(0, points.size() - 1) - gaps_ns;
  return gaps_ns * static_cast<double>(points.size() - bands.size()) <=
         3 * within_ns * static_cast<double>(bands.size() - 1);
}

bool restates(const Column& column, std::vector<Point> points, bool is_suspect) {
  std::ranges::sort(points, {}, &Point::duration_ns);
  if (points.front().duration_ns == points.back().duration_ns) return false;
  if (is_in_other_unit(column, points)) return true;
  if (!column.has_one_value_a_row()) return false;
  const std::vector<std::size_t> bands = sizes_of_bands(column, points, is_suspect);
  return bands.size() > 1 && (is_suspect || cuts_through_durations(bands, points));
}

}  // namespace

KeyMeaning::KeyMeaning(std::string_view key) {
  const std::vector<std::string> words = words_of(key);
  is_identifier = has_any(words, kIdentifierWords);
  is_timestamp = has_any(words, kTimestampWords);
  is_duration = has_any(words, kDurationWords);
  is_verdict = has_any(words, kVerdictWords);
  is_class = has_any(words, kClassWords);
  // The last word says what it is: `time_zone` is an input, and `build_time` is not.
  const bool is_property =
      has_any(words, kPropertyWords) &&
      (!(is_duration || is_verdict) || has_any({words.back()}, kPropertyWords));
  is_input = is_property || (has_any(words, kGivenTimeWords) && !has_any(words, kUsedUpWords));
}

bool is_identifier(const Column& column, const KeyMeaning& meaning) {
  const std::size_t least_repeats = meaning.is_identifier ? 10 : 4;
  return column.has_many_levels() && column.entries.size() < least_repeats * column.levels.size();
}

bool follows_time(const Column& column, const KeyMeaning& meaning) {
  if (!column.has_many_levels() || meaning.is_input) return false;
  if (meaning.is_timestamp) return true;
  if (!column.is_numeric) return false;
  // Against one that is a little earlier, since neighbours may overtake each other.
  const std::vector<Column::Holder>& holders = column.holders;
  const std::size_t lag = holders.size() / 20 + 1;
  std::size_t rises = 0;
  std::size_t falls = 0;
  for (std::size_t i = lag; i < holders.size(); ++i) {
    const double change = column.number_of(holders[i]) - column.number_of(holders[i - lag]);
    if (change > 0) ++rises;
    if (change < 0) ++falls;
  }
  return rises > 9 * falls;
}

bool restates_duration(const Column& column, const KeyMeaning& meaning) {
  if (meaning.is_input) return false;
  if (meaning.is_duration && column.has_many_levels()) return true;
  const bool is_suspect = meaning.is_duration || meaning.is_verdict ||
                          (meaning.is_class && has_value_about_time(column));
  std::vector<Point> delays;
  std::vector<Point> steps;
  for (const Column::Holder& holder : column.holders) {
    delays.push_back({static_cast<double>(column.sample[holder.row].delay_ns), holder.level});
    steps.push_back({static_cast<double>(holder.step_ns), holder.level});
  }
  if (column.levels.size() == 1) {
    // A flag that only the slow ones have.
    const auto absent = static_cast<std::uint32_t>(column.levels.size());
    Column both = column;
    both.levels.emplace_back();
    both.is_numeric = false;
    auto holder = column.holders.begin();
    for (std::uint32_t row = 0; row < column.sample.size(); ++row) {
      if (holder != column.holders.end() && holder->row == row) {
        ++holder;
      } else {
        delays.push_back({static_cast<double>(column.sample[row].delay_ns), absent});
      }
    }
    return restates(both, std::move(delays), is_suspect);
  }
  return restates(column, std::move(delays), is_suspect) ||
         restates(column, std::move(steps), is_suspect);
}

}  // namespace tickline::analysis

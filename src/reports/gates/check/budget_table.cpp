#include "reports/gates/check/budget_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "model/error.hpp"
#include "model/parse.hpp"
#include "reports/text/units.hpp"

namespace tickline::reports {
namespace {

struct Amount {
  double value = 0;
  PlotUnit unit = PlotUnit::kNumber;
};

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// "p99_9" is 999,000.
std::optional<std::int64_t> percentile_in(std::string_view key, std::string_view prefix) {
  if (!key.starts_with(prefix) || key.substr(prefix.size(), 1) != "p") return std::nullopt;
  key.remove_prefix(prefix.size() + 1);
  const std::string whole(key.substr(0, key.find('_')));
  std::string fraction(whole.size() == key.size() ? "0" : key.substr(whole.size() + 1));
  if (!is_digits(whole) || whole.size() > 2 || !is_digits(fraction) || fraction.size() > 4) {
    return std::nullopt;
  }
  fraction.resize(4, '0');
  const std::int64_t parts = std::stoll(whole + fraction);
  return parts > 0 ? std::optional(parts) : std::nullopt;
}

// A text needs a unit: "16" is more likely milliseconds than nanoseconds.
std::optional<Amount> amount_in(std::string_view text) {
  if (text.ends_with('%')) {
    text.remove_suffix(text.ends_with(" %") ? 2 : 1);
    if (text.starts_with('+')) text.remove_prefix(1);
    const auto percent = parse_number<double>(text);
    return percent ? std::optional(Amount{*percent, PlotUnit::kPercent}) : std::nullopt;
  }
  if (text.empty() || std::isalpha(text.back() & 0xff) == 0) return std::nullopt;
  if (const std::optional<Nanos> duration_ns = parse_duration(text)) {
    return Amount{static_cast<double>(*duration_ns), PlotUnit::kNanoseconds};
  }
  const std::optional<std::int64_t> size_bytes = parse_size(text);
  if (!size_bytes) return std::nullopt;
  return Amount{static_cast<double>(*size_bytes), PlotUnit::kBytes};
}

std::optional<Amount> amount_of(const BudgetTable::Entry& entry) {
  if (const auto* text = std::get_if<std::string>(&entry.value)) return amount_in(*text);
  if (const auto* real = std::get_if<double>(&entry.value)) return Amount{*real};
  const auto* integer = std::get_if<std::int64_t>(&entry.value);
  return integer != nullptr ? std::optional(Amount{static_cast<double>(*integer)}) : std::nullopt;
}

bool fits(const Amount& amount, Quantity quantity) {
  const bool is_number = amount.unit == PlotUnit::kNumber && amount.value >= 0;
  const bool is_count = is_number && amount.value == std::round(amount.value);
  switch (quantity) {
    case Quantity::kDuration:
      return amount.unit == PlotUnit::kNanoseconds;
    case Quantity::kSize:
      return amount.unit == PlotUnit::kBytes || is_count;
    case Quantity::kCount:
      return is_count;
    case Quantity::kNumber:
      return is_number;
    case Quantity::kShare:
      return amount.unit == PlotUnit::kPercent && amount.value >= 0;
    case Quantity::kAny:
      break;
  }
  return true;
}

const char* description_of(Quantity quantity) {
  constexpr std::array kDescriptions{
      R"(a time in quotes, with a unit, such as "250us", "16.6ms" or "2s")",
      R"(a size such as "512KiB" or "64MiB")",
      "a whole number of 0 or more",
      "a number of 0 or more",
      R"(a percentage in quotes, such as "10%")",
      R"(a number, or a text such as "2ms", "64MiB" or "80%")"};
  return kDescriptions.at(raw(quantity));
}

}  // namespace

bool BudgetTable::flag(const std::string& key) {
  const Entry* entry = ask(key);
  if (entry == nullptr) return false;
  const auto* truth = std::get_if<bool>(&entry->value);
  if (truth == nullptr) reject(*entry, "true or false");
  return *truth;
}

std::optional<std::string> BudgetTable::text(const std::string& key) {
  const Entry* entry = ask(key);
  if (entry == nullptr) return std::nullopt;
  const auto* text = std::get_if<std::string>(&entry->value);
  if (text == nullptr || text->empty()) reject(*entry, "a name in quotes");
  return *text;
}

std::optional<std::int64_t> BudgetTable::whole_number(const std::string& key) {
  const Entry* entry = ask(key);
  if (entry == nullptr) return std::nullopt;
  const auto* number = std::get_if<std::int64_t>(&entry->value);
  if (number == nullptr || *number < 0) reject(*entry, description_of(Quantity::kCount));
  return *number;
}

std::optional<Nanos> BudgetTable::duration(const std::string& key) {
  const Entry* entry = ask(key);
  if (entry == nullptr) return std::nullopt;
  const std::optional<Amount> amount = amount_of(*entry);
  if (!amount || !fits(*amount, Quantity::kDuration)) {
    reject(*entry, description_of(Quantity::kDuration));
  }
  return parse_duration(std::get<std::string>(entry->value));
}

std::optional<Limit> BudgetTable::limit(const std::string& key, Quantity quantity) {
  const Entry* entry = ask(key);
  return entry == nullptr ? std::nullopt : std::optional(to_limit(*entry, quantity));
}

std::optional<Limit> BudgetTable::floor(const std::string& key, Quantity quantity) {
  std::optional<Limit> found = limit(key, quantity);
  if (found) found->is_floor = true;
  return found;
}

std::vector<Limit> BudgetTable::percentile_limits(const std::string& prefix, Quantity quantity) {
  percentile_prefixes_.push_back(prefix);
  known_keys_.push_back(fmt::format("{0}p50 ({0}p99, {0}p99_9, ...)", prefix));
  std::vector<Limit> limits;
  for (const Entry& entry : entries_) {
    const std::optional<std::int64_t> parts = percentile_in(entry.key, prefix);
    if (!parts) continue;
    limits.push_back(to_limit(entry, quantity));
    limits.back().parts_per_million = *parts;
  }
  return limits;
}

void BudgetTable::expect_no_other_keys() const {
  for (const Entry& entry : entries_) {
    const auto is_percentile = [&](const std::string& prefix) {
      return percentile_in(entry.key, prefix).has_value();
    };
    if (std::ranges::count(known_keys_, entry.key) != 0 ||
        std::ranges::any_of(percentile_prefixes_, is_percentile)) {
      continue;
    }
    fail(fmt::format("unknown key '{}'; {} takes {}", entry.key,
                     kind_.empty() ? "the top of the file" : "[[" + kind_ + "]]",
                     fmt::join(known_keys_, ", ")),
         entry.key);
  }
}

void BudgetTable::fail(const std::string& cause, const std::string& key) const {
  const auto entry = std::ranges::find(entries_, key, &Entry::key);
  throw Error(
      fmt::format("{}:{}: {}", file_, entry == entries_.end() ? line_ : entry->line, cause));
}

const BudgetTable::Entry* BudgetTable::ask(const std::string& key) {
  if (std::ranges::count(known_keys_, key) == 0) known_keys_.push_back(key);
  const auto entry = std::ranges::find(entries_, key, &Entry::key);
  return entry == entries_.end() ? nullptr : &*entry;
}

Limit BudgetTable::to_limit(const Entry& entry, Quantity quantity) {
  const std::optional<Amount> amount = amount_of(entry);
  if (!amount || !std::isfinite(amount->value) || !fits(*amount, quantity)) {
    reject(entry, description_of(quantity));
  }
  has_limits_ = true;
  return {entry.key, entry.line, amount->value,
          quantity == Quantity::kSize ? PlotUnit::kBytes : amount->unit};
}

void BudgetTable::reject(const Entry& entry, const char* expected) const {
  fail(fmt::format("{}: {} is not {}", entry.key, entry.spelling, expected), entry.key);
}

}  // namespace tickline::reports

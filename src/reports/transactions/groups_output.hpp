#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/transactions/survey.hpp"

namespace tickline::reports {

struct GroupsOutput {
  const analysis::Survey& survey;
  std::vector<const analysis::TransactionGroup*> groups;
  std::optional<std::size_t> limit;  // Of each list.
  std::optional<std::int64_t> buckets;
  bool is_brief = false;
  std::vector<Warning> warnings;
};

std::string groups_json(const GroupsOutput& output);
std::string groups_text(const GroupsOutput& output, std::size_t width);

// A row with the name of its group.
struct ListedRow {
  const analysis::Label* label = nullptr;
  const analysis::TransactionRow* row = nullptr;
};

std::string rows_text(const analysis::Survey& survey, std::span<const ListedRow> rows,
                      std::size_t width);

// How a shape differs from the first of its group: "+ db.query, - render".
std::string shape_text(const analysis::Survey& survey, const analysis::TransactionGroup& group,
                       const analysis::Variant& shape);

template <typename Item>
std::span<const Item> at_most(std::size_t limit, const std::vector<Item>& items) {
  return std::span(items).first(std::min(limit, items.size()));
}

}  // namespace tickline::reports

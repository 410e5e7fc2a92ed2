#pragma once

#include <string>
#include <vector>

#include "analysis/diff/diff.hpp"
#include "analysis/transactions/comparison.hpp"
#include "reports/json_writer.hpp"

namespace tickline::reports {

struct ComparedRun {
  std::string name;
  analysis::Profile profile;
};

struct DiffOutput {
  const ComparedRun& baseline;
  const ComparedRun& current;
  const analysis::Diff& diff;
  double threshold;
  std::size_t limit;  // Of each list.
  std::vector<Warning> warnings;
  std::vector<analysis::GroupChange> transactions;
};

// A counter is higher where a zone is slower.
const char* status_name(analysis::DiffStatus status, bool is_counter);

void write_change(JsonWriter& json, std::string_view key, const analysis::Change& change);
// "+12.5%", "+12.5%?" or "=".
std::string change_cell(const analysis::Change& change);

std::string diff_json(const DiffOutput& output);
std::string diff_text(const DiffOutput& output, bool shows_all, std::size_t width);

}  // namespace tickline::reports

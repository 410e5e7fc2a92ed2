#pragma once

// The exports that are tables or totals. docs/exporting.md has their columns.

#include <string>
#include <vector>

#include "store/read/export_job.hpp"

namespace tickline::reports {

// The tables that CSV can hold, the default first.
std::vector<std::string> event_table_names();

void export_csv(store::ExportJob& job, const std::string& table);

// Fills an empty file. `name` stands for it in errors, and `caveats` become its `warnings`.
void export_sqlite(store::ExportJob& job, const std::string& path, const std::string& name,
                   const std::vector<Warning>& caveats);

void export_folded(store::ExportJob& job, bool per_thread);

}  // namespace tickline::reports

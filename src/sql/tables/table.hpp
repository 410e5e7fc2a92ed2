#pragma once

#include <memory>
#include <span>

#include "sql/tables/scan.hpp"

namespace tickline::sql {

inline constexpr int kNoColumn = -2;  // SQLite gives the row id the number -1.

// A kind of block, shown as rows.
struct Table {
  const char* name;
  const char* columns;  // As in CREATE TABLE.
  int time_column;
  int owner_column;
  std::unique_ptr<RowCursor> (*open)(Source& source);
  bool is_ordered = false;  // Its rows come by owner, and then by time.
  bool is_vast = false;     // It is likely to be the largest table of a join.
  int trace_column = kNoColumn;
};

std::span<const Table> all_tables();

Table zones_table();             // zone_tables.cpp
Table unfinished_zones_table();  // zone_tables.cpp
Table spans_table();             // event_tables.cpp
Table unfinished_spans_table();  // event_tables.cpp
Table plot_samples_table();      // event_tables.cpp
Table links_table();             // event_tables.cpp
Table attributes_table();        // attribute_table.cpp
Table lock_events_table();       // activity_tables.cpp
Table thread_states_table();     // activity_tables.cpp
Table stack_samples_table();     // activity_tables.cpp
Table allocations_table();       // activity_tables.cpp
Table pauses_table();            // activity_tables.cpp
Table loop_events_table();       // activity_tables.cpp
Table steps_table();             // step_tables.cpp
Table step_attributes_table();   // step_tables.cpp

}  // namespace tickline::sql

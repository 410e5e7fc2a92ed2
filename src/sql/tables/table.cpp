#include "sql/tables/table.hpp"

#include <array>

namespace tickline::sql {

std::span<const Table> all_tables() {
  static const std::array tables{zones_table(),          unfinished_zones_table(),
                                 spans_table(),          unfinished_spans_table(),
                                 plot_samples_table(),   links_table(),
                                 attributes_table(),     lock_events_table(),
                                 thread_states_table(),  stack_samples_table(),
                                 allocations_table(),    pauses_table(),
                                 loop_events_table(),    steps_table(),
                                 step_attributes_table()};
  return tables;
}

}  // namespace tickline::sql

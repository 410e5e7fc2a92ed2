// A statement as a zone and as a step. Both have its text, and none of the values bound to it.

#pragma once

#include "preload/core/call.h"
#include "preload/databases/summary.h"

GROUP(AutoDatabases, "Auto databases");

typedef struct Query {
  const char* system;
  const char* text;
  const char* summary;
  char zone_name[16 + kSummaryBytes];
} Query;

// The system is a word of up to 12 bytes. The text may be null.
void prepare_query(Query* query, const char* system, const char* text);
void begin_query_zone(Call* call, const Query* query);
// Takes the options of tl_impl_open_step.
tl_step open_query_step(const Query* query, uint32_t step_options);

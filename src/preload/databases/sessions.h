// What is known of a connection to PostgreSQL: its prepared statements, and the queries that have
// been sent and not answered.

#pragma once

#include "preload/core/loan.h"
#include "preload/databases/query.h"

typedef struct SentQuery {
  struct SentQuery* next;
  tl_step step;
  Loan origin;  // For what an event loop does with the result.
  int64_t last_result_ns;
  bool has_failed;
  char text[];
} SentQuery;

void note_prepared(const void* connection, const char* name, const char* text);
// Null if it was prepared unseen.
const char* prepared_text(const void* connection, const char* name);

// It takes the step over.
void note_sent(const void* connection, const char* text, tl_step* step);
// Null if there is none.
SentQuery* oldest_sent(const void* connection);
void end_oldest_sent(const void* connection);

void end_session(const void* connection);

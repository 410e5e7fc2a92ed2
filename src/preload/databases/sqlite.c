// Each call is a zone. In a transaction, a statement is one step from its first call to its last.

#include "preload/databases/sqlite.h"

#include <sqlite3.h>

#include "preload/core/library.h"
#include "preload/databases/query.h"

// clang-format off
#define SQLITE_FUNCTIONS(X) \
  X(sqlite3_step) X(sqlite3_exec) X(sqlite3_prepare_v2) X(sqlite3_prepare_v3) X(sqlite3_reset) \
  X(sqlite3_finalize) X(sqlite3_sql) X(sqlite3_stmt_busy)
// clang-format on

typedef struct SqliteApi {
  SQLITE_FUNCTIONS(LIBRARY_FIELD)
} SqliteApi;

LIBRARY(SqliteApi, bind_sqlite, SQLITE_FUNCTIONS, NULL, false)

typedef struct OpenStatement {
  const sqlite3_stmt* statement;
  tl_step step;
  int64_t last_row_ns;
} OpenStatement;

enum { kMaxOpenStatements = 4 };

static __thread OpenStatement open_statements[kMaxOpenStatements];
static __thread uint32_t open_count;

static OpenStatement* find_open(const sqlite3_stmt* statement) {
  for (uint32_t index = 0; index < open_count; ++index) {
    if (open_statements[index].statement == statement) return &open_statements[index];
  }
  return NULL;
}

static void end_statement(OpenStatement* open, bool has_failed) {
  if (open == NULL) return;
  tl_impl_close_step(&open->step, open->last_row_ns, has_failed);
  *open = open_statements[--open_count];
}

void end_open_statements(void) {
  while (open_count != 0) end_statement(&open_statements[0], false);
}

static void begin_statement(Call* call, const SqliteApi* api, sqlite3_stmt* statement) {
  Query query;
  prepare_query(&query, "sqlite", api->sqlite3_sql(statement));
  end_statement(find_open(statement), false);
  const tl_step step = open_query_step(&query, 0);
  if (step.id != 0) {
    if (open_count == kMaxOpenStatements) end_statement(&open_statements[0], false);
    open_statements[open_count++] = (OpenStatement){statement, step, TL_IMPL_NOW};
  }
  begin_query_zone(call, &query);
}

// SQLite runs statements of its own, as it reads a schema.
static bool is_recorded(void) {
  return !is_inside(kInSqlite) && RECORDS(AutoDatabases);
}

EXPORTED int sqlite3_step(sqlite3_stmt* statement) {
  const SqliteApi* api = bind_sqlite(CALLER);
  if (api->sqlite3_step == NULL) return SQLITE_MISUSE;
  if (statement == NULL || !is_recorded()) return api->sqlite3_step(statement);
  CALL(call, kInSqlite);
  if (api->sqlite3_stmt_busy(statement) != 0) {
    BEGIN_ZONE(call, AutoDatabases, TL_TRAIT_NONE, "(sqlite)next row");
  } else {
    begin_statement(&call, api, statement);
  }
  const int result = api->sqlite3_step(statement);
  OpenStatement* open = find_open(statement);
  if (open == NULL) return result;
  open->last_row_ns = tl_now_ns();
  if (result != SQLITE_ROW) end_statement(open, result != SQLITE_DONE);
  return result;
}

EXPORTED int sqlite3_reset(sqlite3_stmt* statement) {
  end_statement(find_open(statement), false);
  return bind_sqlite(CALLER)->sqlite3_reset(statement);
}

EXPORTED int sqlite3_finalize(sqlite3_stmt* statement) {
  end_statement(find_open(statement), false);
  return bind_sqlite(CALLER)->sqlite3_finalize(statement);
}

EXPORTED int sqlite3_exec(sqlite3* database, const char* sql,
                          int (*on_row)(void*, int, char**, char**), void* user, char** error) {
  const SqliteApi* api = bind_sqlite(CALLER);
  if (api->sqlite3_exec == NULL) return SQLITE_MISUSE;
  if (!is_recorded()) return api->sqlite3_exec(database, sql, on_row, user, error);
  CALL(call, kInSqlite);
  Query query;
  prepare_query(&query, "sqlite", sql);
  call.step = open_query_step(&query, 0);
  begin_query_zone(&call, &query);
  const int result = api->sqlite3_exec(database, sql, on_row, user, error);
  tl_impl_close_step(&call.step, TL_IMPL_NOW, result != SQLITE_OK);
  return result;
}

static void begin_preparing(Call* call) {
  if ((call->outer_libraries & kInSqlite) != 0 || !RECORDS(AutoDatabases)) return;
  add_step(call, "prepare", TL_CATEGORY_QUERY, 0);
  BEGIN_ZONE(*call, AutoDatabases, TL_TRAIT_NONE, "(sqlite)prepare");
}

EXPORTED int sqlite3_prepare_v2(sqlite3* database, const char* sql, int bytes,
                                sqlite3_stmt** statement, const char** rest) {
  CALL(call, kInSqlite);
  begin_preparing(&call);
  return bind_sqlite(CALLER)->sqlite3_prepare_v2(database, sql, bytes, statement, rest);
}

EXPORTED int sqlite3_prepare_v3(sqlite3* database, const char* sql, int bytes, unsigned flags,
                                sqlite3_stmt** statement, const char** rest) {
  CALL(call, kInSqlite);
  begin_preparing(&call);
  return bind_sqlite(CALLER)->sqlite3_prepare_v3(database, sql, bytes, flags, statement, rest);
}

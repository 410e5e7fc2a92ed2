// A query of libpq is a request to a server, so outside a transaction it starts one. The text of an
// error may quote values, and is not stored.

#include "preload/core/library.h"
#include "preload/databases/libpq.h"
#include "preload/databases/sessions.h"

// clang-format off
#define POSTGRES_FUNCTIONS(X) \
  X(PQexec) X(PQexecParams) X(PQprepare) X(PQexecPrepared) X(PQsendQuery) X(PQsendQueryParams) \
  X(PQsendPrepare) X(PQsendQueryPrepared) X(PQgetResult) X(PQresultStatus) X(PQconnectdb) \
  X(PQconnectdbParams) X(PQfinish)
// clang-format on

typedef struct PostgresApi {
  POSTGRES_FUNCTIONS(LIBRARY_FIELD)
} PostgresApi;

static void* fail(void) {
  return NULL;
}

LIBRARY(PostgresApi, bind_postgres, POSTGRES_FUNCTIONS, fail, false)

static const char kSystem[] = "postgresql";

// libpq calls its own functions.
static bool is_recorded(const Call* call) {
  return (call->outer_libraries & kInPostgres) == 0 && RECORDS(AutoDatabases);
}

static bool is_failure(const PostgresApi* api, const PGresult* result) {
  const int status = api->PQresultStatus(result);
  return status == kResultBadResponse || status == kResultFatalError;
}

// Returns whether it is recorded.
static bool begin_query(Call* call, const char* text, const char* summary, uint32_t step_options) {
  if (!is_recorded(call)) return false;
  Query query;
  prepare_query(&query, kSystem, text);
  if (summary != NULL) query.summary = summary;
  call->step = open_query_step(&query, step_options | TL_IMPL_STEP_MAY_BE_ROOT);
  if (summary == NULL) {
    begin_query_zone(call, &query);
  } else {
    BEGIN_ZONEF(*call, AutoDatabases, TL_TRAIT_NONE, "(postgresql)prepare %s", query.text);
  }
  return true;
}

// Running a query discards the results that were left unread.
static void begin_blocking(Call* call, PGconn* connection, const char* text, const char* summary) {
  if ((call->outer_libraries & kInPostgres) != 0) return;
  while (oldest_sent(connection) != NULL) end_oldest_sent(connection);
  begin_query(call, text, summary, 0);
}

#define RUN(text, summary, original_call)                               \
  const PostgresApi* api = bind_postgres(CALLER);                       \
  CALL(call, kInPostgres);                                              \
  begin_blocking(&call, connection, text, summary);                     \
  PGresult* result = api->original_call;                                \
  tl_impl_close_step(&call.step, TL_IMPL_NOW, is_failure(api, result)); \
  return result

#define SEND(text, summary, original_call)                                                        \
  CALL(call, kInPostgres);                                                                        \
  const char* sent_text = (text);                                                                 \
  const bool is_begun = begin_query(&call, sent_text, summary, TL_IMPL_STEP_MAY_BE_AWAITED);      \
  const int is_sent = bind_postgres(CALLER)->original_call;                                       \
  if (is_begun && is_sent) note_sent(connection, sent_text != NULL ? sent_text : "", &call.step); \
  tl_impl_close_step(&call.step, TL_IMPL_NOW, true);                                              \
  return is_sent

#define VALUE_ARGUMENTS values, lengths, formats, result_format

EXPORTED PGresult* PQexec(PGconn* connection, const char* sql) {
  RUN(sql, NULL, PQexec(connection, sql));
}

EXPORTED PGresult* PQexecParams(PGconn* connection, const char* sql, int count,
                                const unsigned* types, VALUES) {
  RUN(sql, NULL, PQexecParams(connection, sql, count, types, VALUE_ARGUMENTS));
}

EXPORTED PGresult* PQprepare(PGconn* connection, const char* name, const char* sql, int count,
                             const unsigned* types) {
  note_prepared(connection, name, sql);
  RUN(sql, "prepare", PQprepare(connection, name, sql, count, types));
}

EXPORTED PGresult* PQexecPrepared(PGconn* connection, const char* name, int count, VALUES) {
  RUN(prepared_text(connection, name), NULL,
      PQexecPrepared(connection, name, count, VALUE_ARGUMENTS));
}

EXPORTED int PQsendQuery(PGconn* connection, const char* sql) {
  SEND(sql, NULL, PQsendQuery(connection, sql));
}

EXPORTED int PQsendQueryParams(PGconn* connection, const char* sql, int count,
                               const unsigned* types, VALUES) {
  SEND(sql, NULL, PQsendQueryParams(connection, sql, count, types, VALUE_ARGUMENTS));
}

EXPORTED int PQsendPrepare(PGconn* connection, const char* name, const char* sql, int count,
                           const unsigned* types) {
  note_prepared(connection, name, sql);
  SEND(sql, "prepare", PQsendPrepare(connection, name, sql, count, types));
}

EXPORTED int PQsendQueryPrepared(PGconn* connection, const char* name, int count, VALUES) {
  SEND(prepared_text(connection, name), NULL,
       PQsendQueryPrepared(connection, name, count, VALUE_ARGUMENTS));
}

// Each query's results end with a null one, which the program may ask for much later.
EXPORTED PGresult* PQgetResult(PGconn* connection) {
  const PostgresApi* api = bind_postgres(CALLER);
  SentQuery* sent = is_inside(kInPostgres) ? NULL : oldest_sent(connection);
  if (sent == NULL) return api->PQgetResult(connection);
  CALL(call, kInPostgres);
  BEGIN_ZONEF(call, AutoDatabases, TL_TRAIT_STALL, "(postgresql)result of %s", sent->text);
  PGresult* result = api->PQgetResult(connection);
  if (result == NULL) {
    end_oldest_sent(connection);
  } else if (api->PQresultStatus(result) != kResultPipelineSync) {
    sent->last_result_ns = tl_now_ns();
    sent->has_failed = sent->has_failed || is_failure(api, result);
    if (sent->origin.kind == kLoanOfRequest) lend(&sent->origin);
  }
  return result;
}

// Its settings may hold a password.
static void begin_connecting(Call* call) {
  if (!is_recorded(call)) return;
  add_step(call, "connect to the database", TL_CATEGORY_CONNECT, 0);
  BEGIN_ZONE(*call, AutoDatabases, TL_TRAIT_STALL, "(postgresql)connect");
}

EXPORTED PGconn* PQconnectdb(const char* settings) {
  CALL(call, kInPostgres);
  begin_connecting(&call);
  return bind_postgres(CALLER)->PQconnectdb(settings);
}

EXPORTED PGconn* PQconnectdbParams(const char* const* keys, const char* const* values,
                                   int expands) {
  CALL(call, kInPostgres);
  begin_connecting(&call);
  return bind_postgres(CALLER)->PQconnectdbParams(keys, values, expands);
}

EXPORTED void PQfinish(PGconn* connection) {
  end_session(connection);
  bind_postgres(CALLER)->PQfinish(connection);
}

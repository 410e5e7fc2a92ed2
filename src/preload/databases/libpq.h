// The part of libpq's interface that is wrapped, so that the build does not need its headers.

#pragma once

typedef struct pg_conn PGconn;
typedef struct pg_result PGresult;

enum { kResultBadResponse = 5, kResultFatalError = 7, kResultPipelineSync = 10 };

#define VALUES const char *const *values, const int *lengths, const int *formats, int result_format

PGresult* PQexec(PGconn* connection, const char* sql);
PGresult* PQexecParams(PGconn* connection, const char* sql, int count, const unsigned* types,
                       VALUES);
PGresult* PQprepare(PGconn* connection, const char* name, const char* sql, int count,
                    const unsigned* types);
PGresult* PQexecPrepared(PGconn* connection, const char* name, int count, VALUES);
int PQsendQuery(PGconn* connection, const char* sql);
int PQsendQueryParams(PGconn* connection, const char* sql, int count, const unsigned* types,
                      VALUES);
int PQsendPrepare(PGconn* connection, const char* name, const char* sql, int count,
                  const unsigned* types);
int PQsendQueryPrepared(PGconn* connection, const char* name, int count, VALUES);
PGresult* PQgetResult(PGconn* connection);
int PQresultStatus(const PGresult* result);
PGconn* PQconnectdb(const char* settings);
PGconn* PQconnectdbParams(const char* const* keys, const char* const* values, int expands);
void PQfinish(PGconn* connection);

#pragma once

#ifdef __cplusplus
extern "C" {
#endif

enum { kSummaryBytes = 80 };

// "SELECT photos": the statement's first word and its first table. It has none of its values.
void summarise_sql(const char* sql, char summary[kSummaryBytes]);

#ifdef __cplusplus
}
#endif

#include "preload/databases/query.h"

#include <string.h>

#include "preload/core/loan.h"

void prepare_query(Query* query, const char* system, const char* text) {
  query->system = system;
  query->text = text != NULL ? text : "";
  char* summary = stpcpy(stpcpy(stpcpy(query->zone_name, "("), system), ")");
  summarise_sql(query->text, summary);
  query->summary = summary;
}

void begin_query_zone(Call* call, const Query* query) {
  call->level = tl_impl_begin_rationed(&tl_impl_group_AutoDatabases, query->zone_name);
  TL_LABEL("%s", query->text);
}

tl_step open_query_step(const Query* query, uint32_t step_options) {
  live_context();
  const tl_step step = tl_impl_open_step(query->summary, TL_CATEGORY_QUERY, step_options);
  if (step.id == 0) return step;
  tl_impl_describe_step(&step, "db.system.name", tl_impl_name_of(query->system));
  tl_impl_describe_step(&step, "db.query.text", tl_impl_name_of(query->text));
  return step;
}

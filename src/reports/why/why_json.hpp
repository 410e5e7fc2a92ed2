#pragma once

// The fields of `why --json`, as docs/why.md lists them.

#include "analysis/why/hitches.hpp"
#include "reports/json_writer.hpp"
#include "reports/why/why_words.hpp"

namespace tickline::reports {

void write_path(JsonWriter& json, const store::Catalog& catalog, const char* key,
                const analysis::CallPath& path);
// `set`, `set_path` and `set_id`, or `zone` and `zone_path`.
void write_source(JsonWriter& json, const analysis::FrameSource& source);
void write_explanation(JsonWriter& json, const store::Catalog& catalog,
                       const analysis::Explanation& explanation);
void write_no_explanation(JsonWriter& json);
void write_narration(JsonWriter& json, const store::Catalog& catalog,
                     const analysis::Explanation& explanation, const Narration& narration);
// What a group's members have in common. `title` stands in for a cause that is missing.
void write_group_cause(JsonWriter& json, const store::Catalog& catalog,
                       const std::optional<analysis::Cause>& first_cause, const char* title);
void write_survey(JsonWriter& json, const store::Catalog& catalog,
                  const analysis::HitchSurvey& survey);

}  // namespace tickline::reports

#pragma once

// The fields of `why --json`, as docs/why.md lists them.

#include "analysis/why/hitches.hpp"
#include "reports/json_writer.hpp"

namespace tickline::reports {

// `set`, `set_path` and `set_id`, or `zone` and `zone_path`.
void write_source(JsonWriter& json, const analysis::FrameSource& source);
void write_explanation(JsonWriter& json, const store::Catalog& catalog,
                       const analysis::Explanation& explanation);
void write_survey(JsonWriter& json, const store::Catalog& catalog,
                  const analysis::HitchSurvey& survey);

}  // namespace tickline::reports

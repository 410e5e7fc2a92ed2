#pragma once

// What `why` found, as the fields of a JSON object and as text.

#include "reports/why/underrun_request.hpp"
#include "reports/why/why_request.hpp"

namespace tickline::reports {

void write_answer(JsonWriter& json, const store::Catalog& catalog, const WhyFindings& findings);
std::string answer_text(const store::Catalog& catalog, const WhyFindings& findings,
                        const Style& style);

void write_answer(JsonWriter& json, const store::Catalog& catalog,
                  const UnderrunFindings& findings);
std::string answer_text(const store::Catalog& catalog, const UnderrunFindings& findings,
                        const Style& style);

}  // namespace tickline::reports

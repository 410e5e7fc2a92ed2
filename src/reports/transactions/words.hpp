#pragma once

// How every answer about transactions spells their parts, as text and as JSON.

#include <string>

#include "analysis/transactions/survey.hpp"
#include "reports/json_writer.hpp"

namespace tickline::reports {

const char* outcome_name(analysis::Outcome outcome);
// With a space for the underscore.
std::string outcome_text(analysis::Outcome outcome);

// `(path)name`.
std::string name_text(const analysis::Label& label);
// "app 12.0 ms (40.0%), network 18.0 ms (60.0%)", the largest first.
std::string breakdown_text(const analysis::Breakdown& breakdown);
// "parent, serve".
std::string missing_text(analysis::MissingSet missing);
std::string percent_text(double share);
// With its sign.
std::string signed_duration(Nanos duration_ns);
// "cache = miss".
std::string factor_text(const analysis::Factor& factor);

// These write fields into an open object.
void write_name(JsonWriter& json, const analysis::Label& label);
void write_label(JsonWriter& json, const analysis::Label& label);
void write_breakdown(JsonWriter& json, const analysis::Breakdown& breakdown);
void write_missing(JsonWriter& json, analysis::MissingSet missing);
void write_identity(JsonWriter& json, TraceId trace, StepId root, const analysis::Label& label,
                    analysis::Outcome outcome, Nanos start_ns);
void write_row(JsonWriter& json, const analysis::Survey& survey, const analysis::Label& label,
               const analysis::TransactionRow& row);
void write_factor(JsonWriter& json, const analysis::Survey& survey, const analysis::Factor& factor);
// Its counts, percentiles and breakdown.
void write_summary(JsonWriter& json, const analysis::TransactionGroup& group);

}  // namespace tickline::reports

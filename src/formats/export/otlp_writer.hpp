#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/export/export.hpp"
#include "formats/export/json_text.hpp"
#include "model/steps.hpp"
#include "store/read/export_job.hpp"

namespace tickline::formats {

// Spells OTLP spans, and gathers them by process into requests.
class OtlpWriter {
 public:
  struct Head {
    ProcessId process{};
    TraceId trace;
    StepId id = 0;
    StepId parent = 0;
    std::string_view name;
    int kind = 1;        // SpanKind.
    Nanos start_ns = 0;  // In capture time.
    Nanos duration_ns = 0;
  };

  OtlpWriter(store::ExportJob& job, const OtlpOptions& options);

  // A span is begin(), its attributes, end_attributes(), further fields in text(), and end().
  AttributeText begin(const Head& head);
  void end_attributes() { *spans_ += ']'; }
  std::string& text() { return *spans_; }
  void end();
  void finish();

  // In quotes, as 64-bit numbers are.
  void append_time(std::string& out, Nanos capture_ns) const;

 private:
  void write_resource(ProcessId id);
  void write_pending();

  store::ExportJob& job_;
  std::size_t request_bytes_;
  Nanos epoch_ns_;  // The Unix time of the capture's 0.
  std::string warning_counts_;
  std::vector<bool> has_namesake_;
  std::map<ProcessId, std::string> pending_;
  std::size_t pending_bytes_ = 0;
  std::string* spans_ = nullptr;  // Of the span at hand.
  std::size_t span_at_ = 0;
  bool is_request_open_ = false;
  bool has_request_ = false;
};

}  // namespace tickline::formats

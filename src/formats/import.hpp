#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/wanted.hpp"
#include "model/progress.hpp"
#include "model/sink.hpp"

namespace tickline::record {
class ClockNetwork;
}

namespace tickline::formats {

class Input;

// Delivers a trace or a spool file of any supported format, told by its content. The path "-" is
// standard input. The caller commits. For several files see join/join.hpp.
//
// Damage is reported to the sink. A file with nothing usable throws Error("<path>: <cause>").
void import_trace(const std::string& path, Sink& sink, const ProgressCallback& progress);
// The same, for a caller that has peeked at the contents.
void import_trace(Input& input, Sink& sink, const ProgressCallback& progress, Wanted wanted = {});

bool is_spool(Input& input);

// Hands each of several files to the importer of its format.
class TraceImport {
 public:
  TraceImport(Sink& sink, record::ClockNetwork& clocks);
  ~TraceImport();

  // Any supported format but a spool. Throws as import_trace() does.
  void read(Input& input, const ProgressCallback& progress, Wanted wanted = {});
  // It is opened a few times, last in finish().
  void add_spool(std::string name, std::function<std::unique_ptr<Input>()> open);
  // Delivers what had to wait for the last file, and returns the names of the spools that were
  // left out as repeated. The caller settles the clocks afterwards.
  std::vector<std::string> finish(const ProgressCallback& progress);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tickline::formats

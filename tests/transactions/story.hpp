#pragma once

#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "analysis/transactions/transaction.hpp"
#include "store/writer.hpp"
#include "support/temp_folder.hpp"

namespace tickline::test {

inline constexpr Nanos kMs = 1'000'000;

using Lines = std::vector<std::string>;

// A step, as a test tells it.
struct Told {
  using Value = std::variant<std::int64_t, double, bool, std::string>;

  std::string name;
  StepId id = 0;
  StepId parent = 0;
  Nanos start_ns = 0;
  Nanos end_ns = 0;
  StepKind kind = StepKind::kWork;
  Category category = Category::kApp;
  StepId cause = 0;
  std::string service = "app";
  bool is_awaited = true;  // If so, and it is imported, the times decide.
  bool finished = true;
  bool has_error = false;
  std::map<std::string, Value> attributes;
};

enum class Source { kTracked, kImported };

// Writes traces into a capture. Their ids count from 1.
class Story {
 public:
  explicit Story(Source source);

  // Before the service's first step: its clock was fitted to the main one.
  void give_clock(const std::string& service, Nanos offset_ns, Nanos error_ns);
  void add_trace(const std::vector<Told>& steps, Nanos at_ns = 0);

  // These two finish the capture.
  const std::string& path();
  void visit(const analysis::VisitTransaction& visit);

 private:
  TrackId track_of(const std::string& service, ClockId clock = kMainClock);

  TempFolder folder_;
  std::string path_ = folder_.file("story.tickline");
  Source source_;
  std::unique_ptr<store::Writer> writer_;
  std::map<std::string, TrackId> tracks_;
  std::uint64_t traces_ = 0;
};

}  // namespace tickline::test

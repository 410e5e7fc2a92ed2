#pragma once

#include <cstdint>
#include <vector>

#include "formats/spans/records.hpp"

namespace tickline::formats::spans {

// Checks the spans of each trace against each other. Afterwards their ids are unique, their parents
// form no cycle, and no producer awaits its consumer.
class FamilyCheck {
 public:
  FamilyCheck(RecordFeeder& corrections, Problems& problems)
      : corrections_(corrections), problems_(problems) {}

  // The spans of a trace come together.
  void add(TraceId trace, const Relative& span);
  void finish();

 private:
  enum class Visit : std::uint8_t { kNotYet, kOnPath, kDone };

  struct Member {
    Relative given;
    Correction result;
    Member* heir = nullptr;  // Takes its children.
    Member* parent = nullptr;
    Visit visit = Visit::kNotYet;
  };

  void drop_duplicates();
  void separate_shared_ids();
  StepId new_id();
  void find_parents();
  void break_cycles();
  Member* find(StepId id);

  RecordFeeder& corrections_;
  Problems& problems_;
  TraceId trace_;
  bool is_huge_ = false;
  std::vector<Member> members_;
  std::uint64_t new_id_count_ = 0;
};

}  // namespace tickline::formats::spans

#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "store/reader.hpp"

namespace tickline::store {

// What the writers of all formats share: the range, the text on its way out, progress and warnings.
class ExportJob {
 public:
  using Count = std::int64_t CaptureInfo::*;
  using Write = std::function<void(std::string_view)>;

  ExportJob(Reader& from, TimeRange within, Write write, ProgressCallback progress);

  // The kinds of event that the format holds. The capture's others give a warning each.
  void declare_held(std::initializer_list<Count> kinds, std::string_view advice);
  // Call it after each event, line or row. It passes the text on once there is enough.
  void note_item() {
    if (++item_count_ % kItemsBetweenReports == 0) report_progress();
    if (text.size() >= kPieceBytes) flush();
  }
  void flush();
  // Nothing for a count of 0.
  void warn(std::string code, std::string message, std::int64_t count);

  std::int64_t item_count() const { return item_count_; }
  const std::vector<Warning>& warnings() const { return warnings_; }

  Reader& reader;
  const TimeRange range;
  std::string text;

 private:
  static constexpr std::int64_t kItemsBetweenReports = 4096;
  static constexpr std::size_t kPieceBytes = 256U << 10;

  void report_progress() const;

  Write write_;
  ProgressCallback progress_;
  std::int64_t item_count_ = 0;
  double expected_items_ = 0;
  std::vector<Warning> warnings_;
};

}  // namespace tickline::store

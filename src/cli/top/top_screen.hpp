#pragma once

#include <deque>

#include "cli/command.hpp"
#include "cli/top/top_page.hpp"
#include "reports/table/hitch_log.hpp"
#include "reports/table/top_report.hpp"

namespace tickline::cli {

// `top` on a terminal: follows a capture and answers to keys.
class TopScreen {
 public:
  // Checks the arguments, and then waits for the file.
  explicit TopScreen(const Arguments& arguments);

  // Until the user quits.
  void run();

 private:
  enum class View { kTable, kHitches, kHelp };

  // Returns false to quit.
  bool press(int pressed);
  bool scroll(int pressed);
  void show(View view);
  void choose_group(std::ptrdiff_t step);
  void toggle_group();
  void choose_next_set();
  void toggle_pause();
  void restart_hitches();

  void refresh(std::size_t width);
  void read_groups(const store::Catalog& catalog);
  void read_table(store::Reader& reader, std::size_t width);
  void read_hitches(store::Reader& reader, std::size_t width);
  std::string mode_text() const;

  reports::TableRequest request_;
  TimeRange asked_range_;
  reports::HitchLog log_;
  FollowedCapture capture_;
  TopPage page_;
  View view_ = View::kTable;
  bool is_stale_ = true;

  // From the last snapshot.
  std::int64_t recordings_ = 0;
  std::optional<FrameSetId> shown_set_;
  std::size_t set_count_ = 0;
  std::optional<Nanos> last_frame_ns_;
  std::deque<std::string> hitch_entries_;  // The newest first.
};

}  // namespace tickline::cli

#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/events.hpp"
#include "reports/arguments.hpp"

namespace tickline::store {
class Reader;
}

namespace tickline::reports {

struct Style {
  bool json = false;
  std::size_t width = 0;   // Of the terminal, or 0 if there is none.
  bool over_http = false;  // The asker is a browser, so work and size have limits.
  // If set, an answer of any size may pass its start through here in pieces, ahead of its body.
  std::function<void(std::string_view)> stream;
  // Lends a second capture: the file of this name or, over HTTP, the server's own baseline.
  std::function<void(const std::string& name, const std::function<void(store::Reader&)>& read)>
      read_baseline;
};

struct Answer {
  std::string body;
  std::vector<Warning> warnings;  // To show beside text; JSON holds them itself.
  bool is_binary = false;
  bool is_breach = false;  // A budget was broken.
  std::string failure;     // If set, the body is shown and then the command fails with this cause.
};

using Query = std::function<Answer(store::Reader& reader)>;

// A question about a capture, as every front offers it.
struct Report {
  std::string_view name;
  std::string_view summary;
  std::string_view examples;
  std::vector<Option> options;
  // Checks the arguments before the capture is opened, which may mean a long import.
  Query (*prepare)(const Arguments& arguments, const Style& style);
  bool on_command_line = true;  // The others serve only the viewer.
  bool has_route = true;        // False if its options name files.
  bool compares = false;        // The front adds the captures' names as "baseline" and "file".
};

std::span<const Report> all_reports();

Report info_report();
Report search_report();
Report sql_report();
Report stats_report();
Report tree_report();

// Each of these lists the reports of one folder.
std::vector<Report> activity_reports();
std::vector<Report> frame_reports();
std::vector<Report> gate_reports();
std::vector<Report> table_reports();
std::vector<Report> viewer_reports();

}  // namespace tickline::reports

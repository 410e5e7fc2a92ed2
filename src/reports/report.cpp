#include "reports/report.hpp"

#include <array>

#include "reports/viewer/viewer_reports.hpp"

namespace tickline::reports {

std::span<const Report> all_reports() {
  static const std::array reports{
      info_report(),   stats_report(),    tree_report(),   sql_report(),
      layout_report(), timeline_report(), item_report(),   messages_report(),
      links_report(),  frame_report(),    search_report(),
  };
  return reports;
}

}  // namespace tickline::reports

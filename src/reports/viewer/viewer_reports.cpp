#include "reports/viewer/viewer_reports.hpp"

namespace tickline::reports {

std::vector<Report> viewer_reports() {
  return {layout_report(),   timeline_report(), item_report(),
          messages_report(), links_report(),    frame_report()};
}

}  // namespace tickline::reports

#include "reports/report.hpp"

#include "reports/cycles/cycle_reports.hpp"
#include "reports/transactions/transaction_reports.hpp"
#include "reports/utilization/mmu_report.hpp"

namespace tickline::reports {
namespace {

std::vector<Report> gather_reports() {
  std::vector<Report> all{info_report(), stats_report(), tree_report(),        search_report(),
                          sql_report(),  mmu_report(),   transactions_report()};
  for (const auto family : {frame_reports, cycle_reports, table_reports, activity_reports,
                            gate_reports, viewer_reports}) {
    for (Report& report : family()) all.push_back(std::move(report));
  }
  return all;
}

}  // namespace

std::span<const Report> all_reports() {
  static const std::vector<Report> reports = gather_reports();
  return reports;
}

}  // namespace tickline::reports

#include "record/control/control.hpp"

namespace tickline::record {

Control::Control(const RecordOptions& options) : options_(options), overlay_(options.stat_table) {
  try {
    if (!options.capture_path.empty()) socket_.emplace(options.capture_path);
  } catch (const Error& error) {
    options_.on_notice(error.what());
  }
}

void Control::poll(Collector& collector) {
  if (socket_) socket_->serve([&](const GroupRule& rule) { collector.switch_groups(rule); });
  try {
    overlay_.poll(collector);
  } catch (const Error& error) {
    options_.on_notice(std::string("the program's table of stats has stopped: ") + error.what());
  }
}

}  // namespace tickline::record

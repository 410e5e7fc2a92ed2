#include "record/control/control.hpp"

namespace tickline::record {

Control::Control(const RecordOptions& options) : options_(options), overlay_(options.stat_table) {
  listen();
}

void Control::listen() {
  try {
    if (!options_.capture_path.empty()) socket_.emplace(options_.capture_path);
  } catch (const Error& error) {
    options_.on_notice(error.what());
  }
}

void Control::poll(Collector& collector, RemoteCollector* remote) {
  if (socket_) {
    socket_->serve([&](const GroupRule& rule) {
      collector.switch_groups(rule);
      if (remote != nullptr) remote->tell_group_rules();
    });
    if (options_.rotates && socket_->is_of_another_file(options_.capture_path)) listen();
  }
  try {
    overlay_.poll(collector);
  } catch (const Error& error) {
    options_.on_notice(std::string("the program's table of stats has stopped: ") + error.what());
  }
}

}  // namespace tickline::record

#pragma once

#include <optional>

#include "record/control/control_socket.hpp"
#include "record/control/overlay.hpp"
#include "record/recorder.hpp"
#include "record/remote/remote_collector.hpp"

namespace tickline::record {

// Serves those who talk to a running recording. A failure becomes a notice, and recording goes on.
class Control {
 public:
  explicit Control(const RecordOptions& options);

  // Never waits.
  void poll(Collector& collector, RemoteCollector* remote);

 private:
  void listen();

  const RecordOptions& options_;
  std::optional<ControlSocket> socket_;
  Overlay overlay_;
};

}  // namespace tickline::record

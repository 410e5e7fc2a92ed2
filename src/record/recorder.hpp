#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/sink.hpp"
#include "record/attach/attachment.hpp"
#include "record/control/control_socket.hpp"
#include "record/kernel/kernel_source.hpp"
#include "record/launch/preloading.hpp"
#include "record/launch/process_tree.hpp"
#include "record/remote/tcp_listener.hpp"
#include "wire/segment.h"

namespace tickline::record {

struct RecordProgress {
  Nanos elapsed_ns = 0;
  std::size_t live_processes = 0;
  std::uint64_t event_bytes = 0;
  std::uint64_t dropped_events = 0;
};

struct RecordOptions {
  std::vector<std::string> command;  // May be empty, if it listens or attaches.
  bool lossless = false;
  std::uint64_t buffer_bytes = kTlDefaultBufferBytes;  // For each process.
  std::vector<GroupRule> group_rules;
  KernelOptions kernel;
  std::optional<AutoOptions> automatic;
  std::optional<AttachOptions> attach;
  std::optional<ListenOptions> listen;
  bool rotates = false;      // The sink changes files at commits, and gets them without news too.
  std::string capture_path;  // If given, switch_group() reaches this recording by it.
  // What tl_read_stats() gives a process. It is called on a thread of its own.
  std::function<std::vector<tl_stat_row>(pid_t pid)> stat_table;
  // These are called on the thread that runs the recorder. A notice is a line that cannot wait.
  std::function<void(const RecordProgress& progress)> on_progress = [](const RecordProgress&) {};
  std::function<void(const std::string& line)> on_notice = [](const std::string&) {};
  std::function<void()> on_finishing = [] {};  // What is left is to store the events that wait.
  // Returns true to keep a signal that this process got from the command.
  std::function<bool(int number)> takes_signal = [](int) { return false; };
  std::function<void(int number)> on_fatal_signal = [](int) {};  // It has ended the command.
};

struct RecordResult {
  int status = 0;                              // The command's; 128 + n after signal n.
  int fatal_signal = 0;                        // What ended the command, or 0.
  std::int64_t processes = 0;                  // Those that were instrumented.
  std::optional<std::string> why_no_switches;  // If they were asked for.
  // Why the sink stopped taking events. It was given as a notice, and the command ran on.
  std::optional<std::string> failure;
};

// Runs a command, and records it, its descendants and the programs that connect. Without a command
// it runs until a signal. From its construction to its end it holds off
// the signals that would end this process, so keep it until the sink's file is finished.
class Recorder {
 public:
  // Throws LaunchError if there is no such program or it cannot be attached to, and an Error if
  // samples are refused or it cannot listen. The same thread must go on to call run().
  explicit Recorder(RecordOptions options);

  // With its real port. Empty if it does not listen.
  std::string listening_address() const { return listener_ ? listener_->address() : ""; }

  // Throws LaunchError if the program cannot be started.
  RecordResult run(Sink& sink);

 private:
  std::vector<std::string> prepare_command(const std::string& setting, Sink& sink) const;

  RecordOptions options_;
  SignalRelay signals_;
  std::optional<KernelSource> kernel_;
  std::optional<TcpListener> listener_;
  std::optional<Preloading> preloading_;
  std::optional<Attachment> attachment_;
};

}  // namespace tickline::record

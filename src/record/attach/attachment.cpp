#include "record/attach/attachment.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "record/attach/process_facts.hpp"
#include "record/launch/process_tree.hpp"
#include "wire/attach.h"

namespace tickline::record {
namespace {

constexpr timeval kAnswerTimeout{.tv_sec = 10};
constexpr std::string_view kIsStopped = "it is stopped; let it continue first";

[[noreturn]] void refuse(pid_t pid, std::string_view cause) {
  throw LaunchError(fmt::format("cannot attach to process {}: {}", pid, cause));
}

ProcessFacts check_process(pid_t pid) {
  const std::optional<ProcessFacts> facts = process_facts(pid);
  if (!facts) refuse(pid, "there is no such process");
  if (facts->has_ended) refuse(pid, "it has ended");
  if (facts->process != pid)
    refuse(pid, fmt::format("that is a thread of process {}", facts->process));
  if (facts->user != geteuid()) {
    refuse(pid, fmt::format("it belongs to another user (uid {}); run tickline as that user",
                            facts->user));
  }
  return *facts;
}

bool shares_network_namespace(pid_t pid) {
  std::error_code unknown;
  const auto theirs = std::filesystem::read_symlink(fmt::format("/proc/{}/ns/net", pid), unknown);
  return unknown || theirs == std::filesystem::read_symlink("/proc/self/ns/net", unknown);
}

std::string why_nobody_listens(pid_t pid) {
  const std::vector<ThreadFacts> threads = threads_of(pid);
  const auto has_thread = [&](std::string_view name) {
    return std::ranges::any_of(threads, [&](const ThreadFacts& thread) {
      return thread.tid != pid && thread.name == name;
    });
  };
  if (has_thread("tickline-attach")) {
    return shares_network_namespace(pid)
               ? "it has closed the runtime's descriptors"
               : "it is in another network namespace; run tickline in there, as with nsenter";
  }
  if (has_thread("tickline"))
    return "it is being recorded already: it has a ring, a spool or a connection of its own";
  if (std::ranges::any_of(mappings_of(pid), [](const Mapping& mapping) {
        return mapping.place.path.starts_with("/memfd:tickline");
      })) {
    return "it is being recorded already by the tickline that started it, or it is a forked child "
           "that has not called tl_allow_attach() itself";
  }
  return "it has not allowed that; it must call tl_allow_attach(), or start "
         "with " TL_ATTACH_VARIABLE "=1";
}

FileDescriptor connect_to(pid_t pid, pid_t inner_pid) {
  FileDescriptor connection(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
  if (!connection) throw_system_error("cannot open a socket to attach with");
  for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(connection.get(), SOL_SOCKET, direction, &kAnswerTimeout, sizeof kAnswerTimeout);
  const std::string name = TL_ATTACH_SOCKET_PREFIX + std::to_string(inner_pid);
  sockaddr_un address{.sun_family = AF_UNIX};
  name.copy(address.sun_path + 1, name.size());
  const auto bytes = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + name.size());
  if (connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), bytes) != 0)
    refuse(pid, errno == ECONNREFUSED ? why_nobody_listens(pid) : "it does not answer");
  // Anybody may take such a name. The user is that of the process, which has been checked.
  ucred peer{};
  socklen_t peer_bytes = sizeof peer;
  if (getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &peer_bytes) != 0 ||
      peer.pid != pid) {
    refuse(pid, "another process has the name of its socket");
  }
  return connection;
}

TlAttachAnswer await_consent(pid_t pid, const FileDescriptor& connection) {
  TlAttachAnswer answer{};
  if (recv(connection.get(), &answer, sizeof answer, 0) != sizeof answer) {
    const bool was_interrupted = errno == EINTR;
    refuse(pid, check_process(pid).is_stopped ? kIsStopped
                : was_interrupted             ? "interrupted"
                                              : "it does not answer");
  }
  switch (answer.verdict) {
    case kTlAttachYes:
      return answer;
    case kTlAttachOtherUser:
      refuse(pid, "it belongs to another user; run tickline as that user");
    case kTlAttachBusy:
      refuse(pid, fmt::format("it is being recorded already, by process {}", answer.recorder_pid));
    case kTlAttachLostSegment:
      refuse(pid, "it has closed the runtime's descriptors");
    default:
      refuse(pid, "its runtime is newer than this tickline, and refuses");
  }
}

}  // namespace

Attachment::Attachment(pid_t pid) : pid_(pid) {
  const ProcessFacts facts = check_process(pid);
  connection_ = connect_to(pid, facts.inner_pid);
  if (facts.is_stopped) refuse(pid, kIsStopped);
  await_consent(pid, connection_);
}

Greeting Attachment::begin(bool lossless, const std::string& group_rules) {
  TlAttachRequest request{.lossless = lossless ? 1U : 0U};
  group_rules.copy(request.group_rules, kTlMaxGroupRuleBytes);
  // If this fails, there is no answer, and the cause is looked for then.
  send(connection_.get(), &request, sizeof request, MSG_NOSIGNAL);
  const TlAttachAnswer answer = await_consent(pid_, connection_);
  std::optional<Greeting> greeting = receive_greeting(connection_);
  if (!greeting) refuse(pid_, "it does not answer");
  greeting->first_thread = answer.first_thread;
  greeting->connection = std::move(connection_);
  return std::move(*greeting);
}

}  // namespace tickline::record

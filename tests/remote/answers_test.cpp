// A real program, whose recorder is the test.

#include <fcntl.h>

#include <fstream>

#include "record/remote/stream_packets.hpp"
#include "record/remote/tcp_listener.hpp"
#include "remote/listening.hpp"

namespace tickline::test {
namespace {

std::int64_t peak_resident_kib(pid_t pid) {
  std::ifstream status("/proc/" + std::to_string(pid) + "/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  status >> word;
  return std::stoll(word);
}

TEST(Answers, GroupRulesThatKeepChangingTakeNoMoreMemory) {
  const TempFolder folder;
  record::TcpListener listener({.address = "127.0.0.1:0"});
  const ChildProcess program(
      device({"groups", "await-audit", "say=on", "await=" + folder.file("never")}, "plain_device"),
      {.environment = {"TICKLINE_CONNECT=" + listener.address()}});
  FileDescriptor socket;
  ASSERT_TRUE(eventually([&] {
    if (auto accepted = listener.accept()) socket = std::move(accepted->socket);
    return static_cast<bool>(socket);
  }));
  fcntl(socket.get(), F_SETFL, 0);
  const auto tell = [&](const std::string& rules) {
    const std::string packet =
        record::PacketBuilder(kTlPacketGroupRules).text(rules).number(0).finish();
    EXPECT_EQ(send(socket.get(), packet.data(), packet.size(), MSG_NOSIGNAL), std::ssize(packet));
  };

  const std::int64_t before_kib = peak_resident_kib(program.pid());
  for (int count = 0; count < 300; ++count)  // 18 MB in all.
    tell((count % 2 == 0 ? "+" : "-") + std::string(60'000, '6'));
  tell("+6175646974");  // "audit"
  program.wait_for_output("on");
  EXPECT_LT(peak_resident_kib(program.pid()) - before_kib, 8 << 10);
}

}  // namespace
}  // namespace tickline::test

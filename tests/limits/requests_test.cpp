// Requests to the viewer's server that never end.

#include "capped.hpp"
#include "server/client.hpp"

namespace tickline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Requests : public Capped {
 protected:
  // Sends far more than the server's cap, unless it hangs up first.
  std::string reply_to(std::string_view start, std::string_view repeated) const {
    std::string flood;
    while (flood.size() < kMiB) flood += repeated;
    const Connection connection(view_.port);
    connection.send(start);
    for (int i = 0; i < 1024 && !connection.has_answer(); ++i) connection.send(flood);
    return connection.receive_all();
  }

  View view_{inputs_.write("trace", R"([{"ph":"X","name":"a","pid":1,"tid":1,"ts":1,"dur":1}])"),
             {},
             under_cap(256 * kMiB)};
};

TEST_F(Requests, AnEndlessUrlOrHeaderIsCutShortAndTheServerGoesOn) {
  EXPECT_THAT(reply_to("GET /", "aaaaaaaa"),
              AllOf(StartsWith("HTTP/1.1 414"), HasSubstr("the URL is longer than 8 KiB")));
  const auto is_too_large =
      AllOf(StartsWith("HTTP/1.1 431"), HasSubstr("the headers are longer than 256 KiB"));
  EXPECT_THAT(reply_to("GET / HTTP/1.1\r\nCookie: ", "aaaaaaaa"), is_too_large);
  EXPECT_THAT(reply_to("GET / HTTP/1.1\r\n", "Header: value\r\n"), is_too_large);
  EXPECT_EQ(view_.get("/api/v1/stats").status, 200);
}

TEST_F(Requests, AHeaderThatIsTooLongIsToldItsLimit) {
  const auto with_header_of = [&](std::size_t bytes) {
    return view_.get("/api/v1/status", {"Cookie: " + std::string(bytes - 10, 'a')});
  };
  EXPECT_EQ(with_header_of(8192).status, 200);
  const Response refusal = with_header_of(8193);
  EXPECT_EQ(refusal.status, 431);
  EXPECT_THAT(refusal.body, HasSubstr("a header is longer than 8 KiB"));
}

TEST_F(Requests, AQueryPastALimitIsToldItAndTheWayOut) {
  const auto expect_refusal = [&](const std::string& columns, const std::string& limit) {
    const Response refusal = view_.get("/api/v1/sql?query=SELECT%20" + columns);
    EXPECT_EQ(refusal.status, 400);
    EXPECT_THAT(refusal.body, AllOf(HasSubstr("the limit is " + limit), HasSubstr("tickline sql")));
  };
  expect_refusal("randomblob(3e6)", "2 MiB");
  expect_refusal("like(hex(zeroblob(501)),name)FROM%20zones", "1000 bytes");
  std::string columns = "1";
  for (int i = 0; i < 100; ++i) columns += ",1";
  expect_refusal(columns, "100 columns");
}

TEST_F(Requests, TheLimitIsForEachRequestOfAConnection) {
  const std::string request =
      "GET /api/v1/status HTTP/1.1\r\nHost: localhost\r\nPadding: " + std::string(8000, 'a') +
      "\r\n\r\n";
  const Connection connection(view_.port);
  for (int i = 0; i < 40; ++i) connection.send(request);
  connection.send(get_request("/api/v1/status"));
  const std::string replies = connection.receive_all();
  int count = 0;
  for (std::size_t at = 0; (at = replies.find("HTTP/1.1 200", at)) != std::string::npos; ++at)
    ++count;
  EXPECT_EQ(count, 41);
}

}  // namespace
}  // namespace tickline::test

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "preload/databases/summary.h"
#include "preload/http/stream.h"
#include "preload/http/target.h"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using Lines = std::vector<std::string>;

// Each message as its start line and the size of its body.
Lines messages_in(const std::string& bytes, bool is_reply, Dice& dice) {
  HttpStream stream{.is_reply = is_reply};
  Lines messages;
  std::string start_line;
  for (std::size_t at = 0; at < bytes.size();) {
    // A copy, so that a sanitizer sees a read past the piece.
    const std::string_view cut =
        std::string_view(bytes).substr(at, dice.between(1, dice.one_in(2) ? 3 : 3000));
    const std::vector<char> piece(cut.begin(), cut.end());
    at += piece.size();
    HttpBytes rest{piece.data(), piece.size()};
    for (HttpEvent event{}; (event = next_http_event(&stream, &rest)) != kHttpNeedsBytes;) {
      if (event == kHttpStartLine) start_line = stream.line;
      if (event == kHttpMessageEnd)
        messages.push_back(fmt::format("{:.20} {}", start_line, stream.body_bytes));
      if (event == kHttpLost) return messages.emplace_back("lost"), messages;
    }
  }
  return messages;
}

// Its bodies look like messages. Adds what is expected of it to the list.
std::string random_message(Dice& dice, bool is_reply, Lines& expected) {
  const std::string end = dice.one_in(4) ? "\n" : "\r\n";
  const auto body = [&](std::int64_t least_bytes) {
    std::string text;
    while (text.size() < 300) text += "GET / HTTP/1.1\r\n\r\n0\r\n";
    return text.substr(0, dice.between(least_bytes, 300));
  };
  const std::string start =
      is_reply ? "HTTP/1.1 200 OK"
               : "POST /" + std::string(dice.one_in(3) ? dice.between(2020, 2060) : 3, 'a') +
                     " HTTP/1.1";
  std::string text = start + end + "Cookie: " + std::string(dice.between(0, 5000), 'c') + end;
  std::size_t body_bytes = 0;
  if (dice.one_in(2)) {
    text += "Transfer-encoding: gzip, Chunked" + end + end;
    for (std::int64_t chunks = dice.between(0, 3); chunks > 0; --chunks) {
      const std::string chunk = body(1);
      text += fmt::format("{:X};x=y{}{}{}", chunk.size(), end, chunk, end);
      body_bytes += chunk.size();
    }
    text += "0" + end + (dice.one_in(2) ? "Trailer: 1" + end : "") + end;
  } else {
    const std::string whole = body(0);
    text += fmt::format("CONTENT-LENGTH:\t{}{}{}{}", body_bytes = whole.size(), end, end, whole);
  }
  expected.push_back(fmt::format("{:.20} {}", start, body_bytes));
  return text;
}

TEST(HttpStream, FindsTheMessagesHoweverTheyAreCut) {
  check_property(300, [](Dice& dice, int size) {
    const bool is_reply = dice.one_in(2);
    Lines expected;
    std::string bytes;
    for (int count = 0; count <= size / 20; ++count)
      bytes += random_message(dice, is_reply, expected);
    EXPECT_EQ(messages_in(bytes, is_reply, dice), expected);

    // Whatever damage makes of them, the cuts change nothing.
    for (int count = 0; count < 5; ++count)
      bytes[dice.between(0, std::ssize(bytes) - 1)] = "\n\r :0f\0G"[dice.between(0, 7)];
    EXPECT_EQ(messages_in(bytes, is_reply, dice), messages_in(bytes, is_reply, dice));
  });
}

TEST(HttpStream, GivesUpOnOtherProtocols) {
  Dice dice(1);
  for (const char* bytes :
       {"\x16\x03\x01", "PRI * HTTP/2.0\r\n", "GET key\r\n", "SSH-2.0", "HTTP/1.1 200 OK\r\n",
        "POST / HTTP/1.1\r\nContent-Length: 99999999999999999999\r\n"}) {
    EXPECT_EQ(messages_in(bytes, false, dice), Lines{"lost"}) << bytes;
  }
  EXPECT_EQ(messages_in("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 304 x\r\nContent-Length: 9\r\n\r\n",
                        true, dice),
            (Lines{"HTTP/1.1 100 Continu 0", "HTTP/1.1 304 x 0"}));
}

TEST(HttpTarget, KeepsSecretsAndIdsOutOfNames) {
  const auto describe = [](const char* url) {
    const Target target = split_target(url);
    char name[kRequestNameBytes];
    name_request({"GET", 3}, target.path, name);
    return fmt::format("{}|{}|{}", std::string_view(target.host.text, target.host.bytes), name,
                       std::string_view(target.query.text, target.query.bytes));
  };
  EXPECT_EQ(describe("https://me:p@ss@shop:8080/v2/users/42/a.mp3?q=1#top"),
            "shop:8080|GET /v2/users/{id}/a.mp3|q=1");
  for (const char* url : {"http:/me:secret@shop/a", "http:///me:secret@shop/a", "me:secret@shop/a"})
    EXPECT_EQ(describe(url), "shop|GET /a|") << url;
  for (const char* url : {"http://me:se/cret@shop/a", "http://me:se?cret@shop", "me:se#cret@shop",
                          "http://me:se cret@shop", "http://me:/secret@shop"})
    EXPECT_EQ(describe(url), "|GET /|") << url;
  EXPECT_EQ(describe("http://[::1]/@me"), "[::1]|GET /@me|");
  EXPECT_EQ(describe("shop?to=http://x/y"), "shop|GET /|to=http://x/y");
  EXPECT_EQ(describe("/cart;session=abc?x HTTP/1.1"), "|GET /cart|x");
  EXPECT_EQ(describe("/123e4567-e89b-12d3-a456-426614174000/7.png"), "|GET /{id}/{id}.png|");
  EXPECT_EQ(describe(("/" + std::string(500, 'a')).c_str()).size(), kRequestNameBytes + 1U);
}

TEST(SqlSummary, HasTheVerbAndTheTableButNoValue) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {" /* from x */ select 'from y', a from\n\"main\".photos", "SELECT main.photos"},
      {"-- note\nINSERT OR REPLACE INTO t VALUES (1)", "INSERT t"},
      {"update only t set a = 1", "UPDATE t"},
      {"CREATE TABLE IF NOT EXISTS `a b`(x)", "CREATE a b"},
      {"(SELECT * FROM (SELECT * FROM inner_one))", "SELECT inner_one"},
      {"BEGIN; DELETE FROM t", "BEGIN"},
      {"SELECT $$from secret$$", "SELECT"},
      {"SELECT 'open", "SELECT"},
      {"SELECT $1 FROM t", "SELECT t"},
      {"SELECT 1 FROM " + std::string(200, 't'), "SELECT"},
      {"", "SQL"}};
  for (const auto& [sql, expected] : cases) {
    char summary[kSummaryBytes];
    summarise_sql(sql.c_str(), summary);
    EXPECT_EQ(summary, expected);
  }
}

}  // namespace
}  // namespace tickline::test

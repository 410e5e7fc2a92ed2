// This process has no recorder: headers, clocks and deadlines work without one.

#include <gmock/gmock.h>

#include <atomic>
#include <thread>
#include <tickline/integrations/httplib.hpp>

#include "context/text_hash.h"
#include "model/step_words.hpp"
#include "runtime/recording.hpp"
#include "support/child_process.hpp"
#include "tickline/integrations/curl.h"
extern "C" {
#include "runtime/http/serving.h"
}

namespace tickline::test {
namespace {

using namespace std::chrono_literals;
using httplib::Request;
using httplib::Response;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::StartsWith;

constexpr std::int64_t kMs = 1'000'000;
const std::string kForeignTrace = "0123456789abcdef0123456789abcdef";
const std::string kForeignParent = "00-" + kForeignTrace + "-00000000000000b2-00";

std::string current_trace() {
  const tl_context context = tl_current_context();
  return trace_id_text({context.trace_high, context.trace_low});
}

// Requests take 4 ms to reach their handlers, which is far enough to make probes worth while.
class Http : public testing::Test {
 protected:
  struct Seen {
    httplib::Headers headers;
    std::string trace;
    TlServing serving{};
    std::int64_t now_ns = 0;

    std::string operator[](const char* name) const { return http::detail::joined(headers, name); }
  };

  void SetUp() override {
    const auto look = [this](const Request& request, Response& response) {
      const std::lock_guard lock(mutex_);
      seen_.push_back({request.headers, current_trace(), {}, tl_now_ns()});
      tl_rt_serving(&seen_.back().serving);
      response.set_content("12345", "text/plain");
    };
    server_.Get("/plain", look);
    server_.Get("/traced", http::traced("traced", look));
    server_.Post("/upload",
                 http::traced("upload", [look](const Request& request, Response& response,
                                               const httplib::ContentReader& reader) {
                   reader([](const char*, std::size_t) { return true; });
                   look(request, response);
                 }));
    server_.Get("/forward", http::traced("forward", [this](const Request& request, Response&) {
                  httplib::Client next(url(""));
                  http::send(next, "next", get(request.get_param_value("to")));
                }));
    server_.Get("/throws",
                http::traced("throws", [](const Request&, Response&) { throw Error("no"); }));
    http::answer_probes(server_);
    server_.set_pre_routing_handler([this](const Request& request, Response&) {
      if (request.path == TL_PROBE_PATH) ++probes_;
      std::this_thread::sleep_for(4ms);
      return httplib::Server::HandlerResponse::Unhandled;
    });
    server_.set_tcp_nodelay(true);
    server_.set_keep_alive_max_count(1000);
    port_ = server_.bind_to_any_port("127.0.0.1");
    thread_ = std::thread([this] { server_.listen_after_bind(); });
    ASSERT_TRUE(eventually([this] { return server_.is_running(); }));
    curl_easy_setopt(easy_, CURLOPT_PROXY, "");
    curl_easy_setopt(easy_, CURLOPT_WRITEFUNCTION, tl_impl_curl_discard);
  }

  void TearDown() override {
    tl_radio(TL_RADIO_ACTIVE);
    curl_easy_cleanup(easy_);
    server_.stop();
    thread_.join();
  }

  struct Error : std::runtime_error {
    using runtime_error::runtime_error;
  };

  static Request get(const std::string& path) {
    Request request;
    request.method = "GET";
    request.path = path;
    return request;
  }

  std::string url(const std::string& path) const {
    return "http://127.0.0.1:" + std::to_string(port_) + path;
  }

  Seen last_seen() {
    const std::lock_guard lock(mutex_);
    return seen_.back();
  }

  Seen fetch(const std::string& path) {
    curl_easy_setopt(easy_, CURLOPT_URL, url(path).c_str());
    EXPECT_EQ(tl_curl_perform(easy_, "fetch", nullptr), CURLE_OK);
    return last_seen();
  }

  // As another tracer, or a program with none, would call.
  httplib::Result call(const std::string& path, const httplib::Headers& headers) {
    return httplib::Client(url("")).Get(path, headers);
  }

  CURL* easy_ = curl_easy_init();
  std::atomic<int> probes_ = 0;

 private:
  httplib::Server server_;
  int port_ = 0;
  std::thread thread_;
  std::mutex mutex_;
  std::vector<Seen> seen_;
};

TEST_F(Http, AnyServerGetsW3CHeadersAndOursStripsOurEntry) {
  TL_ACTION("tap");
  const Seen plain = fetch("/plain");
  EXPECT_THAT(plain["traceparent"], MatchesRegex("00-" + current_trace() + "-[0-9a-f]{16}-0[13]"));
  EXPECT_THAT(plain["tracestate"], MatchesRegex("tl=1[.0-9a-f]+"));
  const Seen traced = fetch("/traced");
  EXPECT_EQ(traced.trace, current_trace());
  EXPECT_EQ(traced.headers.count("tracestate"), 0);
}

TEST_F(Http, AnotherTracersContextIsJoinedAndPassedOn) {
  const auto reply = call(
      "/forward?to=/plain",
      {{"TraceParent", kForeignParent}, {"tracestate", "one=1, tl=1.5"}, {"tracestate", "two=2"}});
  EXPECT_FALSE(reply->has_header(TL_CLOCK_HEADER));
  const Seen next = last_seen();
  EXPECT_THAT(next["traceparent"], MatchesRegex("00-" + kForeignTrace + "-[0-9a-f]{16}-00"));
  EXPECT_NE(next["traceparent"], kForeignParent);
  EXPECT_THAT(next["tracestate"], MatchesRegex("tl=1[.0-9a-f]+,one=1,two=2"));
}

TEST_F(Http, AContextAmongTheCallersOwnHeadersIsReplaced) {
  TL_ACTION("tap");
  const httplib::Headers own{
      {"TraceParent", kForeignParent}, {"tracestate", "old=1"}, {"traceparents", "kept"}};
  const auto expect_replaced = [](const Seen& seen) {
    EXPECT_EQ(seen.trace, current_trace());
    EXPECT_EQ(seen["tracestate"], "");
    EXPECT_EQ(seen["traceparents"], "kept");
  };
  curl_slist* list = nullptr;
  for (const auto& [name, value] : own) {
    list = curl_slist_append(list, std::string(name).append(": ").append(value).c_str());
  }
  curl_easy_setopt(easy_, CURLOPT_URL, url("/traced").c_str());
  EXPECT_EQ(tl_curl_perform(easy_, "fetch", list), CURLE_OK);
  expect_replaced(last_seen());
  EXPECT_EQ(curl_easy_perform(easy_), CURLE_OK);
  EXPECT_EQ(last_seen().trace, kForeignTrace);
  curl_slist_free_all(list);

  httplib::Client client(url(""));
  Request request = get("/traced");
  request.headers = own;
  http::send(client, "get", request);
  expect_replaced(last_seen());
}

TEST_F(Http, AMalformedHeaderIsIgnored) {
  for (const httplib::Headers& headers : std::vector<httplib::Headers>{
           {{"traceparent", kForeignParent + "0"}, {"tracestate", "tl=1.b2.ffffff.1"}},
           {{"traceparent", kForeignParent}, {"traceparent", kForeignParent}},
           {{"traceparent", std::string(4000, '0')}}}) {
    EXPECT_EQ(call("/traced", headers)->status, 200);
    const Seen seen = last_seen();
    EXPECT_THAT(seen.trace,
                testing::AllOf(testing::Ne(kForeignTrace), testing::Ne(trace_id_text({}))));
    EXPECT_EQ(seen.serving.action_error_ns, -1);
  }
  call("/traced", {{"traceparent", kForeignParent}, {"tracestate", "tl=1.zz,ok=1"}});
  EXPECT_EQ(last_seen().trace, kForeignTrace);
  EXPECT_EQ(last_seen()["tracestate"], "ok=1");
}

TEST_F(Http, TheServerKnowsWhenTheUserActedAndOnWhat) {
  tl_process_attribute_text("device", "watch");
  const std::int64_t input_ns = tl_now_ns() - 300 * kMs;
  TL_ACTION_AT("tap", input_ns);
  const Seen first = fetch("/traced");
  EXPECT_EQ(first.serving.action_error_ns, -1);
  EXPECT_GE(first.now_ns - first.serving.action_ns, 300 * kMs);
  EXPECT_EQ(first.serving.connection_bytes, 0);

  const Seen second = fetch("/traced");
  EXPECT_GT(second.serving.action_error_ns, 0);
  EXPECT_NEAR(second.serving.action_ns, input_ns, second.serving.action_error_ns + 5000);
  EXPECT_GE(second.serving.round_trip_ns, 4 * kMs);
  EXPECT_EQ(second.serving.connection_bytes, 5);

  const Seen behind = fetch("/forward?to=/traced");
  EXPECT_GE(behind.now_ns - behind.serving.action_ns + second.serving.action_error_ns, 300 * kMs);
  for (const Seen& seen : {first, behind}) {
    EXPECT_EQ(seen.serving.device_hash, tl_text_hash("watch", 5));
    EXPECT_EQ(seen.serving.transaction_hash, tl_text_hash("tap", 3));
  }
}

TEST_F(Http, AnUploadAndAHandlerThatThrowsAreStepsToo) {
  TL_ACTION("tap");
  curl_easy_setopt(easy_, CURLOPT_POSTFIELDS, "body");
  EXPECT_EQ(fetch("/upload").trace, current_trace());
  httplib::Client client(url(""));
  EXPECT_EQ(http::send(client, "throws", get("/throws"))->status, 500);
  client.set_keep_alive(true);
  http::send(client, "throws", get("/throws"));
  client.Get("/plain");
  EXPECT_EQ(last_seen().trace, trace_id_text({}));
}

TEST_F(Http, ProbesAreFewAndGoOnlyToOurServersOverALinkThatIsAwakeAndFree) {
  fetch("/plain");
  EXPECT_EQ(tl_curl_probe(easy_), 0);
  fetch("/traced");
  tl_radio(TL_RADIO_IDLE);
  EXPECT_EQ(tl_curl_probe(easy_), 0);
  tl_radio(TL_RADIO_ACTIVE);
  tl_request other;
  tl_request_begin(&other, "other");
  EXPECT_EQ(tl_curl_probe(easy_), 0);
  const tl_reply none{};
  tl_request_end(&other, &none);
  std::this_thread::sleep_for(1100ms);
  EXPECT_EQ(tl_curl_probe(easy_), 0);
  EXPECT_EQ(probes_, 0);

  for (int request = 0; request < 16; ++request) {
    fetch("/traced");
    EXPECT_LE(tl_curl_probe(easy_), 4);
  }
  // Four exchanges may pin the clock down, and two requests came before the first probe.
  EXPECT_GE(probes_, 2);
  EXPECT_LE(probes_, 10);
}

TEST_F(Http, TheHttplibClientProbesToo) {
  httplib::Client client(url(""));
  EXPECT_THAT(http::send(client, "get", get("/traced"))->get_header_value(TL_CLOCK_HEADER),
              StartsWith("1."));
  const int count = http::probe(client);
  EXPECT_GE(count, 3);
  EXPECT_EQ(count, probes_);
}

TEST(Request, AReplyFromACacheTellsNothingOfTheClock) {
  std::string cached;
  for (const char* server : {"origin", "cache"}) {
    tl_request request;
    tl_request_begin(&request, "get");
    tl_request_sending(&request, server);
    tl_serve serve;
    tl_serve_begin(&serve, "serve", request.traceparent, request.tracestate, 0);
    tl_serve_end(&serve, 200, 0);
    if (cached.empty()) cached = serve.clock_header;
    std::this_thread::sleep_for(4ms);
    const tl_reply reply{.status = 200, .clock_header = cached.c_str()};
    tl_request_end(&request, &reply);
  }
  EXPECT_TRUE(tl_probe_is_due("origin"));
  EXPECT_FALSE(tl_probe_is_due("cache"));
}

TEST(Request, SlowDownloadsDoNotMakeTheServerLookFar) {
  // Returns the round trip that the server is told of.
  const auto exchange = [](std::chrono::milliseconds way_back, std::int64_t body_bytes) {
    tl_request request;
    tl_request_begin(&request, "get");
    tl_request_sending(&request, "downloads");
    tl_serve serve;
    tl_serve_begin(&serve, "serve", request.traceparent, request.tracestate, 0);
    TlServing serving{};
    EXPECT_TRUE(tl_rt_serving(&serving));
    tl_serve_end(&serve, 200, body_bytes);
    std::this_thread::sleep_for(way_back);
    const tl_reply reply{
        .status = 200, .clock_header = serve.clock_header, .body_bytes = body_bytes};
    tl_request_end(&request, &reply);
    return std::chrono::nanoseconds(serving.round_trip_ns);
  };
  exchange(0ms, 100);
  const std::chrono::nanoseconds first = exchange(10ms, 1'000'000);
  for (int done = 0; done < 4; ++done) EXPECT_LE(exchange(10ms, 1'000'000), first);
  for (int done = 0; done < 4; ++done) exchange(10ms, 100);
  EXPECT_GE(exchange(0ms, 100), 10ms);
}

TEST(Serve, ThousandsOfOpenRequestsKeepTheirOwnFactsAndEndedOnesAreNotMistaken) {
  std::vector<tl_serve> serves(5000);
  for (std::size_t at = 0; at < serves.size(); ++at) {
    tl_serve_begin(&serves[at], "serve", nullptr, nullptr, static_cast<std::int64_t>(at));
    tl_step_detach(&serves[at].step);
  }
  const std::uint32_t first = serves[0].serving;
  TlServing serving;
  for (std::size_t at = 0; at < serves.size(); ++at) {
    ASSERT_TRUE(tl_rt_find_serving(serves[at].serving, &serving, nullptr));
    ASSERT_EQ(serving.connection_bytes, at);
    tl_serve_end(&serves[at], 200, 0);
  }
  EXPECT_TRUE(tl_rt_find_serving(first, &serving, nullptr));
  for (int later = 0; later < 20000; ++later) {
    tl_serve_begin(serves.data(), "serve", nullptr, nullptr, 0);
    tl_serve_end(serves.data(), 200, 0);
  }
  EXPECT_FALSE(tl_rt_find_serving(first, &serving, nullptr));
}

struct ClientRecording : Recording {
  ClientRecording(const std::string& scenario, const std::string& url)
      : Recording({program("http_client"), scenario, url}) {}

  const StoredStep& step(const std::string& name, std::optional<StepKind> kind = {}) const {
    for (const StoredStep& each : steps) {
      if (sites[raw(each.site)].name == name && kind.value_or(each.kind) == each.kind) return each;
    }
    throw std::runtime_error("no step is named " + name);
  }

  std::vector<Category> phases_of(const Step& request) const {
    std::vector<Category> phases;
    Nanos free_ns = request.start_ns;
    for (const Step& each : steps) {
      if (each.parent != request.id) continue;
      EXPECT_GE(each.start_ns, std::exchange(free_ns, each.end_ns));
      phases.push_back(each.category);
    }
    EXPECT_LE(free_ns, request.end_ns);
    return phases;
  }
};

TEST_F(Http, ARecordedRequestHasItsLookupAndConnectionAndTheIdThatWasSent) {
  const ClientRecording recording("blocking", url("/traced"));
  const auto& first = recording.step("fetch");
  const auto& again = recording.step("again");
  EXPECT_EQ(first.parent, recording.step("tap").id);
  EXPECT_EQ(first.kind, StepKind::kRequest);
  EXPECT_EQ(first.awaited, Awaited::kYes);
  EXPECT_EQ(std::get<std::int64_t>(first.attributes.at("http.response.status_code")), 200);
  EXPECT_EQ(std::get<std::int64_t>(first.attributes.at("tickline.response_bytes")), 5);
  EXPECT_THAT(recording.phases_of(first), testing::ElementsAre(Category::kDns, Category::kConnect));
  EXPECT_THAT(recording.phases_of(again), testing::IsEmpty());
  EXPECT_THAT(last_seen()["traceparent"],
              HasSubstr(trace_id_text(again.trace) + "-" + step_id_text(again.id)));
  EXPECT_EQ(last_seen()["Own"], "kept");
}

TEST_F(Http, ARequestThatWakesTheRadioWaitsForThatFirst) {
  const ClientRecording recording("radio", url("/traced"));
  EXPECT_THAT(recording.phases_of(recording.step("fetch")),
              testing::ElementsAre(Category::kRadio, Category::kConnect));
  EXPECT_THAT(recording.phases_of(recording.step("again")), testing::IsEmpty());
}

TEST_F(Http, TheWorkAfterABackgroundRequestFollowsFromIt) {
  const ClientRecording recording("background", url("/traced"));
  const auto& request = recording.step("fetch", StepKind::kRequest);
  const auto& work = recording.step("fetch", StepKind::kWork);
  EXPECT_EQ(request.awaited, Awaited::kNo);
  EXPECT_EQ(work.parent, request.id);
  EXPECT_EQ(recording.step("shown").parent, work.id);
}

TEST_F(Http, AFailedRequestSaysWhy) {
  const ClientRecording failed("blocking", url("/throws"));
  EXPECT_TRUE(failed.step("fetch").has_error);
  const ClientRecording unsent("blocking", "nonsense" + url("/"));
  EXPECT_EQ(std::get<std::string>(unsent.step("fetch").attributes.at("error")),
            curl_easy_strerror(CURLE_UNSUPPORTED_PROTOCOL));
}

TEST_F(Http, AProgramThatIsSwitchedOffSendsOnlyItsOwnHeaders) {
  EXPECT_EQ(run({program("http_client_disabled"), "blocking", url("/plain")}).out, "1234512345");
  EXPECT_EQ(last_seen()["Own"], "kept");
  EXPECT_EQ(last_seen().headers.count("traceparent"), 0);
}

}  // namespace
}  // namespace tickline::test

#include <gmock/gmock.h>
#include <tickline/http.h>

#include <atomic>
#include <thread>
#include <tickline/deadlines.hpp>
#include <tickline/transactions.hpp>

#include "fleet.hpp"
#include "support/child_process.hpp"
#include "support/paths.hpp"

namespace tickline::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

tl_deadline_status load(const std::string& model) {
  return tl_load_model_bytes(model.data(), model.size());
}

// The server's side of a request, for its scope.
class Serving {
 public:
  explicit Serving(const tl_request& request = {}) {
    tl_serve_begin(&serve_, "answer", request.traceparent, request.tracestate, 0);
  }
  ~Serving() { tl_serve_end(&serve_, 200, 0); }

 private:
  tl_serve serve_{};
};

// A first exchange, from which the client learns the server's clock.
void meet_the_server() {
  tl_request request;
  tl_request_begin(&request, "meet");
  tl_request_sending(&request, "server");
  tl_serve serve;
  tl_serve_begin(&serve, "answer", request.traceparent, request.tracestate, 0);
  tl_serve_end(&serve, 200, 0);
  const tl_reply reply{.status = 200, .clock_header = serve.clock_header};
  tl_request_end(&request, &reply);
}

// Of an action that was this long ago, to a server that has answered before.
tl_request sent_request(const char* action, std::chrono::nanoseconds age) {
  meet_the_server();
  TL_ACTION_AT(action, tl_now_ns() - age.count());
  tl_request request;
  tl_request_begin(&request, "ask");
  tl_request_sending(&request, "server");
  const tl_request sent = request;
  const tl_reply none{};
  tl_request_end(&request, &none);
  return sent;
}

TEST(Deadlines, CountFromTheUsersActionAlsoAfterAHandOff) {
  ASSERT_EQ(load(constant_model(200 * kMs, 50 * kMs)), TL_DEADLINE_OK);
  const std::int64_t begun_ns = tl_now_ns();
  const Serving serving(sent_request("search", 300ms));
  std::thread(wrap("work", [&] {
    const Estimate before = time_elapsed();
    const Estimate left = time_left(1200ms, 1000);
    const Estimate after = time_elapsed();
    ASSERT_TRUE(before && left && after);
    EXPECT_GE(before.value + before.error, 300ms);
    EXPECT_LE(after.value - after.error, 300ms + std::chrono::nanoseconds(tl_now_ns() - begun_ns));
    EXPECT_EQ(predict_remaining(1000).value, 250ms);
    EXPECT_LE(left.value, 950ms - before.value);
    EXPECT_GE(left.value, 950ms - after.value);
    EXPECT_LT(time_left(std::chrono::nanoseconds::min(), SIZE_MAX).value, 0ms);
  })).join();
}

TEST(Deadlines, GiveOnlyABoundForACallerThatIsNotTracked) {
  ASSERT_EQ(load(constant_model(200 * kMs, 50 * kMs)), TL_DEADLINE_OK);
  EXPECT_EQ(time_elapsed().status, TL_DEADLINE_NO_TRANSACTION);
  const Serving serving;
  const Estimate left = time_left(1000h, 0);
  EXPECT_EQ(left.status, TL_DEADLINE_START_UNKNOWN);
  EXPECT_GT(left.value, 999h);
  EXPECT_LT(left.error, 0ns);
  EXPECT_EQ(left.value_or(7ms), 7ms);
}

TEST(Deadlines, PredictByTheClientsNames) {
  int made = 0;
  const auto law = [&](analysis::train::Reply& reply) {
    const int kind = made++ % 8;
    reply.situation = situation(1, 1, kind & 1 ? "old" : "new", kind & 2 ? "3g" : "wifi");
    if (kind & 4) reply.situation.names[kTlTransactionName] = hash_of("buy");
    reply.downlink_ns = (kind & 2 ? 400 : 0) * kMs;
    reply.client_ns = ((kind & 1 ? 20 : 0) + (kind & 4 ? 5 : 0)) * kMs;
  };
  ASSERT_EQ(load(analysis::train::train(replies_by(400, law)).model), TL_DEADLINE_OK);
  const auto predict = [](const char* action, const char* device, const char* network) {
    process_attribute("device", device);
    process_attribute("network", network);
    const Serving serving(sent_request(action, 1ms));
    return std::chrono::round<std::chrono::milliseconds>(predict_remaining(1).value);
  };
  EXPECT_EQ(predict("search", "new", "wifi"), 0ms);
  EXPECT_EQ(predict("search", "old", "wifi"), 20ms);
  EXPECT_EQ(predict("(shop)buy", "new", "3g"), 405ms);
}

TEST(Deadlines, KeepTheModelIfAnotherCannotBeLoaded) {
  const TempFolder folder;
  const std::string model = constant_model(kMs, kMs);
  ASSERT_EQ(tl_load_model(folder.write("good", model).c_str()), TL_DEADLINE_OK);
  const auto load_file = [&](const std::string& bytes) {
    return tl_load_model(folder.write("bad", bytes).c_str());
  };
  EXPECT_EQ(tl_load_model(folder.file("none").c_str()), TL_DEADLINE_UNREADABLE);
  EXPECT_EQ(errno, ENOENT);
  EXPECT_EQ(tl_load_model(folder.path().c_str()), TL_DEADLINE_UNREADABLE);
  EXPECT_EQ(errno, EISDIR);
  EXPECT_EQ(tl_load_model(nullptr), TL_DEADLINE_UNREADABLE);
  EXPECT_EQ(load_file(""), TL_DEADLINE_NOT_A_MODEL);
  EXPECT_EQ(load_file(model.substr(0, 40)), TL_DEADLINE_MODEL_DAMAGED);
  EXPECT_EQ(load_file(model + std::string(100'000, 0)), TL_DEADLINE_MODEL_DAMAGED);
  EXPECT_EQ(load_file(TL_MODEL_MAGIC "\2" + std::string(100'000, 0)), TL_DEADLINE_MODEL_TOO_NEW);
  const Serving serving;
  EXPECT_EQ(predict_remaining(0).value, 2ms);
}

// Halves of two different models would add up to something else.
TEST(Deadlines, PredictByOneWholeModelWhileItIsReplaced) {
  const std::string models[] = {constant_model(1 * kMs, 7 * kMs), constant_model(2 * kMs, 6 * kMs),
                                constant_model(4 * kMs, 4 * kMs)};
  ASSERT_EQ(load(models[0]), TL_DEADLINE_OK);
  std::atomic<int> loads = 0;
  const auto keep_loading = [&](const std::stop_token& stop) {
    while (!stop.stop_requested()) load(models[loads++ % 3]);
  };
  const std::jthread first(keep_loading), second(keep_loading);
  const Serving serving;
  for (int asked = 0; asked < 100'000 || loads < 100'000; ++asked) {
    ASSERT_EQ(predict_remaining(0).value, 8ms);
  }
}

RunResult ask(const std::string& model, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), binary_path("test_programs/ask_deadlines"));
  RunResult result = run(arguments, {.environment = {"TICKLINE_MODEL=" + model}});
  EXPECT_EQ(result.status, 0);
  return result;
}

TEST(Deadlines, LoadTheModelThatTheEnvironmentNames) {
  const TempFolder folder;
  const RunResult result = ask(folder.write("model", constant_model(30 * kMs, 12 * kMs)));
  EXPECT_EQ(result.out,
            "has model: 1\n"
            "outside: 0 ms, this thread is not serving a request\n"
            "left: this thread is not serving a request\n"
            "inside: 42 ms, no error\n"
            "left: the request does not tell when the user acted\n");
  EXPECT_EQ(result.err, "");
}

TEST(Deadlines, SayWhenThereIsNoModel) {
  const TempFolder folder;
  EXPECT_THAT(ask("").out, HasSubstr("inside: 0 ms, no model is loaded"));
  EXPECT_EQ(ask("").err, "");
  EXPECT_THAT(ask(folder.file("none")).err, HasSubstr("/none: No such file or directory\n"));
  const RunResult result = ask(folder.write("text", "hello"));
  EXPECT_THAT(result.err, HasSubstr("/text: this is not a model"));
  EXPECT_THAT(result.out, HasSubstr("has model: 0"));
}

TEST(Deadlines, ShareTheModelWithAPlugIn) {
  const TempFolder folder;
  EXPECT_THAT(ask("", {binary_path("test_programs/libmodel_loader.so"),
                       folder.write("model", constant_model(5 * kMs, 0))})
                  .out,
              HasSubstr("inside: 5 ms"));
}

TEST(Deadlines, NeedNothingToLinkWhenDisabled) {
  EXPECT_THAT(run({binary_path("test_programs/ask_deadlines_disabled")}).out,
              HasSubstr("inside: 0 ms, the program was built with TICKLINE_DISABLE"));
}

}  // namespace
}  // namespace tickline::test

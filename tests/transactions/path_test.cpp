// The critical paths of transactions that are small enough to work out on paper. Times are in ms.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysis/train/replies.hpp"
#include "analysis/transactions/labels.hpp"
#include "model/step_words.hpp"
#include "reports/transactions/words.hpp"
#include "store/reader.hpp"
#include "story.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using enum StepKind;

// For each transaction its outcome and doubts, and then "step category from-to" for each segment.
Lines paths_of(Story& story, std::vector<Told> steps, Nanos unit_ns = kMs) {
  for (Told& step : steps) {
    step.start_ns *= unit_ns;
    step.end_ns *= unit_ns;
  }
  story.add_trace(steps);
  store::Reader reader(story.path());
  Lines lines;
  analysis::for_each_transaction(reader, [&](const analysis::Transaction& found) {
    lines.emplace_back(reports::outcome_name(found.outcome));
    if (found.missing.bits != 0) lines.back() += ": " + reports::missing_text(found.missing);
    for (const analysis::Segment& segment : found.segments) {
      lines.push_back(
          fmt::format("{} {} {:g}-{:g}{}",
                      analysis::label_of(reader.catalog(), *found.steps[segment.step].stored).name,
                      category_name(segment.category), static_cast<double>(segment.start_ns) / kMs,
                      static_cast<double>(segment.start_ns + segment.duration_ns) / kMs,
                      segment.is_unexplained ? "?" : ""));
    }
  });
  return lines;
}

Lines tracked(const std::vector<Told>& steps) {
  Story story(Source::kTracked);
  return paths_of(story, steps);
}

Lines imported(const std::vector<Told>& steps) {
  Story story(Source::kImported);
  return paths_of(story, steps);
}

Told in(const char* service, Told step) {
  step.service = service;
  return step;
}

// A handler issues two calls and waits. Their callbacks fire the signals 7 and 8.
std::vector<Told> two_calls(StepId released_by) {
  return {{"tap", 1, 0, 0, 100, kAction},
          {"input", 2, 1, 0, 1, kWork, Category::kQueue},
          {"call 1", 3, 1, 2, 2, kHandOff, Category::kDisk},
          {"call 2", 4, 1, 3, 3, kHandOff, Category::kNetwork},
          {"callback 1", 5, 3, 50, 56},
          {"callback 2", 6, 4, 80, 92},
          {"signal", 7, 5, 55, 55, kSignal},
          {"signal", 8, 6, 90, 90, kSignal},
          {"wait", 9, 1, 4, 91, kWait, Category::kSensor, released_by},
          {"screen", 10, 1, 100, 100, kUpdate}};
}

TEST(TrackedPath, AWaitForAllFollowsTheLastSignal) {
  EXPECT_THAT(tracked(two_calls(8)),
              ElementsAre("completed", "input queue 0-1", "tap app 1-3", "call 2 network 3-80",
                          "callback 2 app 80-90", "wait queue 90-91", "tap app 91-100"));
}

TEST(TrackedPath, AWaitForAnyFollowsTheFirstSignal) {
  EXPECT_THAT(tracked(two_calls(7)),
              ElementsAre("completed", "input queue 0-1", "tap app 1-2", "call 1 disk 2-50",
                          "callback 1 app 50-55", "wait queue 55-91", "tap app 91-100"));
}

TEST(TrackedPath, ATimeoutStaysOnItsThread) {
  EXPECT_THAT(tracked(two_calls(0)), ElementsAre("completed", "input queue 0-1", "tap app 1-4",
                                                 "wait sensor 4-91", "tap app 91-100"));
}

TEST(TrackedPath, ALostSignalIsShown) {
  EXPECT_THAT(tracked(two_calls(99)),
              ElementsAre("completed: signal", "input queue 0-1", "tap app 1-4",
                          "wait sensor 4-91?", "tap app 91-100"));
}

TEST(TrackedPath, TheLastUpdateEndsTheDelayThoughWorkGoesOn) {
  EXPECT_THAT(tracked({{"tap", 1, 0, 0, 5, kAction},
                       {"spinner", 2, 1, 1, 1, kUpdate},
                       {"post", 3, 1, 2, 2, kHandOff},
                       {"load", 4, 3, 10, 70},
                       {"page", 5, 4, 30, 30, kUpdate}}),
              ElementsAre("completed", "tap app 0-2", "post queue 2-10", "load app 10-30"));
}

TEST(TrackedPath, Outcomes) {
  const Told tap{"tap", 1, 0, 0, 5, kAction};
  const Told update{"page", 2, 1, 4, 4, kUpdate};
  EXPECT_THAT(tracked({tap}), ElementsAre("no_update"));
  EXPECT_THAT(tracked({tap, update, {"x", 3, 1, 3, 3, kFailure}}),
              ElementsAre("failed", "tap app 0-4"));
  EXPECT_THAT(tracked({tap, {"x", 3, 1, 3, 3, kAbandon}}), ElementsAre("abandoned"));
  EXPECT_THAT(tracked({update}), ElementsAre("incomplete: root, parent"));
}

TEST(TrackedPath, ALostStepDoesNotHideTheUpdate) {
  EXPECT_THAT(
      tracked(
          {{"tap", 1, 0, 0, 5, kAction}, {"load", 4, 3, 10, 70}, {"page", 5, 4, 30, 30, kUpdate}}),
      ElementsAre("completed: parent", "tap app 0-5", "load queue 5-10?", "load app 10-30"));
}

Lines request_with_clock_error(Nanos error_ns) {
  constexpr Nanos kAhead = 3'600'000;
  Story story(Source::kTracked);
  story.give_clock("shop", -kAhead * kMs, error_ns);
  return paths_of(story,
                  {{"tap", 1, 0, 0, 100, kAction},
                   {"get", 2, 1, 1, 91, kRequest},
                   {"resolve", 3, 2, 1, 6, kWork, Category::kDns},
                   in("shop", {"answer", 4, 2, kAhead + 36, kAhead + 81, kServe}),
                   in("shop", {"select", 5, 4, kAhead + 40, kAhead + 80, kWork, Category::kQuery}),
                   {"page", 6, 1, 95, 95, kUpdate}});
}

TEST(TrackedPath, ClocksThatAreWellKnownSplitTheNetwork) {
  EXPECT_THAT(request_with_clock_error(kMs),
              ElementsAre("completed", "tap app 0-1", "resolve dns 1-6", "get uplink 6-36",
                          "answer server 36-40", "select query 40-80", "answer server 80-81",
                          "get downlink 81-91", "tap app 91-95"));
}

TEST(TrackedPath, TrainingTakesOnlyTheLastReplyOfARedirectedRequest) {
  Story story(Source::kTracked);
  story.give_clock("shop", 0, kMs / 10);
  const auto serve = [](StepId id, Nanos start_ms) {
    Told told = in("shop", {"answer", id, 2, start_ms * kMs, (start_ms + 10) * kMs, kServe});
    told.attributes["tickline.response_bytes"] = std::int64_t{100};
    return told;
  };
  story.add_trace({{"tap", 1, 0, 0, 110 * kMs, kAction},
                   {"get", 2, 1, 0, 100 * kMs, kRequest},
                   serve(3, 20),
                   serve(4, 70),
                   {"page", 5, 1, 105 * kMs, 105 * kMs, kUpdate}});
  store::Reader reader(story.path());
  const auto replies = analysis::train::read_replies(reader, {}).all;
  ASSERT_EQ(replies.size(), 1U);
  EXPECT_EQ(replies[0].downlink_ns, 20 * kMs);
  EXPECT_EQ(replies[0].client_ns, 5 * kMs);
}

TEST(TrackedPath, AWideClockErrorSaysNetwork) {
  EXPECT_THAT(request_with_clock_error(15 * kMs),
              testing::IsSupersetOf({"get network 6-36", "get network 81-91"}));
}

TEST(ImportedPath, OfParallelChildrenTheLastCounts) {
  EXPECT_THAT(imported({{"root", 1, 0, 0, 100},
                        {"auth", 2, 1, 5, 10},
                        {"quick", 3, 1, 12, 40},
                        {"slow", 4, 1, 15, 90}}),
              ElementsAre("completed", "root app 0-5", "auth app 5-10", "root app 10-15",
                          "slow app 15-90", "root app 90-100"));
}

TEST(ImportedPath, AChildThatOutlivesItsParentWasNotAwaited) {
  EXPECT_THAT(imported({{"root", 1, 0, 0, 50}, {"draw", 2, 1, 30, 45}, {"audit", 3, 1, 20, 70}}),
              ElementsAre("completed", "root app 0-30", "draw app 30-45", "root app 45-50"));
}

TEST(ImportedPath, AChildThatOverrunsByRoundingIsClipped) {
  Story story(Source::kImported);
  EXPECT_THAT(
      paths_of(story, {{"root", 1, 0, 0, 500}, {"auth", 2, 1, 0, 309}, {"draw", 3, 1, 300, 509}},
               kMs / 10),
      ElementsAre("completed", "auth app 0-30", "draw app 30-50"));
  // To cut a start to whole milliseconds cannot cost a whole one.
  EXPECT_THAT(imported({{"root", 1, 0, 0, 50}, {"draw", 3, 1, 30, 51}}),
              ElementsAre("completed", "root app 0-50"));
}

TEST(ImportedPath, AConsumerIsNeverOnThePath) {
  Told consumer = in("mail", {"deliver", 3, 2, 12, 18});
  consumer.is_awaited = false;
  EXPECT_THAT(imported({{"root", 1, 0, 0, 50}, {"publish", 2, 1, 10, 20}, consumer}),
              ElementsAre("completed", "root app 0-10", "publish app 10-20", "root app 20-50"));
}

TEST(ImportedPath, ASkewedServerIsCentredInItsRequest) {
  for (const Nanos skew : {-5'000, -15, 15, 5'000}) {
    EXPECT_THAT(
        imported({{"get", 1, 0, 0, 50, kRequest},
                  in("shop", {"answer", 2, 1, skew + 4, skew + 44, kServe}),
                  in("shop", {"select", 3, 2, skew + 14, skew + 44, kWork, Category::kQuery})}),
        ElementsAre("completed: clock", "get network 0-5", "answer server 5-15",
                    "select query 15-45", "get network 45-50"))
        << skew;
  }
}

TEST(ImportedPath, AChildOfAnotherProcessCannotStartBeforeItsParent) {
  EXPECT_THAT(imported({{"root", 1, 0, 0, 50}, in("shop", {"answer", 2, 1, -5'000, -4'960})}),
              ElementsAre("completed: clock", "answer server 0-40", "root app 40-50"));
}

TEST(ImportedPath, AServerThatOutlastsItsClientIsClipped) {
  EXPECT_THAT(
      imported({{"get", 1, 0, 0, 50, kRequest}, in("shop", {"answer", 2, 1, 4, 900, kServe})}),
      ElementsAre("completed", "get network 0-4", "answer server 4-50"));
}

TEST(ImportedPath, ARequestThatNobodyAnswersIsUnexplained) {
  EXPECT_THAT(imported({{"root", 1, 0, 0, 50},
                        {"get", 2, 1, 0, 40, kRequest},
                        {"select", 3, 1, 40, 50, kRequest, Category::kQuery}}),
              ElementsAre("completed: serve", "get network 0-40?", "select query 40-50"));
}

TEST(ImportedPath, ASpanWithoutItsParentIsARoot) {
  EXPECT_THAT(imported({{"root", 1, 0, 0, 50}, {"stray", 3, 2, 10, 20}}),
              ElementsAre("completed", "root app 0-50", "completed: parent", "stray app 0-10"));
}

TEST(ImportedPath, ACycleIsBrokenAtItsEarliestStep) {
  EXPECT_THAT(
      imported({{"inner", 1, 2, 10, 20}, {"outer", 2, 1, 0, 50}}),
      ElementsAre("completed: cycle", "outer app 0-10", "inner app 10-20", "outer app 20-50"));
}

TEST(ImportedPath, AStepCountsOnce) {
  const Told root{"root", 1, 0, 0, 50};
  EXPECT_THAT(imported({root, root}), ElementsAre("completed", "root app 0-50"));
  EXPECT_THAT(imported({root, {"root", 1, 0, 3, 9}}),
              ElementsAre("completed: duplicate", "root app 0-50"));
}

TEST(ImportedPath, DepthNeedsNoStack) {
  constexpr Nanos kDepth = 50'000;
  std::vector<Told> steps;
  for (Nanos depth = 0; depth < kDepth; ++depth) {
    const auto parent = static_cast<StepId>(depth);
    steps.push_back({"call", parent + 1, parent, depth, 2 * kDepth - depth});
  }
  Story story(Source::kImported);
  story.add_trace(steps);
  std::size_t segments = 0;
  story.visit([&](const analysis::Transaction& found) { segments += found.segments.size(); });
  EXPECT_EQ(segments, 2 * kDepth - 1);
}

}  // namespace
}  // namespace tickline::test

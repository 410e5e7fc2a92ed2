#include "why/scene.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Frames of 10 ms until a level loads. From then on each has 6 ms more, within the budget of 20 ms.
class Phases : public Scene {
 protected:
  void play_level(int frames, const std::function<Nanos(int index)>& extra_us) {
    for (int index = 0; index < frames; ++index) {
      frame([&] {
        main.zone("draw", 9000);
        if (index >= frames * 2 / 3) main.zone("crowd", 6000);
        main.zone("solve", 1000 + extra_us(index));
      });
    }
  }
};

TEST_F(Phases, AHitchIsHeldAgainstItsOwn) {
  play_level(600,
             [](int index) { return index == 100 || index == 405 || index == 599 ? 5000 : 0; });
  for (const char* index : {"100", "405", "599"}) {
    EXPECT_THAT(causes({"--index", index}), ElementsAre("zone solve 5000")) << index;
  }
  const Json answer = ask("why");
  EXPECT_THAT(pick(Json::array({answer}), {"typical_ns", "nearby_ns", "excess_ns"}),
              ElementsAre("10000000 16000000 11000000"));
  EXPECT_THAT(answer["notes"].get<Words>(), ElementsAre(HasSubstr("around it take 16.0 ms")));
}

TEST_F(Phases, AFrameLikeItsNeighboursIsHeldAgainstTheWholeSet) {
  play_level(600, [](int) { return 0; });
  EXPECT_THAT(causes({"--index", "500"}), ElementsAre("zone crowd 6000"));
}

TEST_F(Phases, ALongRunOfLateFramesIsHeldAgainstFramesThatWereNot) {
  play_level(1200, [](int index) { return index >= 900 && index < 1100 ? 9000 : 0; });
  EXPECT_THAT(causes({"--index", "1000"}), ElementsAre("zone solve 9000"));
}

TEST_F(Phases, ARunThatWaversAroundTheBudgetIsNotHeldAgainstItself) {
  play_level(600, [](int index) { return index >= 400 ? 3700 + index % 7 * 100 : 0; });
  EXPECT_THAT(causes({"--index", "503"}), ElementsAre("zone crowd 6000", "zone solve 4300"));
}

TEST_F(Phases, TheBudgetThatWasAskedForSaysWhichAreLate) {
  play_level(600, [](int index) { return index == 500 ? 5000 : 0; });
  EXPECT_THAT(causes({"--budget", "12ms"}), ElementsAre("zone crowd 6000", "zone solve 5000"));
}

TEST_F(Phases, HitchesThatShareTypicalFramesKeepToTheirOwn) {
  play_level(9000, [](int index) { return index % 8 != 4 ? 0 : index < 6000 ? 20'000 : 5000; });
  EXPECT_THAT(pick(ask("why")["groups"], {"name", "count"}), ElementsAre("solve 1125"));
}

}  // namespace
}  // namespace tickline::test

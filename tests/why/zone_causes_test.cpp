#include "why/scene.hpp"

namespace tickline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using ZoneCauses = Scene;

TEST_F(ZoneCauses, TheDeepestThatGrewIsNamedAndNotTheLargest) {
  play([&](bool is_late) {
    main.zone("draw", 5000);
    main.zone({"physics"}, [&] {
      main.zone("collide", 100);
      main.zone("solve", is_late ? 3200 : 200);
    });
  });
  const Json answer = ask("why", {"--budget", "6ms"});
  EXPECT_THAT(pick(Json::array({answer}), {"index", "duration_ns", "typical_ns"}),
              ElementsAre("20 8300000 5300000"));
  EXPECT_THAT(pick(answer["causes"], {"kind", "name", "change", "excess_ns", "call_path/0/name",
                                      "place/depth", "place/start_ns", "place/duration_ns"}),
              ElementsAre("zone solve longer 3000000 physics 1 111100000 3200000"));
  EXPECT_EQ(answer["sentences"][1], "solve ran longer: 3.20 ms instead of 200 us, in physics.");
}

TEST_F(ZoneCauses, MoreCallsAreToldFromLongerOnes) {
  play([&](bool is_late) {
    for (int call = 0; call < (is_late ? 50 : 5); ++call) main.zone("think", 100);
  });
  EXPECT_THAT(pick(ask("why")["causes"], {"name", "change", "count", "typical_count"}),
              ElementsAre("think more_often 50 5"));
}

TEST_F(ZoneCauses, ANewZoneAnswersForItsChildrenAndGivesItsLabelAndStack) {
  play([&](bool is_late) {
    main.zone("draw", 1000);
    if (!is_late) return;
    const auto load = [&] {
      writer->add_zone_attributes(main.track, std::vector<Attribute>{{"stack", "open\nmain"}});
      main.zone("read", 3000);
      main.zone("decode", 2000);
    };
    main.zone({"load %s"}, load, "load \x1b[2Ja.wav");
  });
  EXPECT_THAT(pick(ask("why")["causes"], {"name", "change", "label", "stack", "excess_ns"}),
              ElementsAre("load %s new load \x1b[2Ja.wav open\nmain 5000000"));
  EXPECT_THAT(tickline("why").out,
              HasSubstr("load \\x1b[2Ja.wav is new, and ran for 5.00 ms. The growth is spread over "
                        "2 zones inside it, led by read.\n"
                        "               at open\n"));
}

TEST_F(ZoneCauses, AChildThatIsAllOfANewZoneIsNamedWithIt) {
  play([&](bool is_late) {
    main.zone("draw", 1000);
    if (is_late)
      main.zone(
          {"load %s"}, [&] { main.zone("decode", 5000); }, "load a.wav");
  });
  EXPECT_THAT(causes(), ElementsAre("zone decode 5000"));
  EXPECT_THAT(tickline("why").out, HasSubstr("It came with load a.wav, which is new too."));
}

TEST_F(ZoneCauses, GrowthSpreadOverChildrenIsTheParents) {
  play([&](bool is_late) {
    main.zone({"frame"}, [&] {
      main.zone({"systems"}, [&] {
        for (int at = 0; at < 10; ++at) main.zone(std::to_string(at), is_late ? 500 : 100);
      });
      main.zone("audio", is_late ? 700 : 100);
    });
  });
  EXPECT_THAT(causes(), ElementsAre("zone systems 4000", "zone audio 600"));
  EXPECT_THAT(tickline("why").out, HasSubstr("spread over 10 zones"));
}

TEST_F(ZoneCauses, OneZoneIsFoundUnderManyPaths) {
  play([&](bool is_late) {
    main.zone({"frame"}, [&] {
      for (int at = 0; at < 10; ++at) {
        main.zone({std::to_string(at)}, [&] { main.zone("allocate", is_late ? 410 : 10); });
      }
    });
  });
  EXPECT_THAT(causes(), ElementsAre("zone allocate 4000"));
}

TEST_F(ZoneCauses, NestedCallsCountTheirTimeOnce) {
  play([&](bool is_late) {
    main.zone("draw", 1000);
    main.zone({"visit"}, [&] {
      main.run(is_late ? 1100 : 100);
      main.zone("visit", is_late ? 5100 : 100);
    });
  });
  EXPECT_THAT(pick(ask("why")["causes"], {"name", "excess_ns", "actual_ns", "typical_ns", "count"}),
              ElementsAre("visit 6000000 6200000 200000 2"));
}

TEST_F(ZoneCauses, TimeSavedElsewhereLessensThem) {
  play([&](bool is_late) {
    main.zone("a", is_late ? 9100 : 100);
    main.zone("b", is_late ? 3100 : 100);
    main.sleep(is_late ? 0 : 4000);
  });
  EXPECT_THAT(causes(), ElementsAre("zone a 6000", "zone b 2000"));
  EXPECT_EQ(ask("why")["causes"][0]["grew_ns"], 9'000'000);
}

TEST_F(ZoneCauses, AZoneAroundManyFramesIsClipped) {
  main.zone({"loop"}, [&] {
    play([&](bool is_late) {
      for (int call = 0; call < 30; ++call) main.zone("step", 10);
      main.run(is_late ? 2000 : 0);
    });
  });
  EXPECT_THAT(causes(), ElementsAre("zone loop 2000"));
}

TEST_F(ZoneCauses, SamplesNameTheFunctionsWhereThereAreNoZones) {
  play([&](bool is_late) {
    main.zone({"draw"}, [&] { main.run_in({"start", "main", "draw"}, 1000); });
    if (!is_late) return;
    main.run_in({"start", "main", "rehash(void (*)(int)) const", "copy"}, 3000, 2);
    main.run_in({"start", "main", "rehash(void (*)(int)) const"}, 1000);
  });
  const Json cause = ask("why")["causes"].at(0);
  EXPECT_EQ(cause["kind"], "unknown");
  EXPECT_THAT(pick(cause["functions"], {"name", "excess_ns", "self_excess_ns"}),
              ElementsAre("rehash(void (*)(int)) const 4000000 1000000", "copy 3000000 3000000"));
  EXPECT_THAT(cause["text"].get<std::string>(),
              HasSubstr("rehash (+4.00 ms), copy (+3.00 ms). It had 60 page faults instead of 0"));
}

TEST_F(ZoneCauses, AFrameWithoutAThreadIsTheBusiestOnes) {
  has_thread_states = frames_name_their_thread = false;
  Actor& renderer = actor("renderer");
  play([&](bool is_late) {
    renderer.zone("draw", is_late ? 5000 : 1000);
    main.sleep_until(renderer.now_us);
  });
  EXPECT_THAT(causes(), ElementsAre("zone draw 4000"));
  EXPECT_THAT(tickline("why").out, HasSubstr("No context switches were recorded"));
}

TEST_F(ZoneCauses, AnInstanceIsComparedWithThoseOfAnyThreadAndCaller) {
  Actor& worker = actor("worker");
  for (int call = 0; call < 9; ++call) {
    main.zone({"request"}, [&] { main.zone("parse", 100); });
  }
  worker.sleep(450);
  worker.zone({"retry"}, [&] { worker.zone({"request"}, [&] { worker.zone("parse", 900); }); });

  EXPECT_THAT(causes({"--zone", "request"}), ElementsAre("zone parse 800"));
  EXPECT_EQ(ask("why", {"--zone", "request"})["index"], 5);
  EXPECT_EQ(ask("why", {"--zone", "request", "--index", "5"})["causes"][0]["change"], "longer");
  EXPECT_EQ(ask("why", {"--zone", "request", "--at", "500us"})["thread"], "worker");
  EXPECT_THAT(causes({"--track", "1", "--depth", "1", "--at", "1ms"}),
              ElementsAre("zone parse 800"));
}

TEST_F(ZoneCauses, APauseIsExplainedByItsZones) {
  for (int call = 0; call < 9; ++call) main.pause("gc", call == 4 ? 900 : 100, false);
  EXPECT_THAT(causes({"--zone", "gc"}), ElementsAre("zone mark 800"));
}

}  // namespace
}  // namespace tickline::test

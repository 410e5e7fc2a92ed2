// Search, which counts from its index, is held against a plain pass over the twin.

#include "analysis/search/search.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "analysis/common/names.hpp"
#include "analysis/common/pattern.hpp"
#include "store/random_capture.hpp"
#include "store/search/candidates.hpp"
#include "store/search/tally.hpp"

namespace tickline::test {
namespace {

using analysis::Hit;
using analysis::HitKind;
using analysis::HitPlace;
using analysis::SearchQuery;

class PlainSearch {
 public:
  PlainSearch(RandomCapture& capture, const SearchQuery& query)
      : capture_(capture), twin_(capture.twin()), query_(query), pattern_(query.pattern) {
    scan_zones();
    for (std::int64_t index = 0; index < std::ssize(twin_.spans); ++index) {
      const auto& span = twin_.spans[index];
      const HitPlace place{capture.capture_time(span.track, span.start_ns),
                           span.track,
                           HitPlace::Kind::kSpan,
                           index,
                           span.lane,
                           span.end_ns - span.start_ns,
                           span.finished};
      const Site& site = twin_.sites[raw(span.site)];
      if (matches(site.path, site.name)) add({place, HitKind::kSpan, site.name, site.path});
      scan_attributes(place, span.attributes);
    }
    for (std::int64_t id = 0; id < std::ssize(twin_.messages); ++id) {
      const auto& message = twin_.messages[id];
      const HitPlace place{capture.capture_time(message.track, message.time_ns), message.track,
                           HitPlace::Kind::kMessage, id};
      if (matches(message.path, message.text)) {
        add({place, HitKind::kMessage, message.text, message.path});
      }
      scan_attributes(place, message.attributes);
    }
    std::sort(hits.begin(), hits.end());
  }

  std::vector<Hit> hits;

 private:
  bool matches(const std::string& path, const std::string& text) const {
    return pattern_.matches(analysis::full_name(path, text));
  }

  void scan_zones() {
    // The twin does not say how long an unfinished zone was seen.
    std::map<TrackId, std::vector<Nanos>> durations_ns;
    store::for_each_zone(capture_.reader(), {}, [&](TrackId track, const store::Zone& zone) {
      durations_ns[track].push_back(zone.duration_ns);
    });
    std::map<TrackId, std::int64_t> counts;
    for (const MemorySink::Zone& zone : twin_.zones) {
      const std::int64_t index = counts[zone.track]++;
      const HitPlace place{capture_.capture_time(zone.track, zone.start_ns),
                           zone.track,
                           HitPlace::Kind::kZone,
                           index,
                           zone.depth,
                           zone.finished ? zone.duration_ns : durations_ns[zone.track].at(index),
                           zone.finished};
      scan_attributes(place, zone.attributes);
      if (zone.site == kUnknownSite) continue;
      const Site& site = twin_.sites[raw(zone.site)];
      if (!zone.label.empty() && query_.wants(HitKind::kLabel) && matches("", zone.label)) {
        add({place, HitKind::kLabel, zone.label, site.path});
      } else if (matches(site.path, site.name)) {
        add({place, HitKind::kZone, zone.label.empty() ? site.name : zone.label, site.path});
      }
    }
  }

  void scan_attributes(const HitPlace& place, const MemorySink::Attributes& attributes) {
    for (const auto& [key, value] : attributes) {
      const std::string text =
          std::visit([](const auto& v) { return fmt::format("{}", v); }, value);
      if (matches("", key) || matches("", text)) {
        add({place, HitKind::kAttribute, fmt::format("{}={}", key, text)});
      }
    }
  }

  void add(const Hit& hit) {
    const HitPlace& place = hit.place;
    const bool lasts_right = place.kind == HitPlace::Kind::kMessage
                                 ? !query_.limits_duration()
                                 : query_.allows_duration(place.duration_ns);
    if (lasts_right && query_.wants(hit.kind) && query_.selection.has(place.track) &&
        query_.selection.range.contains(place.time_ns)) {
      hits.push_back(hit);
    }
  }

  RandomCapture& capture_;
  const MemorySink& twin_;
  const SearchQuery& query_;
  analysis::Pattern pattern_;
};

SearchQuery random_query(const RandomCapture& capture, Dice& dice) {
  constexpr std::array kPatterns{"*",  "a", "ZONE1", "(a/b)", "o",   "GRÖSSE",  "sound*wav", "%",
                                 "12", "e", "0.1",   "TRUE",  "(p)", "nowhere", "much*a",    "-"};
  SearchQuery query{kPatterns.at(dice.between(0, kPatterns.size() - 1)),
                    capture.random_selection(dice)};
  while (dice.one_in(2)) query.kinds.insert(static_cast<HitKind>(dice.between(0, 4)));
  if (dice.one_in(6)) query.min_duration_ns = dice.between(0, 300);
  if (dice.one_in(6)) query.max_duration_ns = dice.between(0, 30000);
  if (!dice.one_in(3)) query.limit = dice.between(1, 20);
  return query;
}

TEST(Search, MatchesAScan) {
  check_property(80, [](Dice& dice, int size) {
    RandomCapture capture(dice, size);
    for (int round = 0; round < 16; ++round) {
      const SearchQuery query = random_query(capture, dice);
      SCOPED_TRACE(query.pattern);
      const std::vector<Hit> expected = PlainSearch(capture, query).hits;
      const analysis::SearchResult result = analysis::search(capture.reader(), query);
      ASSERT_EQ(result.total, std::ssize(expected));
      ASSERT_EQ(result.hits.size(), std::min(expected.size(), query.limit));
      for (std::size_t i = 0; i < result.hits.size(); ++i) {
        ASSERT_TRUE(result.hits[i] == expected[i])
            << "hit " << i << " is " << result.hits[i].text << ", not " << expected[i].text;
      }
    }
  });
}

TEST(Search, GoesFromATextToTheOneBlockThatUsesIt) {
  const TempFolder folder;
  const std::string path = folder.file("labels.tickline");
  const auto writer = store::Writer::create(path, {.tuning = {.block_zones = 1000}});
  const TrackId track = writer->add_track({.process = writer->add_process({"1"})});
  const SiteId site = writer->add_site({"item %d"});
  for (Nanos item = 0; item < 30000; ++item) {
    const TextId label = writer->add_text(fmt::format("item {};", item % 7 == 0 ? item / 7 : item));
    writer->add_zone_events(track,
                            std::array{ZoneEvent::begin(item, site, label), ZoneEvent::end(item)});
  }
  writer->finish();

  store::Reader reader(path);
  const store::TextSet texts = store::find_texts(reader, [](std::string_view text) {
    return text.find("item 23456;") != std::string_view::npos;
  });
  const auto candidates = store::find_candidates(
      reader, store::BlockKind::kZones, {}, {[](std::uint32_t, bool) { return false; }, &texts});
  ASSERT_EQ(candidates.size(), 1);
  EXPECT_EQ(candidates[0].first_ns, 23000);
  EXPECT_EQ(candidates[0].matches, 1);
  EXPECT_EQ(analysis::search(reader, {.pattern = "item 100;"}).total, 2);
  EXPECT_EQ(analysis::search(reader, {.pattern = "ITEM", .limit = 1}).total, 30000);
  EXPECT_EQ(analysis::search(reader, {.pattern = ";item"}).total, 0);
}

TEST(Search, TalliesKeysOfEverySize) {
  store::Tally tally;
  check_property(30, [&](Dice& dice, int size) {
    std::map<std::uint64_t, std::uint32_t> expected;
    for (int i = 0; i < 200 * size; ++i) {
      const std::uint64_t key = dice.between(0, 3000) << 13 * dice.between(0, 3);
      tally.add(key);
      ++expected[key];
    }
    std::vector<std::pair<std::uint64_t, std::uint32_t>> counted;
    for (const auto& [key, count] : tally.take()) counted.emplace_back(key, count);
    ASSERT_TRUE(counted == decltype(counted)(expected.begin(), expected.end()));
  });
}

TEST(Search, FoldsTextOfAnyLengthAsItFoldsEachCharacter) {
  constexpr std::array<std::pair<const char*, const char*>, 10> kFoldings{
      {{"@AZ[`az{", "@az[`az{"},
       {"Q", "q"},
       {"\x7f", "\x7f"},
       {"ß", "ss"},
       {"Ж", "ж"},
       {"ΐ", "\u03b9\u0308\u0301"},
       {"音", "音"},
       {"𐐀", "𐐨"},
       {"Ѐ", "ѐ"},
       {"\xe9", "\xe9"}}};
  check_property(50, [&](Dice& dice, int size) {
    std::string text;
    std::string expected = "Kept";
    for (int i = 0; i < 20 * size; ++i) {
      const auto& [from, to] = kFoldings.at(dice.between(0, kFoldings.size() - 1));
      text += from;
      expected += to;
    }
    std::string folded = "Kept";
    analysis::append_folded(text, folded);
    ASSERT_EQ(folded, expected);
  });
}

}  // namespace
}  // namespace tickline::test

#include "formats/capture/definitions.hpp"

#include "store/read/clocks.hpp"

namespace tickline::formats::capture {
namespace {

IdMap<ClockId> copy_clocks(store::Reader& reader, Sink& sink, record::ClockNetwork& network) {
  IdMap<ClockId> ids;
  for (Clock clock : reader.catalog().clocks) {
    if (clock.identity != 0) {
      ids.add(network.clock_for({clock.identity, clock.name, clock.wall_offset_ns}));
    } else if (ids.size() == 0) {
      ids.add(kMainClock);
    } else {
      clock.anchor.reset();  // Its anchor may move, and no probe can make it follow.
      ids.add(sink.add_clock(clock));
    }
  }
  store::for_each_probe(reader, [&](const ClockProbe& probe) { network.add_probe(probe); });
  return ids;
}

IdMap<StackId> copy_stacks(store::Database& database, Sink& sink) {
  IdMap<SymbolId> symbols;
  symbols.add({});
  for (store::Rows row = database.query("SELECT * FROM symbols ORDER BY id"); row.next();) {
    store::expect_intact(row.get<std::size_t>(0) == symbols.size(), "a symbol is missing");
    symbols.add(sink.add_symbol({std::string(row.text(1)), std::string(row.text(2)),
                                 std::string(row.text(3)), row.get<std::uint32_t>(4)}));
  }
  IdMap<StackId> stacks;
  stacks.add(kNoStack);
  for (store::Rows row = database.query("SELECT * FROM stacks ORDER BY id"); row.next();) {
    store::expect_intact(row.get<std::size_t>(0) == stacks.size(), "a call stack is missing");
    stacks.add(sink.add_stack(stacks.of_number(row.integer(1)), symbols.of_number(row.integer(2))));
  }
  return stacks;
}

}  // namespace

Definitions copy_definitions(store::Reader& reader, Sink& sink, record::ClockNetwork& network) {
  const store::Catalog& catalog = reader.catalog();
  Definitions ids{.clocks = copy_clocks(reader, sink, network),
                  .stacks = copy_stacks(reader.database(), sink)};
  for (Process process : catalog.processes) {
    process.clock = ids.clocks(process.clock);
    ids.processes.add(sink.add_process(process));
  }
  for (Track track : catalog.tracks) {
    track.process = ids.processes(track.process);
    track.parent = ids.tracks(track.parent);
    ids.tracks.add(sink.add_track(track));
  }
  for (const Site& site : catalog.sites) {
    ids.sites.add(ids.sites.size() == 0 ? kUnknownSite : sink.add_site(site));
  }
  for (FrameSet set : catalog.frame_sets) {
    set.process = ids.processes(set.process);
    ids.frame_sets.add(sink.add_frame_set(set));
  }
  for (Plot plot : catalog.plots) {
    plot.process = ids.processes(plot.process);
    plot.frame_set = ids.frame_sets(plot.frame_set);
    plot.partner = ids.plots(plot.partner);
    ids.plots.add(sink.add_plot(plot));
  }
  for (Lock lock : catalog.locks) {
    lock.process = ids.processes(lock.process);
    ids.locks.add(sink.add_lock(lock));
  }
  for (const Loop& loop : catalog.loops) {
    ids.loops.add(sink.add_loop({ids.processes(loop.process), ids.sites(loop.site), loop.instance,
                                 ids.plots(loop.intervals)}));
  }
  return ids;
}

}  // namespace tickline::formats::capture

#include "formats/go/importer.hpp"

#include <fmt/core.h>

#include <future>
#include <memory>
#include <utility>

#include "formats/go/delivery.hpp"

namespace tickline::formats::go {
namespace {

// A generation on its way through the scheduler.
struct Pending {
  std::future<Replayed> replayed;
  std::uint64_t offset = 0;
  double share_read = 0;  // With it.
};

void report_skipped(const Skipped& skipped, Sink& sink) {
  const auto report = [&](const char* code, const char* message, std::int64_t count) {
    if (count == 0) return;
    sink.add_warning({code, message, count});
    sink.add_skipped_events(count);
  };
  report("unmatched_end",
         "Ends of regions or tasks were skipped: they began before the trace, or ended twice",
         skipped.ends_without_begin);
  report("too_many_open_tasks", "Tasks were skipped while 1,000,000 others were open",
         skipped.tasks_over_limit);
  report("go_experiment", "Events of Go's experiment on allocations were skipped",
         skipped.experimental);
}

}  // namespace

void import_events(Input& input, Sink& sink, const ProgressCallback& progress, Wanted wanted) {
  const std::string file_name = input.name().substr(input.name().rfind('/') + 1);
  GenerationReader reader(input);
  Scheduler scheduler;
  const auto replay = [&](std::optional<Generation> generation) -> Pending {
    if (!generation) return {};
    const std::uint64_t offset = generation->offset;
    // If no thread can be started, it runs in get(). The attempt would empty a task that is moved.
    const auto task = [&scheduler, held = std::make_shared<Generation>(std::move(*generation))] {
      return scheduler.replay(std::exchange(*held, {}));
    };
    return {std::async(std::launch::async | std::launch::deferred, task), offset,
            input.share_read()};
  };

  std::optional<Delivery> delivery;
  std::int64_t whole_count = 0;
  std::string damage;
  double share_done = 0;
  progress("reading", input.share_read());
  for (Pending pending = replay(reader.next()); pending.replayed.valid(); ++whole_count) {
    std::optional<Generation> following = reader.next();
    std::optional<Replayed> replayed;
    try {
      replayed = pending.replayed.get();
    } catch (const BadTrace& error) {
      damage = fmt::format("in the generation from byte {}, {}", pending.offset, error.what());
      break;
    }
    const double share_before = std::exchange(share_done, pending.share_read);
    pending = replay(std::move(following));

    if (!delivery && replayed->first_ns) {
      delivery.emplace(sink, Process{.name = file_name}, *replayed->first_ns, wanted);
    }
    report_skipped(replayed->skipped, sink);
    if (!delivery) continue;
    delivery->add(std::move(*replayed), [&](double share) {
      progress("reading", share_done < 0 ? -1 : share_before + share * (share_done - share_before));
    });
  }

  const bool is_cut_off = damage.empty() && (reader.was_cut_off() || reader.damage().empty());
  if (damage.empty()) damage = reader.damage();
  if (!delivery) {
    input.refuse(damage.empty() ? "the Go trace has no events"
                                : "the Go trace has no whole generation: " + damage);
  }
  delivery->finish();

  if (const std::string of_file = input.damage(); !of_file.empty()) {
    damage += (damage.empty() ? "" : "; ") + of_file;
  }
  if (damage.empty()) return;
  sink.add_warning(
      {is_cut_off ? "cut_off" : "damaged_trace",
       fmt::format(
           "{} is {}: {}. Its first {} kept", file_name, is_cut_off ? "cut off" : "damaged", damage,
           whole_count == 1 ? "generation is" : fmt::format("{} generations are", whole_count)),
       1});
  sink.mark_incomplete();
}

}  // namespace tickline::formats::go

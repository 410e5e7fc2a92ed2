#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "formats/go/backlog.hpp"
#include "formats/go/names.hpp"
#include "formats/go/processors.hpp"
#include "formats/wanted.hpp"

namespace tickline::formats::go {

// The goroutines' tracks, and their runs on the processors. Goroutines are numbered as in Steps.
class Goroutines {
 public:
  Goroutines(Sink& sink, Names& names, ProcessId process, Wanted wanted);

  TrackId track_of(std::size_t number) const { return goroutines_[number].track; }
  std::uint64_t id_of(std::size_t number) const { return goroutines_[number].id; }
  ProcessorTrack& processor(std::size_t number) { return slot(number).track; }

  void appear(std::size_t number, std::uint64_t id, ThreadState state, Named function,
              Nanos since_ns);
  void rename(std::size_t number, Named function);
  void run(std::size_t number, std::uint32_t processor, Nanos now_ns);
  // `reason` is a lasting text.
  void change(std::size_t number, ThreadState state, std::string_view reason, Nanos now_ns);
  void exit(std::size_t number, Nanos now_ns);
  void release(std::size_t processor, Nanos now_ns);

  // For the rest of this run.
  void begin_worker(std::size_t number, const Work& work, Nanos now_ns);
  void begin_assist(std::size_t number, Nanos since_ns, Nanos now_ns);
  void end_assist(std::size_t number, Nanos now_ns);
  void begin_region(std::size_t number, SiteId site, TextId label, std::uint64_t task,
                    Nanos now_ns);
  void end_region(std::size_t number, Nanos now_ns);

  void flush();
  void finish(Nanos now_ns);

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  enum class AssistZone : std::uint8_t { kClosed, kWhole, kWithoutBegin };
  struct Goroutine {
    std::uint64_t id = 0;
    TrackId track{};
    std::optional<ThreadState> state;  // None once it has ended.
    bool is_on_processor = false;
    bool is_assisting = false;
    AssistZone assist_zone = AssistZone::kClosed;
    bool shares_track = false;
    std::uint32_t processor = kNone;  // The latest.
    std::uint32_t open_regions = 0;
    Nanos since_ns = 0;
    Named function;
    Backlog backlog;
    std::vector<std::pair<const char*, TextId>> labels;  // By the reason that a run ended for.
  };
  struct Slot {
    ProcessorTrack track;
    std::uint32_t goroutine = kNone;
  };
  struct FreeTrack {
    TrackId track{};
    Nanos since_ns = 0;
  };

  Slot& slot(std::size_t processor);
  Track describe(const Goroutine& goroutine) const;
  void end_slice(Goroutine& goroutine, Nanos now_ns);
  void leave_processor(Goroutine& goroutine, std::string_view reason, Nanos now_ns);
  TextId label_of(Goroutine& goroutine, std::string_view reason);
  void close_assist_zone(Goroutine& goroutine, bool has_ended, Nanos now_ns);
  void retire(Goroutine& goroutine, std::string_view reason, Nanos now_ns);
  void add_event(Goroutine& goroutine, ZoneEvent event, std::uint64_t task = 0);
  void note_growth(Goroutine& goroutine, std::size_t bytes_before);
  void deliver(Goroutine& goroutine);

  Sink& sink_;
  ProcessId process_;
  Wanted wanted_;
  SiteId assist_site_;
  Work assist_work_;
  std::vector<Goroutine> goroutines_;
  std::vector<std::unique_ptr<Slot>> slots_;
  std::size_t own_tracks_ = 0;
  std::size_t backlog_bytes_ = 0;
  std::map<SiteId, std::vector<FreeTrack>> free_tracks_;  // By function.
  std::string label_;
};

}  // namespace tickline::formats::go

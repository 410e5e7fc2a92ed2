// The critical path against slow, obvious twins, which name an owner for every tick of the delay.

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "analysis/transactions/statistics.hpp"
#include "story.hpp"
#include "support/property.hpp"

namespace tickline::test {
namespace {

using analysis::Transaction;
using Owners = std::vector<std::pair<StepId, Category>>;

constexpr int kTracesInACase = 25;
// Far more than any rounding that an import is forgiven.
constexpr Nanos kTickNs = 10 * kMs;

void expect_no_gap_or_overlap(const Transaction& found) {
  Nanos at_ns = 0;
  for (const analysis::Segment& segment : found.segments) {
    EXPECT_EQ(segment.start_ns, at_ns);
    EXPECT_GT(segment.duration_ns, 0);
    EXPECT_TRUE(found.steps[segment.step].is_on_path);
    at_ns += segment.duration_ns;
  }
  EXPECT_EQ(at_ns, found.delay_ns.value_or(0));
  EXPECT_EQ(analysis::sum_of(analysis::breakdown_of(found.segments)), at_ns);
}

// `Model` makes up a trace in ticks, and knows its owners.
template <typename Model>
void check_against(Source source) {
  check_property(40, [source](Dice& dice, int size) {
    Story story(source);
    std::vector<Owners> expected;
    for (int trace = 0; trace < kTracesInACase; ++trace) {
      Model model(dice, size);
      expected.push_back(model.owners());
      for (Told& step : model.steps) {
        step.start_ns *= kTickNs;
        step.end_ns *= kTickNs;
      }
      story.add_trace(model.steps);
    }
    int seen = 0;
    story.visit([&](const Transaction& found) {
      ++seen;
      expect_no_gap_or_overlap(found);
      Owners owners;
      for (const analysis::Segment& segment : found.segments) {
        owners.insert(owners.end(), segment.duration_ns / kTickNs,
                      {found.steps[segment.step].stored->id, segment.category});
      }
      EXPECT_EQ(owners, expected.at(found.trace.low - 1));
    });
    EXPECT_EQ(seen, kTracesInACase);
  });
}

// Plays an app, and notes for every event the one event that it had to wait for.
class App {
 public:
  App(Dice& dice, int size) : dice_(dice), steps_left_(size) {
    events_.push_back({});
    run(add(0, 0, StepKind::kAction, Category::kApp), 0);
  }

  Owners owners() const {
    Owners owners;
    for (std::size_t at = last_update_; at != 0; at = events_[at].after) {
      const Event& event = events_[at];
      owners.insert(owners.end(), event.time - events_[event.after].time, event.owner);
    }
    std::ranges::reverse(owners);
    return owners;
  }

  std::vector<Told> steps;

 private:
  struct Event {
    Nanos time = 0;
    std::size_t after = 0;
    Owners::value_type owner;
  };
  struct Signal {
    StepId step = 0;
    std::size_t event = 0;
  };

  StepId add(StepId parent, std::size_t event, StepKind kind, Category category) {
    --steps_left_;
    steps.push_back({"step", steps.size() + 1, parent, time(event), time(event), kind, category});
    return steps.size();
  }
  Nanos time(std::size_t event) const { return events_[event].time; }
  Category any_category() { return static_cast<Category>(dice_.between(1, 4)); }

  // No two events share a time, so no tie is left to break.
  std::size_t pass(std::size_t after, StepId step, Category category, Nanos most) {
    Nanos until = time(after) + dice_.between(1, most);
    while (!times_.insert(until).second) ++until;
    events_.push_back({until, after, {step, category}});
    return events_.size() - 1;
  }

  // Returns the event of the step's end.
  std::size_t run(StepId step, std::size_t at) {
    const Category category = steps[step - 1].category;
    while (steps_left_ > 0 && !dice_.one_in(step == 1 ? 12 : 3)) {
      at = pass(at, step, category, 5);
      const std::int64_t choice = dice_.between(0, 9);
      if (choice < 3) {
        const StepId call = add(step, at, StepKind::kHandOff, any_category());
        const std::size_t start = pass(at, call, steps[call - 1].category, 60);
        run(add(call, start, StepKind::kWork, Category::kApp), start);
      } else if (choice < 4) {
        at = run(add(step, at, StepKind::kWork, any_category()), at);
      } else if (choice < 6) {
        signals_.push_back({add(step, at, StepKind::kSignal, Category::kApp), at});
      } else if (choice < 9) {
        at = wait(add(step, at, StepKind::kWait, any_category()), at);
      } else {
        add(step, at, StepKind::kUpdate, Category::kApp);
        if (time(at) > time(last_update_)) last_update_ = at;
      }
    }
    at = pass(at, step, category, 5);
    steps[step - 1].end_ns = time(at);
    return at;
  }

  std::size_t wait(StepId step, std::size_t at) {
    Told& told = steps[step - 1];
    Signal signal;  // None: a timeout.
    if (!signals_.empty() && !dice_.one_in(5)) {
      signal = signals_[dice_.between(0, std::ssize(signals_) - 1)];
    }
    at = time(signal.event) > time(at) ? pass(signal.event, step, Category::kQueue, 3)
                                       : pass(at, step, told.category, 20);
    told.cause = signal.step;
    told.end_ns = time(at);
    return at;
  }

  Dice& dice_;
  int steps_left_;
  std::vector<Event> events_;
  std::set<Nanos> times_;
  std::vector<Signal> signals_;
  std::size_t last_update_ = 0;
};

// A tree of spans whose children overlap, tie, and may outlive their parent.
class SpanTree {
 public:
  SpanTree(Dice& dice, int size) {
    steps.push_back({"root", 1, 0, 0, dice.between(1, 100)});
    for (int count = 0; count < size / 3; ++count) {
      const Told parent = steps[dice.between(0, dice.between(0, count))];
      const Nanos start = dice.between(parent.start_ns, parent.end_ns);
      steps.push_back({.name = "span",
                       .id = steps.size() + 1,
                       .parent = parent.id,
                       .start_ns = start,
                       .end_ns = dice.between(start, parent.end_ns + 2),
                       .category = dice.one_in(4) ? Category::kQuery : Category::kApp,
                       .service = dice.one_in(3) ? "shop" : "app",
                       .is_awaited = !dice.one_in(8)});
    }
  }

  Owners owners() const {
    Owners owners;
    walk_back(steps[0], owners);
    std::ranges::reverse(owners);
    return owners;
  }

  std::vector<Told> steps;

 private:
  void walk_back(const Told& span, Owners& owners) const {
    for (Nanos now = span.end_ns; now > span.start_ns;) {
      const Told* awaited = nullptr;
      for (const Told& child : steps) {
        const bool ends_now = child.parent == span.id && child.is_awaited && child.end_ns == now;
        if (ends_now && child.start_ns < (awaited != nullptr ? awaited->start_ns : now))
          awaited = &child;
      }
      if (awaited != nullptr) {
        walk_back(*awaited, owners);
        now = awaited->start_ns;
      } else {
        const bool is_server = span.category == Category::kApp && span.service != "app";
        owners.emplace_back(span.id, is_server ? Category::kServer : span.category);
        --now;
      }
    }
  }
};

TEST(PathTwins, TrackedAppsFollowWhatEachEventWaitedFor) {
  check_against<App>(Source::kTracked);
}

TEST(PathTwins, ImportedTreesFollowTheChildThatEndedLast) {
  check_against<SpanTree>(Source::kImported);
}

// Cycles, missing parents, shared ids, wild clocks and causes that point anywhere.
std::vector<Told> nonsense(Dice& dice, int size) {
  const std::int64_t ids = 2 + size / 4;
  const Nanos unit_ns = dice.one_in(10) ? Nanos{1} << 52 : kMs / 3;
  const auto any_id = [&](std::int64_t least) {
    return static_cast<StepId>(dice.between(least, ids));
  };
  std::vector<Told> steps(ids);
  for (Told& step : steps) {
    const Nanos start_ns = dice.between(0, 50) * unit_ns;
    step = {"step",
            any_id(1),
            any_id(0),
            start_ns,
            start_ns + dice.between(0, 50) * unit_ns,
            static_cast<StepKind>(dice.between(0, raw(StepKind::kServe))),
            static_cast<Category>(dice.between(0, kCategoryCount - 1)),
            any_id(0),
            std::to_string(dice.between(0, 2)),
            !dice.one_in(8),
            !dice.one_in(10),
            dice.one_in(20)};
  }
  return steps;
}

TEST(PathTwins, NonsenseStillAddsUpAndLosesNoStep) {
  std::int64_t with_a_path = 0;
  check_property(60, [&](Dice& dice, int size) {
    Story story(dice.one_in(2) ? Source::kTracked : Source::kImported);
    story.give_clock("1", dice.between(-20, 20) * kMs, dice.between(0, 5) * kMs);
    std::multiset<std::pair<std::uint64_t, StepId>> expected;
    for (int trace = 1; trace <= kTracesInACase; ++trace) {
      const std::vector<Told> steps = nonsense(dice, size);
      story.add_trace(steps);
      for (const Told& step : steps) {
        if (!expected.contains({trace, step.id})) expected.emplace(trace, step.id);
      }
    }
    std::multiset<std::pair<std::uint64_t, StepId>> seen;
    story.visit([&](const Transaction& found) {
      expect_no_gap_or_overlap(found);
      with_a_path += found.segments.size() > 1 ? 1 : 0;
      for (const analysis::PlacedStep& step : found.steps)
        seen.emplace(found.trace.low, step.stored->id);
    });
    EXPECT_EQ(seen, expected);
  });
  EXPECT_GT(with_a_path, 100);
}

}  // namespace
}  // namespace tickline::test

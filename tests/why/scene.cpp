#include "why/scene.hpp"

#include "reports/report.hpp"
#include "store/reader.hpp"

namespace tickline::test {
namespace {

constexpr Nanos kMicrosecond = 1000;
constexpr Nanos kSamplePeriodUs = 100;

// With small blocks, zones and frames cross them all the time.
store::WriterOptions small_blocks() {
  store::WriterOptions options;
  options.tuning.block_zones = 23;
  options.tuning.block_rows = 37;
  return options;
}

}  // namespace

void Actor::spend(ThreadState state, Nanos time_us) {
  if (time_us <= 0) return;
  const Nanos start_us = std::exchange(now_us, now_us + time_us);
  if (!scene_.has_thread_states) return;
  scene_.writer->add_thread_slice({track, state, start_us * kMicrosecond, now_us * kMicrosecond});
}

void Actor::run_in(const Words& functions, Nanos time_us, std::int64_t faults_per_sample) {
  Sink& sink = *scene_.writer;
  StackId stack = kNoStack;
  for (const std::string& name : functions) stack = sink.add_stack(stack, sink.add_symbol({name}));
  for (Nanos done_us = 0; done_us < time_us; done_us += kSamplePeriodUs) {
    sink.add_stack_sample({track, (now_us + done_us) * kMicrosecond, stack,
                           kSamplePeriodUs * kMicrosecond, faults_per_sample});
  }
  run(time_us);
}

void Actor::zone(const Site& site, const Body& body, const std::string& label) {
  Sink& sink = *scene_.writer;
  const TextId text = label.empty() ? kNoText : sink.add_text(label);
  sink.add_zone_events(
      track, std::vector{ZoneEvent::begin(now_us * kMicrosecond, sink.add_site(site), text)});
  body();
  sink.add_zone_events(track, std::vector{ZoneEvent::end(now_us * kMicrosecond)});
}

void Actor::zone(const std::string& name, Nanos time_us) {
  zone({name}, [&] { run(time_us); });
}

void Actor::pause(const std::string& name, Nanos time_us, bool stops_process) {
  const Site site{.name = name, .role = SiteRole::kPause};
  scene_.writer->add_pause({track, scene_.writer->add_site(site), now_us * kMicrosecond,
                            (now_us + time_us) * kMicrosecond, PauseKind::kStop, stops_process});
  zone(site, [&] { zone("mark", time_us); });
}

void Actor::lock_event(const std::string& lock, LockAction action, Nanos start_us,
                       std::uint64_t address) {
  const auto [entry, is_new] = scene_.locks.try_emplace(lock);
  if (is_new) {
    entry->second = scene_.writer->add_lock({scene_.process, lock, "", lock.starts_with("when ")});
  }
  scene_.writer->add_lock_event({.track = track,
                                 .lock = entry->second,
                                 .address = raw(entry->second) * 16 + address,
                                 .action = action,
                                 .start_ns = start_us * kMicrosecond,
                                 .end_ns = now_us * kMicrosecond,
                                 .row = action == LockAction::kHold ? 1U : 0U});
}

void Actor::wait(const std::string& lock, Nanos time_us) {
  sleep(time_us);
  lock_event(lock, LockAction::kWait, now_us - time_us, 1);
}

void Actor::hold(const std::string& lock, const Body& body, std::uint64_t address) {
  const Nanos start_us = now_us;
  body();
  lock_event(lock, LockAction::kHold, start_us, address);
}

void Actor::notify(const std::string& condition) {
  lock_event(condition, LockAction::kNotify, now_us, 1);
}

Scene::Scene()
    : writer(store::Writer::create(path, small_blocks())),
      process(writer->add_process({"7", "game"})),
      set(writer->add_frame_set({process, "render"})),
      main(actor("main")) {}

Actor& Scene::actor(const std::string& name, TrackKind kind) {
  return actors.emplace_back(*this, writer->add_track({process, kind, name, name}));
}

void Scene::frame(const Body& body) {
  const Nanos start_us = main.now_us;
  body();
  writer->add_frame({set, next_index++, start_us * kMicrosecond,
                     (main.now_us - start_us) * kMicrosecond,
                     frames_name_their_thread ? std::optional(main.track) : std::nullopt});
}

void Scene::play(const std::function<void(bool)>& body) {
  for (int index = 0; index < 2 * kLateFrame; ++index) frame([&] { body(index == kLateFrame); });
}

void Scene::finish() {
  if (writer) writer->finish();
  writer.reset();
}

Json Scene::ask(const std::string& report, const Words& options) {
  finish();
  reports::Arguments arguments;
  for (std::size_t at = 0; at < options.size(); at += 2) {
    arguments.add(options[at].substr(2), options.at(at + 1));
  }
  store::Reader reader(path);
  for (const reports::Report& known : reports::frame_reports()) {
    if (known.name != report) continue;
    return Json::parse(known.prepare(arguments, {.json = true})(reader).body);
  }
  return {};
}

RunResult Scene::tickline(const std::string& command, Words options) {
  finish();
  options.insert(options.begin(), {command, path});
  return run_tickline(options);
}

Words Scene::causes(const Words& options) {
  Json all = ask("why", options).at("causes");
  for (Json& cause : all) cause["us"] = cause.at("excess_ns").get<Nanos>() / kMicrosecond;
  return pick(all, {"kind", "name", "us"});
}

Words pick(const Json& objects, const Words& keys) {
  Words found;
  for (const Json& object : objects) {
    std::string text;
    for (const std::string& key : keys) {
      const Json& value = object.at(Json::json_pointer("/" + key));
      if (&key != keys.data()) text += ' ';
      text += value.is_string() ? value.get<std::string>() : value.dump();
    }
    found.push_back(text);
  }
  return found;
}

}  // namespace tickline::test

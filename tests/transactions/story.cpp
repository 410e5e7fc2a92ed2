#include "story.hpp"

#include "store/reader.hpp"

namespace tickline::test {

Story::Story(Source source)
    : source_(source), writer_(store::Writer::create(path_, {store::WriteMode::kScratch})) {}

void Story::give_clock(const std::string& service, Nanos offset_ns, Nanos error_ns) {
  track_of(
      service,
      writer_->add_clock(
          {.name = service, .offset_ns = offset_ns, .error_ns = error_ns, .anchor = kMainClock}));
}

TrackId Story::track_of(const std::string& service, ClockId clock) {
  const auto [track, is_new] = tracks_.try_emplace(service);
  if (is_new) {
    const ProcessId process =
        writer_->add_process({.pid = service, .name = service, .clock = clock});
    track->second = writer_->add_track({.process = process, .kind = TrackKind::kSteps});
  }
  return track->second;
}

void Story::add_trace(const std::vector<Told>& steps, Nanos at_ns) {
  const bool is_imported = source_ == Source::kImported;
  const Awaited usual = is_imported ? Awaited::kUnknown : Awaited::kYes;
  ++traces_;
  for (const Told& told : steps) {
    std::vector<Attribute> attributes;
    for (const auto& [key, value] : told.attributes) {
      Attribute& attribute = attributes.emplace_back(Attribute{key});
      std::visit([&](const auto& held) { attribute.value = held; }, value);
    }
    writer_->add_step({.trace = {0, traces_},
                       .id = told.id,
                       .parent = told.parent,
                       .cause = told.cause,
                       .track = track_of(told.service),
                       .site = writer_->add_site({.name = told.name}),
                       .start_ns = at_ns + told.start_ns,
                       .end_ns = at_ns + told.end_ns,
                       .kind = told.kind,
                       .category = told.category,
                       .awaited = told.is_awaited ? usual : Awaited::kNo,
                       .finished = told.finished,
                       .is_imported = is_imported,
                       .has_error = told.has_error},
                      attributes);
  }
}

const std::string& Story::path() {
  if (writer_) writer_->finish();
  writer_.reset();
  return path_;
}

void Story::visit(const analysis::VisitTransaction& visit) {
  store::Reader reader(path());
  analysis::for_each_transaction(reader, visit);
}

}  // namespace tickline::test

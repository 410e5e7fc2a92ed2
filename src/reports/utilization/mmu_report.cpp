#include "reports/utilization/mmu_report.hpp"

#include <set>

#include "reports/utilization/curve_cache.hpp"
#include "reports/utilization/mmu_answer.hpp"

namespace tickline::reports {
namespace {

using analysis::Utilization;

constexpr std::size_t kCacheBytes = std::size_t{256} << 20;
constexpr std::size_t kBucketsInText = 10;
constexpr std::size_t kBucketsInJson = 40;

// The ends of the curve, and between them a few round sizes.
std::vector<Nanos> round_sizes(Nanos least_ns, Nanos most_ns) {
  std::set<Nanos> sizes_ns{least_ns, most_ns};
  const bool is_wide = most_ns / least_ns > 10'000;
  for (Nanos power_ns = 1; power_ns <= most_ns && power_ns < INT64_MAX / 10; power_ns *= 10) {
    for (const Nanos size_ns : {power_ns, is_wide ? power_ns : 3 * power_ns}) {
      if (least_ns < size_ns && size_ns < most_ns - most_ns / 20) sizes_ns.insert(size_ns);
    }
  }
  return {sizes_ns.begin(), sizes_ns.end()};
}

SizeDetails details_at(const Utilization& utilization, const MmuRequest& request, Nanos window_ns,
                       std::size_t buckets) {
  const std::span<const analysis::Series> series = utilization.series();
  analysis::CurveRequest wanted;
  for (const Percentile& percentile : kPercentiles) wanted.shares.push_back(percentile.share);
  wanted.shares.push_back(0.5);
  SizeDetails details{analysis::utilization_curve(series, {&window_ns, 1}, wanted).front()};
  for (const analysis::Window& window :
       analysis::worst_windows(series, window_ns, request.worst_limit)) {
    details.worst.push_back({window, utilization.causes(window)});
  }
  details.histogram =
      analysis::utilization_histogram(series, window_ns, details.point.mmu.value, buckets);
  return details;
}

std::string write(store::Reader& reader, const Utilization& utilization, const MmuRequest& request,
                  const Style& style) {
  MmuAnswer answer{reader.catalog(), request, utilization};
  const std::span<const analysis::Series> series = utilization.series();
  const auto curve_at = [&](const std::vector<Nanos>& windows_ns) {
    return analysis::utilization_curve(series, windows_ns, request.curve,
                                       [&](double share) { reader.report_progress(share); });
  };
  if (!series.empty()) {
    const bool has_sizes = !request.windows_ns.empty();
    answer.curve = curve_at(has_sizes ? request.windows_ns : analysis::default_windows(series));
    if (!style.json) {
      answer.table = has_sizes ? answer.curve
                               : curve_at(round_sizes(answer.curve.front().window_ns,
                                                      answer.curve.back().window_ns));
    }
    if (request.worst_window_ns) {
      answer.details = details_at(utilization, request, *request.worst_window_ns,
                                  style.json ? kBucketsInJson : kBucketsInText);
    }
  }
  return style.json ? mmu_json(answer) : mmu_text(answer, style.width);
}

Query prepare(const Arguments& arguments, const Style& style) {
  const MmuRequest request(arguments, style);
  return [=](store::Reader& reader) -> Answer {
    const auto load = [&] {
      return std::make_unique<const Utilization>(reader, request.resolve(reader.catalog()));
    };
    const auto write_for = [&](const Utilization& utilization) {
      return write(reader, utilization, request, style);
    };
    if (request.series_key.empty()) {
      const auto utilization = load();
      return {write_for(*utilization), utilization->warnings()};
    }
    static CurveCache cache(kCacheBytes);
    return {cache.answer(request.series_key, request.answer_key, load, write_for)};
  };
}

}  // namespace

store::Life MmuAnswer::span() const {
  if (utilization.series().empty()) return {0, 0};
  store::Life whole;
  for (const analysis::Series& one : utilization.series()) {
    whole.include({one.start_ns(), one.end_ns()});
  }
  return whole;
}

std::int64_t MmuAnswer::processors() const {
  std::set<TrackId> counted;
  std::int64_t count = 0;
  for (std::size_t index = 0; index < utilization.series().size(); ++index) {
    const analysis::SeriesOwner& owner = utilization.owner(index);
    if (owner.track && !counted.insert(*owner.track).second) continue;
    count = saturating_add(count, owner.most_processors);
  }
  return count;
}

std::string MmuAnswer::place_of(const analysis::Window& window) const {
  const analysis::SeriesOwner& owner = utilization.owner(window.series);
  return owner.track ? catalog.display_name(*owner.track) : catalog.display_name(owner.process);
}

Report mmu_report() {
  return {"mmu",
          "For each window size, how much of the worst window the pauses left to the application",
          "  tickline mmu server.trace --percentiles\n"
          "  tickline mmu game.tickline --worst 16.6ms\n"
          "  tickline mmu node.json --zone MinorGC --zone MajorGC --per-proc --windows 1ms,10ms",
          mmu_options(), prepare};
}

}  // namespace tickline::reports

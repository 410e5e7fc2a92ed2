// The tables whose rows are those of their blocks: spans, plot samples and links.

#include <bit>

#include "sql/tables/table.hpp"

namespace tickline::sql {
namespace {

using store::BlockKind;

class SpanScan final : public Scan {
 public:
  static constexpr const char* kColumns =
      "track_id INTEGER, lane INTEGER, start_ns INTEGER, duration_ns INTEGER, name TEXT, "
      "path TEXT, site_id INTEGER, finished INTEGER, span_index INTEGER";
  enum Column : std::uint8_t {
    kTrack,
    kLane,
    kStart,
    kDuration,
    kName,
    kPath,
    kSite,
    kFinished,
    kIndex
  };

  SpanScan(Source& from, bool finished) : Scan(from, BlockKind::kSpans), finished_(finished) {}

  Value column(int number) override {
    namespace stored = store::span_column;
    const Site& site = source().catalog().sites[row()[stored::kSite]];
    switch (number) {
      case kTrack:
        return std::int64_t{owner()};
      case kLane:
        return row()[stored::kLane];
      case kStart:
        return row()[stored::kStart];
      case kDuration:
        return row()[stored::kDuration];
      case kName:
        return std::string_view(site.name);
      case kPath:
        return std::string_view(site.path);
      case kSite:
        return row()[stored::kSite];
      case kFinished:
        return std::int64_t{finished_ ? 1 : 0};
      default:
        return row()[stored::kIndex];
    }
  }

 private:
  void choose(Positions& positions) override {
    std::erase_if(positions, [this](std::uint32_t at) {
      return (block().rows[at][store::span_column::kFinished] != 0) != finished_;
    });
  }

  bool finished_;
};

class SampleScan final : public Scan {
 public:
  static constexpr const char* kColumns =
      "plot_id INTEGER, time_ns INTEGER, value NUMERIC, name TEXT, path TEXT";
  enum Column : std::uint8_t { kPlot, kTime, kValue, kName, kPath };

  explicit SampleScan(Source& from) : Scan(from, BlockKind::kSamples) {}

  Value column(int number) override {
    namespace stored = store::sample_column;
    const Plot& plot = source().catalog().plots[owner()];
    switch (number) {
      case kPlot:
        return std::int64_t{owner()};
      case kTime:
        return row()[stored::kTime];
      case kValue:
        if (row()[stored::kIsReal] != 0) return std::bit_cast<double>(row()[stored::kReal]);
        return row()[stored::kInteger];
      case kName:
        return std::string_view(plot.name);
      default:
        return std::string_view(plot.path);
    }
  }
};

class LinkScan final : public Scan {
 public:
  static constexpr const char* kColumns =
      "from_track_id INTEGER, from_depth INTEGER, from_ns INTEGER, to_track_id INTEGER, "
      "to_depth INTEGER, to_ns INTEGER, name TEXT, path TEXT, site_id INTEGER";
  enum Column : std::uint8_t {
    kFromTrack,
    kFromDepth,
    kFrom,
    kToTrack,
    kToDepth,
    kTo,
    kName,
    kPath,
    kSite
  };

  explicit LinkScan(Source& from) : Scan(from, BlockKind::kLinks) {}

  Value column(int number) override {
    namespace stored = store::link_column;
    const Site& site = source().catalog().sites[row()[stored::kSite]];
    switch (number) {
      case kFromTrack:
        return row()[stored::kFromTrack];
      case kFromDepth:
        return row()[stored::kFromDepth];
      case kFrom:
        return row()[stored::kFromTime];
      case kToTrack:
        return row()[stored::kToTrack];
      case kToDepth:
        return row()[stored::kToDepth];
      case kTo:
        return row()[stored::kDelay];  // See DecodedBlock.
      case kName:
        return std::string_view(site.name);
      case kPath:
        return std::string_view(site.path);
      default:
        return row()[stored::kSite];
    }
  }
};

template <typename Kind, auto... kArguments>
std::unique_ptr<RowCursor> open(Source& source) {
  return std::make_unique<Kind>(source, kArguments...);
}

}  // namespace

Table spans_table() {
  return {"spans", SpanScan::kColumns, SpanScan::kStart, SpanScan::kTrack, open<SpanScan, true>};
}

Table unfinished_spans_table() {
  return {"unfinished_spans", SpanScan::kColumns, SpanScan::kStart, SpanScan::kTrack,
          open<SpanScan, false>};
}

Table plot_samples_table() {
  return {"plot_samples", SampleScan::kColumns, SampleScan::kTime, SampleScan::kPlot,
          open<SampleScan>};
}

Table links_table() {
  return {"links", LinkScan::kColumns, LinkScan::kFrom, kNoColumn, open<LinkScan>};
}

}  // namespace tickline::sql

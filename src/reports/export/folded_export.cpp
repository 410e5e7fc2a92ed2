#include <map>

#include "analysis/common/names.hpp"
#include "reports/export/export.hpp"
#include "reports/text/terminal_text.hpp"
#include "store/read/zone_summaries.hpp"

namespace tickline::reports {
namespace {

using store::CallTree;

// The format has no escapes of its own, so these are only for the eye.
std::string frame_text(std::string_view name) {
  std::string text;
  for (const char byte : terminal_text(name.empty() ? "(unnamed)" : name)) {
    if (byte == ';') {
      text += "\\x3b";
    } else if (text.empty() && (byte == '#' || byte == ' ')) {
      // Readers would take the line for a comment, or trim it.
      text += byte == '#' ? "\\x23" : "\\x20";
    } else {
      text += byte;
    }
  }
  // flamegraph.pl would take the number in "level 3" for the first column of a differential graph.
  const std::size_t gap = text.find_last_not_of("0123456789.");
  if (gap < text.size() - 1 && text[gap] == ' ' && text[gap + 1] != '.') text[gap] = '_';
  return text;
}

// Call paths merge by how they are spelled, so that no line repeats.
class FoldedStacks {
 public:
  explicit FoldedStacks(const store::Catalog& catalog)
      : site_frames_(catalog.sites.size()), catalog_(catalog) {}

  CallTree::NodeId add_root(std::string_view name) {
    return merged_.child(CallTree::kRoot, frame_of(name));
  }

  void add(const CallTree& tree, CallTree::NodeId under) {
    std::vector<CallTree::NodeId> places{under};
    for (const CallTree::Node& node : std::span(tree.nodes()).subspan(1)) {
      std::optional<SiteId>& frame = site_frames_[raw(node.site)];
      const Site& site = catalog_[node.site];
      if (!frame) frame = frame_of(analysis::full_name(site.path, site.name));
      places.push_back(merged_.child(places[node.parent], *frame));
      merged_.totals(places.back()).merge(node.totals);
    }
  }

  void write(store::ExportJob& job) const {
    const std::vector<CallTree::Node>& nodes = merged_.nodes();
    std::vector<SiteId> path;
    for (CallTree::NodeId id = 1; id < nodes.size(); ++id) {
      if (nodes[id].totals.self_ns <= 0) continue;
      path.clear();
      for (CallTree::NodeId at = id; at != CallTree::kRoot; at = nodes[at].parent) {
        path.push_back(nodes[at].site);
      }
      for (auto frame = path.rbegin(); frame != path.rend(); ++frame) {
        job.text.append(*texts_[raw(*frame)]) += ';';
      }
      job.text.back() = ' ';
      job.text.append(std::to_string(nodes[id].totals.self_ns)) += '\n';
      job.note_item();
    }
  }

 private:
  // In the merged tree, these numbers take the place of sites.
  SiteId frame_of(std::string_view name) {
    const auto [entry, is_new] =
        frames_.try_emplace(frame_text(name), static_cast<SiteId>(texts_.size()));
    if (is_new) texts_.push_back(&entry->first);
    return entry->second;
  }

  std::vector<std::optional<SiteId>> site_frames_;
  const store::Catalog& catalog_;
  std::map<std::string, SiteId> frames_;
  std::vector<const std::string*> texts_;
  CallTree merged_;
};

}  // namespace

void export_folded(store::ExportJob& job, bool per_thread) {
  job.declare_held({&store::CaptureInfo::zones}, "folded stacks are the self times of zones");
  const store::Catalog& catalog = job.reader.catalog();
  FoldedStacks stacks(catalog);
  if (!per_thread) stacks.add(store::call_tree(job.reader, {job.range}), CallTree::kRoot);
  for (std::uint32_t id = 0; per_thread && id < catalog.tracks.size(); ++id) {
    const TrackId track{id};
    stacks.add(store::call_tree(job.reader, {job.range, {{track}}}),
               stacks.add_root(catalog.display_name(track)));
  }
  stacks.write(job);
}

}  // namespace tickline::reports

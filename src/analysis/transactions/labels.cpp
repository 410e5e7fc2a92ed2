#include "analysis/transactions/labels.hpp"

#include "analysis/common/names.hpp"

namespace tickline::analysis {
namespace {

// FNV-1a.
std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

}  // namespace

bool Label::is_named(std::string_view wanted) const {
  return name == wanted || full_name(path, name) == wanted;
}

Label label_of(const store::Catalog& catalog, const Step& step) {
  const Site& site = catalog[step.site];
  return {site.name, site.path, catalog.display_name(catalog[step.track].process)};
}

LabelTable::LabelTable(const store::Catalog& catalog) : catalog_(catalog) {
  add(Label{.name = "(other names)"});
}

LabelId LabelTable::add(const PlacedStep& step) {
  const auto [place, is_new] =
      places_.add(std::uint64_t{step.service} << 32 | raw(step.stored->site));
  if (is_new) label_of_place_.push_back(add(label_of(catalog_, *step.stored)));
  return label_of_place_[place];
}

LabelId LabelTable::add(Label label) {
  const std::uint64_t name = mix_bits(stable_hash(label.path), stable_hash(label.name));
  const std::uint64_t whole = mix_bits(name, stable_hash(label.service));
  const auto [id, is_new] = ids_.add(whole);
  if (is_new) {
    labels_.push_back(std::move(label));
    hashes_.push_back({name, whole});
  }
  return id;
}

}  // namespace tickline::analysis

#pragma once

#include <compare>
#include <string>
#include <vector>

#include "analysis/transactions/id_table.hpp"
#include "analysis/transactions/transaction.hpp"
#include "store/read/catalog.hpp"

namespace tickline::analysis {

// What steps are known by when transactions are compared.
struct Label {
  std::string name;
  std::string path;
  std::string service;

  auto operator<=>(const Label&) const = default;

  // By its name, or by `(path)name`.
  bool is_named(std::string_view wanted) const;
};

Label label_of(const store::Catalog& catalog, const Step& step);

using LabelId = std::uint32_t;

// Stands for all the names beyond a limit.
inline constexpr LabelId kOtherLabel = 0;

class LabelTable {
 public:
  explicit LabelTable(const store::Catalog& catalog);

  LabelId add(const PlacedStep& step);

  const Label& operator[](LabelId id) const { return labels_[id]; }
  // These are the same in every capture and on every machine. The second leaves out the service.
  std::uint64_t hash(LabelId id) const { return hashes_[id].whole; }
  std::uint64_t name_hash(LabelId id) const { return hashes_[id].name; }

  std::vector<Label> take() { return std::move(labels_); }

 private:
  struct Hashes {
    std::uint64_t name = 0;
    std::uint64_t whole = 0;
  };

  LabelId add(Label label);

  const store::Catalog& catalog_;
  IdTable places_;  // By site and service.
  std::vector<LabelId> label_of_place_;
  IdTable ids_;  // By hash.
  std::vector<Label> labels_;
  std::vector<Hashes> hashes_;
};

}  // namespace tickline::analysis

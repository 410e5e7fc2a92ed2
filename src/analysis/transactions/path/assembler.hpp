#pragma once

#include "analysis/transactions/path/critical_path.hpp"
#include "analysis/transactions/path/placement.hpp"
#include "analysis/transactions/path/step_forest.hpp"

namespace tickline::analysis {

// Turns the steps of a trace into its transactions. It keeps its memory from trace to trace.
class Assembler {
 public:
  explicit Assembler(const store::Catalog& catalog) : placement_(catalog) {}

  void assemble(std::span<const store::StoredStep> steps, const VisitTransaction& visit);

 private:
  StepForest forest_;
  Placement placement_;
  CriticalPath path_;
  std::vector<PlacedStep> steps_;
};

}  // namespace tickline::analysis

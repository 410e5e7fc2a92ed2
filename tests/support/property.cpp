#include "support/property.hpp"

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <sstream>

namespace tickline::test {

void check_property(int cases, const std::function<void(Dice& dice, int size)>& property) {
  const auto run_case = [&] {
    const auto seed = *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
    const int size = *rc::gen::inRange(0, 101);
    testing::TestPartResultArray failures;
    {
      const testing::ScopedFakeTestPartResultReporter collector(&failures);
      Dice dice(seed);
      property(dice, size);
    }
    if (failures.size() == 0) return;
    std::ostringstream first;
    first << failures.GetTestPartResult(0);
    RC_FAIL(first.str());
  };

  rc::detail::TestParams params;
  const char* seed = std::getenv("TICKLINE_TEST_SEED");
  params.seed = seed == nullptr ? 1 : std::strtoull(seed, nullptr, 10);
  params.maxSuccess = cases;
  const auto result = rc::detail::checkTestable(run_case, rc::detail::TestMetadata{}, params);
  if (result.is<rc::detail::SuccessResult>()) return;
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  ADD_FAILURE() << message.str();
}

}  // namespace tickline::test

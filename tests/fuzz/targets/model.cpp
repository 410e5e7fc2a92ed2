// A deadline model's file, as it is and then with its size and checksum put right.

#include <array>
#include <bit>
#include <cstring>

#include "context/deadline_model.h"
#include "context/text_hash.h"
#include "fuzz/target.hpp"

namespace tickline::fuzz {
namespace {

void seal(std::vector<unsigned char>& file) {
  constexpr std::size_t kSummedFrom = 4 * (std::size_t{kTlModelChecksumAt} + 1);
  if (file.size() < kSummedFrom) return;
  const auto put = [&](std::size_t at, std::uint32_t word) {
    for (std::size_t byte = 0; byte < 4; ++byte) file[4 * at + byte] = word >> 8 * byte & 0xff;
  };
  put(kTlModelSizeAt, file.size() / 4);
  put(kTlModelChecksumAt, tl_text_hash(reinterpret_cast<const char*>(file.data()) + kSummedFrom,
                                       file.size() - kSummedFrom));
}

std::uint32_t real(float number) {
  return std::bit_cast<std::uint32_t>(number);
}

}  // namespace

bool parse(std::string_view input) {
  std::vector<unsigned char> file(input.begin(), input.end());
  tl_model_check(file.data(), file.size());
  seal(file);
  const bool is_sound = tl_model_check(file.data(), file.size()) == kTlModelSound;

  // Unsound words too: a prediction may meet a model that is half filled.
  static TlModel model;
  const std::size_t size_bytes = std::min(file.size(), sizeof model);
  tl_model_fill(&model, file.data(), size_bytes);
  for (const TlSituation& situation : {TlSituation{}, {{5e3F, 2e7F, 1e18F}, {2, 4, 7}}}) {
    for (const TlModelTree tree : {kTlDownlinkTree, kTlClientTree}) {
      const TlPrediction prediction = tl_model_predict(&model, tree, &situation);
      require(prediction.ns >= 0 && prediction.error_ns >= 0, "a prediction is negative");
    }
  }
  std::memset(model.words, 0, size_bytes);
  return is_sound;
}

std::vector<std::string> seeds() {
  const std::string leaf = bytes_of(std::array<std::uint32_t, kTlLeafWords>{
      kTlLeafKind, real(10), real(1e6F), real(2), real(1), real(1e6F), real(1e8F)});
  const std::array<std::uint32_t, 5> header{kTlModelVersion, 0, 0, real(3e7F), 25};
  const std::array<std::uint32_t, 4> threshold{kTlThresholdKind, real(50), 18, real(1000)};
  const std::array<std::uint32_t, 6> choice{kTlChoiceKind, real(50), 38, 2 * 2 + 1, 2, 4 + 1};
  return {TL_MODEL_MAGIC + bytes_of(header) + bytes_of(threshold) + leaf + leaf + bytes_of(choice) +
          leaf + leaf};
}

}  // namespace tickline::fuzz

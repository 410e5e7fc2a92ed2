// The inlined work on short texts, held against the standard library's.

#include "model/short_text.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/property.hpp"

namespace tickline::test {
namespace {

TEST(ShortText, IsComparedHashedAndCopiedWhole) {
  check_property(300, [](Dice& dice, int size) {
    // On the heap and of the exact size, so that a sanitizer sees a byte too many.
    std::vector<char> bytes(size / 2);
    for (char& byte : bytes) byte = static_cast<char>(dice.one_in(4) ? 0 : dice.between(0, 255));
    const std::string_view text(bytes.data(), bytes.size());
    std::vector<char> copy(bytes.size());
    const std::string_view other(copy.data(), copy.size());
    ASSERT_EQ(copy_text(text, copy.data()), copy.data() + copy.size());
    ASSERT_EQ(other, text);
    EXPECT_TRUE(is_same_text(text, other));
    EXPECT_EQ(hash_of_texts(text), hash_of_texts(other));
    for (std::size_t at = 0; at < copy.size(); ++at) {
      copy[at] = static_cast<char>(bytes[at] ^ dice.between(1, 255));
      EXPECT_FALSE(is_same_text(text, other));
      EXPECT_NE(hash_of_texts(text), hash_of_texts(other));
      copy[at] = bytes[at];
      EXPECT_FALSE(is_same_text(text, other.substr(0, at)));
      EXPECT_NE(hash_of_texts(text, ""), hash_of_texts(text.substr(0, at), text.substr(at)));
    }
  });
}

}  // namespace
}  // namespace tickline::test

// The one file that includes toml++.

#include "reports/gates/check/toml_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <toml++/toml.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "model/error.hpp"
#include "model/file.hpp"

namespace tickline::reports {
namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 20;
constexpr int kMaxKeyParts = 16;

std::string read_text(const std::string& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_system_error(path + ": cannot open the budgets");
  std::string text;
  std::array<char, 16384> part{};
  while (const ssize_t size = TEMP_FAILURE_RETRY(read(file.get(), part.data(), part.size()))) {
    if (size < 0) throw_system_error(path + ": cannot read the budgets");
    text.append(part.data(), size);
    if (text.size() > kMaxFileBytes)
      throw Error(path + ": too large for a file of budgets: the limit is 1 MiB");
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw Error(path + ": the file is UTF-16, and TOML must be UTF-8; save it as that");
  }
  return text;
}

// Of the string that starts the text, with its quotes.
std::size_t string_bytes(std::string_view text) {
  const char quote = text[0];
  const std::string end(text.starts_with(std::string(3, quote)) ? 3 : 1, quote);
  std::size_t at = end.size();
  while (at < text.size() && !text.substr(at).starts_with(end))
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  return std::min(text.find_first_not_of(quote, at), text.size());
}

// Each part of a dotted key is a table, and toml++ recurses through them without a bound.
void expect_short_keys(const std::string& path, std::string_view text) {
  int parts = 1;
  for (std::string_view rest = text; !rest.empty();) {
    const char first = rest[0];
    if (first == '=' || first == ',' || first == '\n') parts = 1;
    if (first == '.' && ++parts > kMaxKeyParts) {
      throw Error(fmt::format("{}:{}: a key has more than the limit of {} parts", path,
                              1 + std::count(text.begin(), rest.begin(), '\n'), kMaxKeyParts));
    }
    rest.remove_prefix(first == '#'                    ? std::min(rest.find('\n'), rest.size())
                       : first == '"' || first == '\'' ? string_bytes(rest)
                                                       : 1);
  }
}

toml::table parse(const std::string& path) {
  const std::string text = read_text(path);
  expect_short_keys(path, text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const std::string_view cause = error.description();
    const bool is_about_a_value = cause.find("key-value pair") != std::string_view::npos ||
                                  cause.find("floating-point") != std::string_view::npos ||
                                  cause.find("decimal integer") != std::string_view::npos ||
                                  cause.find("parsing value") != std::string_view::npos;
    throw Error(
        fmt::format("{}:{}: not valid TOML: {}{}", path, error.source().begin.line, cause,
                    is_about_a_value ? R"( (a limit is written as in max = "16.6ms"))" : ""));
  }
}

BudgetTable::Entry entry_of(const toml::key& key, const toml::node& node) {
  BudgetTable::Entry entry{std::string(key.str()), key.source().begin.line};
  if (const auto* text = node.as_string()) {
    entry.value = text->get();
    entry.spelling = fmt::format("\"{}\"", text->get());
  } else if (const auto* integer = node.as_integer()) {
    entry.value = integer->get();
    entry.spelling = fmt::format("{}", integer->get());
  } else if (const auto* real = node.as_floating_point()) {
    entry.value = real->get();
    entry.spelling = fmt::format("{}", real->get());
  } else if (const auto* truth = node.as_boolean()) {
    entry.value = truth->get();
    entry.spelling = "this boolean";
  } else if (const auto* table = node.as_table(); table != nullptr && table->size() == 1) {
    // So that `p99.9`, which is a table to TOML, is refused under the name that it was given.
    entry.key += fmt::format(".{}", table->cbegin()->first.str());
  } else {
    std::ostringstream type;
    type << node.type();
    entry.spelling = "this " + type.str();
  }
  return entry;
}

std::vector<BudgetTable::Entry> by_line(std::vector<BudgetTable::Entry> entries) {
  std::ranges::stable_sort(entries, {}, &BudgetTable::Entry::line);
  return entries;
}

BudgetTable table_of(const std::string& path, const toml::key& kind, const toml::table& table) {
  std::vector<BudgetTable::Entry> entries;
  for (const auto& [key, node] : table) entries.push_back(entry_of(key, node));
  return {path, std::string(kind.str()), table.source().begin.line, by_line(std::move(entries))};
}

}  // namespace

std::vector<BudgetTable> read_toml_tables(const std::string& path) {
  const toml::table document = parse(path);
  std::vector<BudgetTable> tables;
  std::vector<BudgetTable::Entry> top;
  for (const auto& [key, node] : document) {
    if (const toml::table* table = node.as_table()) {
      tables.push_back(table_of(path, key, *table));
    } else if (node.is_array_of_tables()) {
      for (const toml::node& item : *node.as_array()) {
        tables.push_back(table_of(path, key, *item.as_table()));
      }
    } else {
      top.push_back(entry_of(key, node));
    }
  }
  std::ranges::stable_sort(tables, {}, &BudgetTable::line);
  tables.insert(tables.begin(), BudgetTable(path, "", 1, by_line(std::move(top))));
  return tables;
}

}  // namespace tickline::reports

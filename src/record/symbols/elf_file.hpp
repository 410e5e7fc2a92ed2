#pragma once

#include <libelf.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/file.hpp"

namespace tickline::record {

// A program, a library or a file of debug information. Its contents are read as they are needed.
class ElfFile {
 public:
  // Null unless it is a regular ELF file that can be read.
  static std::unique_ptr<ElfFile> open(const std::string& path);
  // The kernel gives every process of one word size the same. Null if there is none.
  static std::unique_ptr<ElfFile> open_vdso();

  Elf* get() const { return elf_.get(); }
  std::uint64_t inode() const { return inode_; }
  std::int64_t modified_ns() const { return modified_ns_; }
  // Its bytes; empty if there is none.
  std::string build_id() const;

  // The address that the file's symbols give to a byte of its code.
  std::optional<std::uint64_t> address_of(std::uint64_t file_offset) const;
  // Of the functions that have unwinding information, in rising order.
  std::vector<std::uint64_t> function_starts() const;
  // The separate file with its debug information, if this machine has it.
  std::unique_ptr<ElfFile> open_debug_file() const;

 private:
  struct Segment {
    std::uint64_t file_offset = 0;
    std::uint64_t size_bytes = 0;
    std::uint64_t address = 0;
  };
  struct End {
    void operator()(Elf* elf) const { elf_end(elf); }
  };

  // Returns false if it is not ELF.
  bool adopt(Elf* elf);
  std::uint32_t checksum() const;

  std::string path_;
  FileDescriptor file_;
  std::vector<char> image_;
  std::unique_ptr<Elf, End> elf_;
  std::uint64_t inode_ = 0;
  std::int64_t modified_ns_ = 0;
  std::vector<Segment> code_;
  Segment frame_index_;
};

}  // namespace tickline::record

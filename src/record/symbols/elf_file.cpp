#include "record/symbols/elf_file.hpp"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <gelf.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>

namespace tickline::record {
namespace {

constexpr std::string_view kDebugFolder = "/usr/lib/debug";
// A mapped file that is overwritten kills its reader, so only what is too large to copy is mapped.
constexpr off_t kMapAboveBytes = 256 << 20;

std::string path_by_build_id(std::string_view build_id) {
  std::string path = fmt::format("{}/.build-id/", kDebugFolder);
  for (std::size_t index = 0; index < build_id.size(); ++index) {
    path +=
        fmt::format("{:02x}{}", static_cast<unsigned char>(build_id[index]), index == 0 ? "/" : "");
  }
  return path + ".debug";
}

}  // namespace

std::unique_ptr<ElfFile> ElfFile::open(const std::string& path) {
  // Opening a device or a pipe could have effects, or wait.
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return nullptr;
  auto file = std::make_unique<ElfFile>();
  file->path_ = path;
  file->file_ = FileDescriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file->file_ || fstat(file->file_.get(), &status) != 0) return nullptr;
  file->inode_ = status.st_ino;
  file->modified_ns_ = status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
  elf_version(EV_CURRENT);
  const Elf_Cmd command = status.st_size > kMapAboveBytes ? ELF_C_READ_MMAP : ELF_C_READ;
  if (!file->adopt(elf_begin(file->file_.get(), command, nullptr))) return nullptr;
  return file;
}

std::unique_ptr<ElfFile> ElfFile::open_vdso() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* start = reinterpret_cast<const char*>(getauxval(AT_SYSINFO_EHDR));
  if (start == nullptr) return nullptr;
  ElfW(Ehdr) header;
  std::memcpy(&header, start, sizeof header);
  auto file = std::make_unique<ElfFile>();
  file->image_.assign(start,
                      start + header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize);
  elf_version(EV_CURRENT);
  if (!file->adopt(elf_memory(file->image_.data(), file->image_.size()))) return nullptr;
  return file;
}

bool ElfFile::adopt(Elf* elf) {
  elf_.reset(elf);
  std::size_t count = 0;
  if (elf_kind(elf) != ELF_K_ELF || elf_getphdrnum(elf, &count) != 0) return false;
  for (std::size_t index = 0; index < count; ++index) {
    GElf_Phdr header;
    if (gelf_getphdr(elf, static_cast<int>(index), &header) == nullptr) break;
    const Segment segment{header.p_offset, header.p_filesz, header.p_vaddr};
    if (header.p_type == PT_LOAD && (header.p_flags & PF_X) != 0) code_.push_back(segment);
    if (header.p_type == PT_GNU_EH_FRAME) frame_index_ = segment;
  }
  return true;
}

std::string ElfFile::build_id() const {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(get(), &bytes);
  return size > 0 ? std::string(static_cast<const char*>(bytes), size) : "";
}

std::optional<std::uint64_t> ElfFile::address_of(std::uint64_t file_offset) const {
  for (const Segment& segment : code_) {
    const std::uint64_t into = file_offset - segment.file_offset;
    if (into < segment.size_bytes) return segment.address + into;
  }
  return std::nullopt;
}

// Linkers write .eh_frame_hdr in one way: four bytes of encodings, a pointer and a count, and then
// a pair of offsets for each function, of which the first is to its start.
std::vector<std::uint64_t> ElfFile::function_starts() const {
  constexpr std::string_view kEncodings = "\x01\x1b\x03\x3b";
  constexpr std::size_t kHeadBytes = 12;
  if (frame_index_.size_bytes < kHeadBytes) return {};
  const Elf_Data* data =
      elf_getdata_rawchunk(get(), static_cast<std::int64_t>(frame_index_.file_offset),
                           frame_index_.size_bytes, ELF_T_BYTE);
  if (data == nullptr) return {};
  const std::string_view bytes(static_cast<const char*>(data->d_buf), data->d_size);
  if (!bytes.starts_with(kEncodings)) return {};
  std::vector<std::uint64_t> starts;
  for (std::size_t at = kHeadBytes; at + 8 <= bytes.size(); at += 8) {
    std::int32_t offset = 0;
    std::memcpy(&offset, bytes.data() + at, sizeof offset);
    starts.push_back(frame_index_.address + offset);
  }
  std::sort(starts.begin(), starts.end());
  return starts;
}

// These are the places where GDB looks. libdw's own search would also ask debuginfod servers.
std::unique_ptr<ElfFile> ElfFile::open_debug_file() const {
  const std::string id = build_id();
  std::vector<std::string> paths;
  if (!id.empty()) paths.push_back(path_by_build_id(id));
  GElf_Word sum = 0;
  if (const char* name = dwelf_elf_gnu_debuglink(get(), &sum)) {
    const std::string folder = path_.substr(0, path_.rfind('/') + 1);
    paths.insert(paths.end(), {folder + name, folder + ".debug/" + name,
                               fmt::format("{}{}{}", kDebugFolder, folder, name)});
  }
  for (const std::string& path : paths) {
    std::unique_ptr<ElfFile> file = path == path_ ? nullptr : open(path);
    if (file && (id.empty() ? file->checksum() == sum : file->build_id() == id)) return file;
  }
  return nullptr;
}

std::uint32_t ElfFile::checksum() const {
  std::vector<Bytef> buffer(1 << 16);
  uLong sum = 0;
  ssize_t count = 0;
  for (off_t at = 0; (count = pread(file_.get(), buffer.data(), buffer.size(), at)) > 0;
       at += count)
    sum = crc32(sum, buffer.data(), static_cast<uInt>(count));
  return static_cast<std::uint32_t>(sum);
}

}  // namespace tickline::record

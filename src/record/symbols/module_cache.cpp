#include "record/symbols/module_cache.hpp"

#include <fmt/core.h>

#include "record/symbols/module.hpp"

namespace tickline::record {
namespace {

// So many modules stay open although no process has them any more.
constexpr std::size_t kMaxIdleModules = 64;

std::unique_ptr<ElfFile> open_wanted(const ModuleCache::Wanted& wanted) {
  if (wanted.path == kVdsoPath) return ElfFile::open_vdso();
  if (is_anonymous(wanted.path)) return nullptr;
  for (const std::string& root : {std::string(), fmt::format("/proc/{}/root", wanted.pid)}) {
    std::unique_ptr<ElfFile> file = ElfFile::open(root + wanted.path);
    if (file && (wanted.build_id.empty() || file->build_id() == wanted.build_id) &&
        (wanted.inode == 0 || file->inode() == wanted.inode)) {
      return file;
    }
  }
  return nullptr;
}

}  // namespace

std::shared_ptr<Module> ModuleCache::get(const Wanted& wanted) {
  const auto key_of = [&](std::string_view identity) {
    return wanted.path + '\0' + std::string(identity);
  };
  // What was opened once serves even if the file has gone since.
  if (!wanted.build_id.empty()) {
    if (const auto known = modules_.find(key_of(wanted.build_id)); known != modules_.end())
      return known->second;
  }
  if (modules_.size() >= sweep_at_) {
    std::erase_if(modules_, [](const auto& entry) { return entry.second.use_count() == 1; });
    sweep_at_ = modules_.size() + kMaxIdleModules;
  }
  std::unique_ptr<ElfFile> file = files_ == Files::kHere ? open_wanted(wanted) : nullptr;
  std::string identity = file ? file->build_id() : "";
  if (file && identity.empty()) identity = fmt::format("{} {}", file->inode(), file->modified_ns());
  std::shared_ptr<Module>& module = modules_[key_of(identity)];
  if (!module) module = std::make_shared<Module>(wanted.path, std::move(file));
  return module;
}

}  // namespace tickline::record

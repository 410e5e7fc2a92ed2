#include "bench/harness/photo_session.hpp"

#include <algorithm>
#include <fstream>

#include "model/error.hpp"

namespace tickline::bench {
namespace {

namespace fs = std::filesystem;

// A small scale keeps to the nearest links, whose round trips are short.
Command session_command(const Bench& bench, const std::string& folder, Command options) {
  const std::int64_t clients = std::max<std::int64_t>(bench.scaled(12), 3);
  options.insert(options.begin(), {TICKLINE_PHOTOS_SESSION, programs_folder(), folder, "--clients",
                                   std::to_string(clients)});
  return options;
}

void read_program_log(const fs::path& path, PhotoUse& use, std::vector<double>& delays_ns) {
  std::ifstream log(path);
  for (std::string word; log >> word;) {
    if (word == "search") log >> delays_ns.emplace_back();
    if (PhotoUse own;
        word == "usage" && log >> own.cpu_ns >> own.own_work_ns >> own.peak_bytes >> own.wall_ns) {
      use = {use.cpu_ns + own.cpu_ns, use.own_work_ns + own.own_work_ns,
             use.peak_bytes + own.peak_bytes, use.wall_ns + own.wall_ns};
    }
  }
}

void read_relay_log(const fs::path& path, PhotoLogs& logs) {
  std::ifstream log(path);
  std::string network, route;
  std::getline(log, route);
  double up_bytes = 0, down_bytes = 0;
  for (RelayedSearch one; log >> network >> route >> one.trace_id >> up_bytes >> one.up_ns >>
                          down_bytes >> one.down_ns;) {
    logs.network_bytes += up_bytes + down_bytes;
    // libcurl asks again if the service has just closed an idle connection.
    if (route == "/similar" && down_bytes > 0) logs.relayed.push_back(one);
  }
}

bool is_a_clients(const fs::path& path) {
  return path.filename().string().starts_with("client-");
}

}  // namespace

PhotoSession::PhotoSession(const Bench& bench, const std::string& name, const Command& options)
    : folder_(bench.file("photos-" + name)), process_(session_command(bench, folder_, options)) {}

PhotoLogs PhotoSession::finish() {
  process_.wait();
  PhotoLogs logs;
  for (const fs::path& path : fs::recursive_directory_iterator(folder_)) {
    if (is_a_clients(path.parent_path())) {
      (path.extension() == ".gz" ? logs.upload_bytes : logs.client_spool_bytes) +=
          static_cast<double>(fs::file_size(path));
    } else if (path.extension() == ".log" && is_a_clients(path)) {
      read_program_log(path, logs.client_use, logs.delays_ns);
      ++logs.clients;
    }
  }
  read_program_log(folder_ / "service.log", logs.service_use, logs.delays_ns);
  read_relay_log(folder_ / "relay.log", logs);
  if (logs.delays_ns.empty() || logs.relayed.size() != logs.delays_ns.size()) {
    throw Error(folder_.string() + ": the clients and the relay logged different searches");
  }
  return logs;
}

}  // namespace tickline::bench

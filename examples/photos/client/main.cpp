// Plays a user who opens the app and then searches, again and again. It prints
// "search  delay in ns  photos shown" for each, by a clock that Tickline has no part in.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <tickline/transactions.hpp>

#include "../common/options.hpp"
#include "../common/usage.hpp"
#include "app.hpp"

namespace photos {
namespace {

using Clock = std::chrono::steady_clock;

// A search asks for as many as the user's window holds: from this to --most-photos.
constexpr int kFewestPhotos = 8;

void search_and_search(App& app, const Options& options) {
  std::mt19937 random(static_cast<std::uint32_t>(options.number("--seed")));
  std::uniform_real_distribution<double> pause_ms(0, 2 * options.number("--pause-ms"));
  const auto most_photos = static_cast<int>(options.number("--most-photos"));
  std::uniform_int_distribution count(std::min(kFewestPhotos, most_photos), most_photos);
  const auto end = Clock::now() + std::chrono::duration<double>(options.number("--seconds"));
  for (int done = 0; done < options.number("--searches") || Clock::now() < end; ++done) {
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(pause_ms(random)));
    const Thumbnail photo = take_photo(random());
    const Clock::time_point tapped = Clock::now();
    const std::size_t shown = app.search(photo, count(random));
    const std::chrono::nanoseconds delay = Clock::now() - tapped;
    std::printf("search %lld %zu\n", static_cast<long long>(delay.count()), shown);
  }
}

void use_app(int argc, char** argv) {
  const Options options(argc, argv,
                        {{"--port", ""},
                         {"--device", "phone"},
                         {"--network", "wifi"},
                         {"--searches", "1"},
                         {"--seconds", "0"},
                         {"--most-photos", "40"},
                         {"--pause-ms", "200"},
                         {"--seed", "1"}});
  tickline::process_attribute("device", options.text("--device"));
  tickline::process_attribute("network", options.text("--network"));
  curl_global_init(CURL_GLOBAL_DEFAULT);
  {
    App app("http://127.0.0.1:" + std::to_string(static_cast<int>(options.number("--port"))),
            options.text("--device"));
    app.open();
    const Usage usage;
    search_and_search(app, options);
    usage.print();
  }
  curl_global_cleanup();
}

}  // namespace
}  // namespace photos

int main(int argc, char** argv) {
  return photos::run_main(argc, argv, photos::use_app);
}

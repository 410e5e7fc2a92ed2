# Short names for the everyday commands. The build itself is CMake: see CMakePresets.json.

PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
SECONDS = 600

configure = cmake --preset $(1) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null
build = cmake --build build/$(1) --parallel $(JOBS)
sources = find include src examples bench tests viewer/e2e -regex '.*\.[ch]\(pp\)?' -print0
# Not every shell expands the ~ of PREFIX=~/.local.
full_path = $(patsubst ~/%,$(HOME)/%,$(patsubst ~,~/,$(1)))
build_sets = build $(if $(findstring BUILD_VIEWER=OFF,$(CMAKE_FLAGS)),,viewer)
demo_capture = build/demo.tickline

.PHONY: all demo test test-platforms fuzz bench install package lint lint-platforms format clean
.NOTPARALLEL:

all:
	@scripts/install-packages $(build_sets)
	@$(call configure,release)
	@$(call build,release)

demo: all
	build/release/bin/tickline record --force -o $(demo_capture) -- build/release/bin/game
	@echo
	build/release/bin/tickline info $(demo_capture)
	@echo
	build/release/bin/tickline tree $(demo_capture)
	@echo
	build/release/bin/tickline stats $(demo_capture) --by label --sort max --limit 12
	@echo
	build/release/bin/tickline why $(demo_capture)
	@if [ -t 0 ] && [ -t 1 ]; then echo; build/release/bin/tickline view $(demo_capture); fi

# ONLY=REGEX picks tests by name.
test:
	@scripts/install-packages $(build_sets) test bench
	@$(call configure,dev)
	@$(call build,dev)
	ctest --preset dev --parallel $(JOBS) $(if $(ONLY),--tests-regex '$(value ONLY)')

# The runtime for Windows under Wine, and for ARM64 under QEMU. ONLY=WORD picks tests by name.
test-platforms:
	@scripts/install-packages $(build_sets) test bench platforms
	@$(call configure,dev)
	@$(call build,dev) --target tickline
	tests/platforms/run.py $(if $(ONLY),-k '$(ONLY)')

# ONLY="wire go" picks targets. Each runs for SECONDS, and goes on from its corpus in build/corpus.
fuzz_targets = $(or $(ONLY),$(basename $(notdir $(wildcard tests/fuzz/targets/*.cpp))))
fuzz:
	@scripts/install-packages $(build_sets) test fuzz
	@$(call configure,asan)
	@$(call build,asan) --target $(addprefix fuzz_,$(fuzz_targets))
	printf '%s\n' $(fuzz_targets) | xargs -P $(JOBS) -I NAME \
	  tests/fuzz/run build/asan/bin/fuzz_NAME build/corpus/NAME -max_total_time=$(SECONDS)

# ONLY="paced stats" picks measures, SCALE=0.1 shrinks them, TRACY=PREFIX adds a column for Tracy,
# and GO=PREFIX adds the measure of Go traces.
bench:
	@scripts/install-packages $(build_sets) bench
	@$(call configure,bench) -DTICKLINE_TRACY_PREFIX='$(abspath $(call full_path,$(TRACY)))' \
	  -DTICKLINE_GO_PREFIX='$(abspath $(call full_path,$(GO)))'
	@$(call build,bench)
	@build/bench/bin/tickline_bench $(if $(SCALE),--scale $(SCALE)) $(ONLY)

# An install with sudo leaves a manifest that only root can write.
install: all
	@rm -f build/release/install_manifest.txt
	DESTDIR='$(call full_path,$(DESTDIR))' cmake --install build/release --prefix '$(call full_path,$(PREFIX))'

# MAINTAINER="Name <address>" goes into the .deb.
package: all
	@rm -f build/release/install_manifest.txt
	@scripts/install-packages package
	@scripts/package build/release build/packages

lint:
	@scripts/install-packages build viewer test bench lint
	$(sources) | xargs -0 clang-format --dry-run --Werror
	scripts/check_layers.py
	shellcheck .ci/run scripts/install-packages scripts/package examples/photos/run \
	  examples/photos/session tests/fuzz/run
	mypy --strict --cache-dir build/mypy scripts/*.py tests/sql/*.py tests/platforms/*.py
	mypy --strict --cache-dir build/mypy tests/docs/*.py tests/names/*.py tests/fixtures/maker/*.py
	@$(call configure,dev)
	@$(call build,dev) --target tickline_viewer
	npm --prefix viewer run --silent check
	scripts/tidy.py --jobs $(JOBS) build/dev $(FILES)

# What build/dev does not compile.
lint-platforms: test-platforms
	@scripts/install-packages lint
	scripts/tidy.py --jobs $(JOBS) --target x86_64-w64-mingw32 build/platforms/windows-x64 \
	  $(wildcard src/*/*_windows.c src/*/*_elsewhere.c src/*/*/*_windows.c src/*/*/*_elsewhere.c) \
	  src/runtime/arguments.c src/runtime/late/lasting.c $(wildcard tests/platforms/programs/*.c)
	scripts/tidy.py --jobs $(JOBS) --target aarch64-linux-gnu build/platforms/linux-arm64 \
	  $(addprefix tests/platforms/programs/,app.cpp unmodified.c)

format:
	@scripts/install-packages format
	$(sources) | xargs -0 clang-format -i

clean:
	rm -rf build viewer/dist viewer/node_modules

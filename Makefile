# Short names for the everyday commands. The build itself is CMake: see CMakePresets.json.

PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=

configure = cmake --preset $(1) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null
build = cmake --build build/$(1) --parallel $(JOBS)
sources = find include src examples bench tests viewer/e2e -regex '.*\.[ch]\(pp\)?' -print0
# Not every shell expands the ~ of PREFIX=~/.local.
full_path = $(patsubst ~/%,$(HOME)/%,$(1))
demo_capture = build/demo.tickline

.PHONY: all demo test bench install lint format clean
.NOTPARALLEL:

all:
	@scripts/install-packages build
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
	@scripts/install-packages build test bench
	@$(call configure,dev)
	@$(call build,dev)
	ctest --preset dev --parallel $(JOBS) $(if $(ONLY),--tests-regex '$(ONLY)')

# ONLY="paced stats" picks measures, SCALE=0.1 shrinks them, TRACY=PREFIX adds a column for Tracy,
# and GO=PREFIX adds the measure of Go traces.
bench:
	@scripts/install-packages build bench
	@$(call configure,bench) -DTICKLINE_TRACY_PREFIX='$(abspath $(call full_path,$(TRACY)))' \
	  -DTICKLINE_GO_PREFIX='$(abspath $(call full_path,$(GO)))'
	@$(call build,bench)
	@build/bench/bin/tickline_bench $(if $(SCALE),--scale $(SCALE)) $(ONLY)

install: all
	DESTDIR='$(DESTDIR)' cmake --install build/release --prefix '$(call full_path,$(PREFIX))'

lint:
	@scripts/install-packages build test bench lint
	$(sources) | xargs -0 clang-format --dry-run --Werror
	scripts/check_layers.py
	shellcheck .ci/run scripts/install-packages examples/photos/run examples/photos/session
	mypy --strict --cache-dir build/mypy scripts/*.py tests/sql/*.py
	@$(call configure,dev)
	@$(call build,dev) --target tickline_viewer
	npm --prefix viewer run --silent check
	scripts/tidy.py --jobs $(JOBS) build/dev $(FILES)

format:
	@scripts/install-packages format
	$(sources) | xargs -0 clang-format -i

clean:
	rm -rf build viewer/dist viewer/node_modules

# Needs Rust, Node, Python and make. Every other tool is pinned and goes into .tools or node_modules.

export PATH := $(CURDIR)/.tools/bin:$(PATH)
export TRUNK_OFFLINE := true
export TRUNK_SKIP_VERSION_CHECK := true

WASM := wasm32-unknown-unknown
NODE_MODULES := node_modules/.package-lock.json
SITE_TOOLS := wasm-target .tools/bin/trunk .tools/bin/wasm-bindgen $(NODE_MODULES)
BUILD_CLI := cargo rustc --release --locked -p ldscope --bin ldscope
PROFILE := target/profiling
PROFDATA = $(shell rustc --print target-libdir)/../bin/llvm-profdata
# Loading shared libraries takes a twentieth of a run, so Linux gets a static binary where it can.
STATIC = $(if $(filter /%,$(shell cc -print-file-name=libc.a)),-Ctarget-feature=+crt-static)
PORT ?= 8080
# For `make bench`: a library that holds GPU code.
LIBRARY ?=
# Likewise, a folder of code objects.
OBJECTS ?=
# For `make bench`: a folder with a build's IR and compiled code.
BUILD ?= $(firstword $(wildcard ../shared/builds/hip) tests/builds/hip)
# For `make fuzz`: a target of tests/fuzz, and how long it runs.
FUZZ ?= ir
FUZZ_SECONDS ?= 600
FUZZ_SEEDS = $(if $(filter builds instructions machine,$(FUZZ)),tests/builds -- -max_len=32768,tests/files -- -max_len=4096)

.PHONY: build cli site serve test test-native test-browser test-dist test-firefox lint size bench fuzz wasm-target

# target/release/ldscope and dist/
build: cli site

# Optimized by a profile of its own runs, as docs/performance.md describes.
cli: $(PROFILE)/ldscope.profdata
	CARGO_ENCODED_RUSTFLAGS="-Cprofile-use=$(CURDIR)/$<" $(BUILD_CLI) -- $(STATIC)

$(PROFILE)/ldscope.profdata: $(shell find core -name '*.rs') Cargo.lock scripts/train.js scripts/bench/shapes.js
	@test -x "$(PROFDATA)" || rustup component add llvm-tools
	LLVM_PROFILE_FILE=/dev/null RUSTFLAGS=-Cprofile-generate $(BUILD_CLI) --target-dir $(PROFILE)
	rm -rf $(PROFILE)/runs
	LLVM_PROFILE_FILE=$(PROFILE)/runs/%m.profraw node scripts/train.js $(PROFILE)/release/ldscope
	"$(PROFDATA)" merge -o $@ $(PROFILE)/runs

site: $(SITE_TOOLS) .tools/bin/mdbook
	trunk build --release --locked

# The page does not wait for mdBook to be compiled, so the guide may be missing until `make site`.
serve: $(SITE_TOOLS) $(if $(shell command -v micromamba),.tools/bin/mdbook)
	trunk serve --release --locked --port $(PORT)

test: test-native test-browser test-dist

test-native:
	cargo test --workspace --locked

# The test runner serves tests/, so the tests find the real site there.
test-browser: site
	scripts/need-system-packages chromedriver:chromium-driver
	rm -rf tests/site && cp -R dist tests/site
	WASM_BINDGEN_TEST_TIMEOUT=600 cargo test --locked -p ldscope-tests --target $(WASM) --test browser

# dist/ as others get it: on another origin, in the guide, from npm and in Node.
test-dist: site
	cargo build --locked -p ldscope
	scripts/need-system-packages "$${CHROMIUM:-chromium}:chromium"
	node --test --test-concurrency=1 --test-reporter=spec tests/dist/*.test.js

# Saved work, sharing and embedding again, in Firefox.
test-firefox: site
	scripts/need-system-packages "$${FIREFOX:-firefox-esr}:firefox-esr"
	FIREFOX=$${FIREFOX:-firefox-esr} node --test --test-concurrency=1 --test-reporter=spec \
		$(patsubst %,tests/dist/%.test.js,page-work page-sharing embedding)

lint: wasm-target $(NODE_MODULES) .tools/python/bin/mypy
	cargo fmt --all --check
	cargo fmt --check --manifest-path tools/wasm-bindgen/Cargo.toml
	cargo clippy --workspace --all-targets --locked -- -D warnings
	cargo clippy -p ldscope-tests --test browser --target $(WASM) --locked -- -D warnings
	npx eslint --max-warnings 0 .
	npx tsc
	.tools/python/bin/ruff check core/python
	.tools/python/bin/ruff format --check core/python
	.tools/python/bin/mypy

size: site
	node scripts/check-size.js

# Runs every benchmark, and fails if a figure misses its target.
bench: build
	scripts/need-system-packages opt-22:llvm-22 clang-22:clang-22 oclgrind-kernel:oclgrind /usr/bin/time:time "$${CHROMIUM:-chromium}:chromium"
	node scripts/bench/native.js; native=$$?; node scripts/bench/run.js || native=1; \
		$(if $(OBJECTS),node scripts/bench/objects.js "$(OBJECTS)" || native=1;) \
		node scripts/bench/check.js "$(BUILD)" || native=1; \
		$(if $(LIBRARY),node scripts/bench/library.js "$(LIBRARY)" || native=1;) \
		node scripts/bench/browser.js && exit $$native

# With link-time optimization the libraries get no coverage counters, and the fuzzer is blind.
fuzz: .tools/bin/cargo-fuzz
	mkdir -p target/corpus/$(FUZZ)
	CARGO_PROFILE_RELEASE_LTO=false cargo fuzz run -s none --fuzz-dir tests/fuzz $(FUZZ) target/corpus/$(FUZZ) \
		$(FUZZ_SEEDS) -max_total_time=$(FUZZ_SECONDS) -timeout=20

.tools/bin/cargo-fuzz:
	cargo install cargo-fuzz@0.13.2 --locked --debug --root .tools

.tools/python/bin/mypy:
	python3 -m venv .tools/python
	.tools/python/bin/pip install --quiet ruff==0.17.8 mypy==2.5.0

wasm-target:
	@test -d "$$(rustc --print target-libdir --target $(WASM))" || rustup target add $(WASM)

.tools/bin/trunk .tools/bin/mdbook: scripts/install-tool
	scripts/install-tool $(@F)
	@touch $@

.tools/bin/wasm-bindgen: tools/wasm-bindgen/Cargo.lock
	cargo install --path tools/wasm-bindgen --locked --debug --force --root .tools --target-dir .tools/build
	@touch $@

$(NODE_MODULES): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

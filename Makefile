# Needs Rust, Node and make. Every other tool is pinned and goes into .tools or node_modules.

export PATH := $(CURDIR)/.tools/bin:$(PATH)
export TRUNK_OFFLINE := true
export TRUNK_SKIP_VERSION_CHECK := true

WASM := wasm32-unknown-unknown
NODE_MODULES := node_modules/.package-lock.json
SITE_TOOLS := wasm-target .tools/bin/trunk .tools/bin/wasm-bindgen $(NODE_MODULES)
PORT ?= 8080

.PHONY: build cli site serve test test-native test-browser lint size wasm-target

# target/release/ldscope and dist/
build: cli site

cli:
	cargo build --release --locked -p ldscope

site: $(SITE_TOOLS)
	trunk build --release --locked

serve: $(SITE_TOOLS)
	trunk serve --release --locked --port $(PORT)

test: test-native test-browser

test-native:
	cargo test --workspace --locked

# The test runner serves tests/, so the tests find the real site there.
test-browser: site
	scripts/need-system-packages chromedriver:chromium-driver
	rm -rf tests/site && cp -R dist tests/site
	WASM_BINDGEN_TEST_TIMEOUT=600 cargo test --locked -p ldscope-tests --target $(WASM) --test browser

lint: wasm-target $(NODE_MODULES)
	cargo fmt --all --check
	cargo fmt --check --manifest-path tools/wasm-bindgen/Cargo.toml
	cargo clippy --workspace --all-targets --locked -- -D warnings
	cargo clippy -p ldscope-tests --test browser --target $(WASM) --locked -- -D warnings
	npx eslint --max-warnings 0 .
	npx tsc

size: site
	node scripts/check-size.js

wasm-target:
	@test -d "$$(rustc --print target-libdir --target $(WASM))" || rustup target add $(WASM)

.tools/bin/trunk: scripts/install-trunk
	scripts/install-trunk
	@touch $@

.tools/bin/wasm-bindgen: tools/wasm-bindgen/Cargo.lock
	cargo install --path tools/wasm-bindgen --locked --debug --force --root .tools --target-dir .tools/build
	@touch $@

$(NODE_MODULES): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

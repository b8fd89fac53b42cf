// The crates that become the site's wasm modules.

export const CRATES = ["ldscope-web", "ldscope-engine", "ldscope-machine"];
export const WASM = "wasm32-unknown-unknown";

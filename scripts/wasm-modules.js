// The crates that become the site's wasm modules.

export const CRATES = ["ldscope-web", "ldscope-demangler", "ldscope-readers", "ldscope-runner"];
export const WASM = "wasm32-unknown-unknown";

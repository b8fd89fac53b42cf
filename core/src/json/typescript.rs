//! Holds `static/ldscope.d.ts` to the Rust types. `UPDATE_TYPES=1 cargo test` rewrites it.

use std::collections::BTreeMap;
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use crate::{Report, RunReport};
use ldscope_llc::options::Options;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../static/ldscope.d.ts");
const MARKER: &str = "// The rest is generated from the Rust types.\n";

/// The declaration of each type visited and of all that it holds, by name.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_built_in = T::output_path().is_none();
        if is_built_in || self.by_name.contains_key(&T::ident(&self.config)) {
            return;
        }
        let docs = T::docs().unwrap_or_default();
        let text = format!("\n{docs}export {}\n", T::decl(&self.config));
        self.by_name.insert(T::ident(&self.config), text);
        T::visit_dependencies(self);
    }
}

/// JavaScript may leave any option out, and may write a size as `"32k"` or `"16x16"`.
fn as_input(options: &str) -> String {
    let (_, fields) = options.split_once("export type Options = ").unwrap();
    let fields = fields.trim_end().trim_end_matches(';');
    let fields = fields.replace("dynamic_lds: number", "dynamic_lds: number | string");
    let fields = fields.replace("workgroup_size: number", "workgroup_size: number | string");
    format!("\nexport type Options = Partial<{fields}>;\n")
}

fn generate() -> String {
    let mut all =
        Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    all.visit::<Report>();
    all.visit::<RunReport>();
    all.visit::<Options>();
    let options = all.by_name.get_mut("Options").unwrap();
    *options = as_input(options);
    let text: String = all.by_name.into_values().collect();
    let lines = text.lines().map(|line| line.trim_end().to_owned() + "\n");
    lines.collect()
}

#[test]
fn the_declarations_match_the_rust_types() {
    let stored = fs::read_to_string(FILE).unwrap().replace("\r\n", "\n");
    let (functions, _) = stored.split_once(MARKER).unwrap();
    let fresh = format!("{functions}{MARKER}{}", generate());
    if env::var_os("UPDATE_TYPES").is_some() {
        return fs::write(FILE, fresh).unwrap();
    }
    assert!(
        stored == fresh,
        "static/ldscope.d.ts is out of date. Run: UPDATE_TYPES=1 cargo test -p ldscope --lib typescript"
    );
}

//! What to call a private array: clang drops local names, but debug records keep them.

use rustc_hash::FxHashMap;

use crate::report::debug_loc::{debug_location, string};
use crate::report::model::SourceLocation;
use crate::report::places::{Places, position};
use ldscope_ir::lexer::{Token, tokens};
use ldscope_ir::{GlobalId, MdId, Module, Name, Op};
use ldscope_llc::passes::promote::Array;

#[derive(Clone)]
pub struct Declared {
    pub name: String,
    pub line: u32,
    pub column: u32,
    pub source: Option<SourceLocation>,
}

pub fn declared(places: &Places, kernel: GlobalId, arrays: &[Array]) -> Vec<Declared> {
    let module = places.module;
    let mut by_function = FxHashMap::default();
    let describe = |array: &Array| {
        let (function, inst) = module.written_as(kernel, array.inst);
        let body = module.globals[function].body().expect("an alloca is in a body");
        let local = match body[inst].name {
            Name::Written(text) | Name::Fresh(text) => format!("%{}", module.text(text)),
            Name::Implicit(number) => format!("%{number}"),
            Name::None => unreachable!("an alloca has a result"),
        };
        let variables = by_function.entry(function).or_insert_with(|| variables(module, function));
        let variable = variables.get(local.as_str()).copied();
        let name = variable.and_then(|variable| string(module, variable, "name")).unwrap_or(local);
        let source = variable.and_then(|variable| debug_location(module, variable));
        let (line, column) = position(&module.source, body[inst].origin.span());
        Declared { name, line, column, source }
    };
    arrays.iter().map(describe).collect()
}

/// The source variable that lives at each local, by the local's spelling.
fn variables(module: &Module, function: GlobalId) -> FxHashMap<&str, MdId> {
    let lines = module.globals[function].body().into_iter().flat_map(|body| body.insts.values());
    let records = lines.filter(|line| line.op == Op::DebugRecord);
    let texts = records.map(|record| module.source.slice(record.origin.span()));
    let variable = |text| {
        let of_kind = |kind| tokens(text).filter(move |token| token.0 == kind).map(|token| token.1);
        let number = of_kind(Token::MetadataNumber).next()?[1..].parse().ok()?;
        Some((of_kind(Token::Local).last()?, module.metadata.by_number.get(number)?))
    };
    // A `dbg_value` names what holds the pointer, not what it points at.
    let places = texts.filter(|text| !text.contains("dbg_value") && !text.contains("dbg.value"));
    places.filter_map(variable).collect()
}

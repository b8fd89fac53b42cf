//! Writes a module as text. What no pass touched is copied from the source, comments included, so
//! the output keeps the input's dialect; the rest is rebuilt from its fields.

mod body;
mod global;
mod inst;
mod output;
mod value;

use cranelift_entity::SecondaryMap;

pub use self::output::Mark;
use self::output::{Output, Written};
use crate::error::{ErrorKind, InputError, InputResult};
use crate::ir::{Global, GlobalKind, MdId, MdOperand, Module, Node, Origin, Step, TypeId};
use crate::source::Span;
use ldscope_base::limits::MAX_ALIAS_SCOPE_ENTRIES;
use ldscope_base::words::number;

pub fn print(module: &Module) -> InputResult<String> {
    Printer::new(module, None, false).run().map(|(text, _)| text)
}

/// The text, and where each stretch of it comes from, by its offset in the text.
pub(crate) fn print_marked(module: &Module) -> InputResult<(String, Vec<(u32, Mark)>)> {
    Printer::new(module, Some(Vec::new()), false).run()
}

/// Rebuilds every instruction and global, which shows that reading lost nothing.
pub fn reprint(module: &Module) -> InputResult<String> {
    Printer::new(module, None, true).run().map(|(text, _)| text)
}

struct Printer<'m> {
    module: &'m Module,
    out: Output<'m>,
    rebuild_all: bool,
    /// Where each type and constant was first written.
    type_spellings: SecondaryMap<TypeId, Written>,
    constant_spellings: Vec<Written>,
    /// The added nodes in the order of their numbers, each with the line that first mentioned it.
    added_nodes: Vec<(MdId, Origin)>,
    node_indices: SecondaryMap<MdId, Option<u32>>,
    locals: body::Locals,
}

impl<'m> Printer<'m> {
    fn new(module: &'m Module, marks: Option<Vec<(u32, Mark)>>, rebuild_all: bool) -> Self {
        Self {
            module,
            out: Output::new(module, marks),
            rebuild_all,
            type_spellings: SecondaryMap::new(),
            constant_spellings: vec![Written::default(); module.consts.count()],
            added_nodes: Vec::new(),
            node_indices: SecondaryMap::new(),
            locals: body::Locals::default(),
        }
    }

    fn run(mut self) -> InputResult<(String, Vec<(u32, Mark)>)> {
        let module = self.module;
        if module.lacks_alias_scopes {
            let limit = number(MAX_ALIAS_SCOPE_ENTRIES);
            let message =
                format!("the rewritten IR has more than the limit of {limit} `!noalias` entries");
            return Err(InputError::new(ErrorKind::Limit, Span::default(), message));
        }
        self.triple();
        let globals = || module.definition_order.iter().map(|&id| &module.globals[id]);
        let written: Vec<_> = globals().filter(|global| !global.origin.is_added()).collect();
        let added =
            || globals().filter(|global| global.origin.is_added() && global.removed.is_none());

        // Added variables go between the source's variables and its functions, and added declarations after those.
        let (variables, functions) =
            written.split_at(written.iter().take_while(|global| !global.is_function()).count());
        variables.iter().for_each(|global| self.written_global(global));
        if added().any(|global| !global.is_function())
            || module.type_definitions.iter().any(|(_, origin)| origin.is_added())
        {
            match (variables.last(), functions.first()) {
                (Some(last), _) => self.out.copy_through_line(last.origin.span().end),
                (None, Some(first)) => self.out.copy_to_line_of(first.origin.span().start),
                (None, None) => self.out.copy_rest(),
            }
            self.added_types();
            added()
                .filter(|global| !global.is_function())
                .for_each(|global| self.added_global(global, ""));
        }
        for global in functions {
            self.written_global(global);
        }
        if added().any(Global::is_function) {
            let end = |global: &&Global| {
                global.body().map_or(global.origin.span().end, |body| body.span.end + 1)
            };
            self.out.copy_through_line(functions.last().map_or(0, end));
            for (index, function) in added().filter(|global| global.is_function()).enumerate() {
                self.added_global(function, if index == 0 { "\n" } else { "" });
            }
        }
        self.out.copy_rest();
        self.added_groups();
        self.added_metadata();
        self.out.finish()
    }

    fn triple(&mut self) {
        let Some((triple, origin @ (Origin::Edited(..) | Origin::Added(..)))) = self.module.triple
        else {
            return;
        };
        self.out.begin(origin, "");
        self.out.write(["target triple = \"", self.module.text(triple), "\""]);
        self.out.end(origin);
    }

    fn written_global(&mut self, global: &'m Global) {
        if let Some(step) = global.removed {
            let span = global.origin.span();
            let end = global.body().map_or(span.end, |body| body.span.end + 1);
            return self.out.remove(Span::new(span.start, end), step);
        }
        if self.must_rebuild(global.origin) && !matches!(global.kind, GlobalKind::Alias(_)) {
            self.out.begin(global.origin, "");
            self.global(global);
            self.out.end(global.origin);
        }
        if let Some(body) = global.body().filter(|body| body.edited || self.rebuild_all) {
            self.body(global, body);
        }
    }

    fn must_rebuild(&self, origin: Origin) -> bool {
        self.rebuild_all || !matches!(origin, Origin::Source(_))
    }

    fn added_global(&mut self, global: &'m Global, lead: &str) {
        self.out.begin(global.origin, lead);
        self.global(global);
        self.out.end(global.origin);
    }

    /// LLVM needs a type's size where it is first indexed, so any that the source defines further
    /// down move up with the added ones.
    fn added_types(&mut self) {
        let module = self.module;
        for &(ty, origin) in &module.type_definitions {
            if origin.is_added() {
                self.out.begin(origin, "");
                self.ty(ty);
                self.out.push(" = type ");
                self.ty(module.types.body(ty));
                self.out.end(origin);
            } else if !self.out.has_passed(origin.span().start) {
                self.out.hoist(origin.span(), Step::Frame);
            }
        }
    }

    fn added_groups(&mut self) {
        let module = self.module;
        let edited = module.live_globals().filter(|(_, global)| {
            !module.added_groups.is_empty() && self.must_rebuild(global.origin)
        });
        let mut used: Vec<_> = edited
            .flat_map(|(_, global)| {
                module.added_groups_in(global.attrs()).map(|index| (index, global.name_span))
            })
            .collect();
        used.sort();
        used.dedup_by_key(|(index, _)| *index);
        for (index, cause) in used {
            let (&text, &step) = module
                .added_groups
                .get_index(index)
                .expect("added groups are numbered by their index");
            let origin = Origin::Added(cause, step);
            self.out.begin(origin, "");
            self.out.push("attributes #");
            self.out.number(module.first_added_group + index as u32);
            self.out.write([" = { ", module.text(text), " }"]);
            self.out.end(origin);
        }
    }

    fn added_metadata(&mut self) {
        let module = self.module;
        for &(flag, step) in &module.metadata.module_flags {
            // LLVM appends to named metadata that is defined again.
            let Some(origin) = step.map(|step| Origin::Added(Span::default(), step)) else {
                continue;
            };
            self.out.begin(origin, "");
            self.out.push("!llvm.module.flags = !{");
            self.node(flag);
            self.out.push("}");
            self.out.end(origin);
        }
        // Printing a node can mention further ones.
        let mut printed = 0;
        while let Some(&(node, origin)) = self.added_nodes.get(printed) {
            self.out.begin(origin, "");
            self.node(node);
            self.out.push(" = ");
            self.node_definition(node);
            self.out.end(origin);
            printed += 1;
        }
    }

    fn node_definition(&mut self, node: MdId) {
        match &self.module.metadata.nodes[node] {
            Node::List(members) => {
                self.out.push("!{");
                self.separated(members.iter(), |printer, &member| printer.node(member));
                self.out.push("}");
            }
            &Node::Scope { domain } => {
                self.out.push("distinct !{");
                self.separated(std::iter::once(node).chain(domain), Self::node);
                self.out.push("}");
            }
            &Node::InlinedLocation { location, at } => self.inlined_location(location, at),
            _ => self.out.push(self.module.node_text(node)),
        }
    }

    fn inlined_location(&mut self, location: MdId, at: MdId) {
        self.out.push("!DILocation(");
        for field in ["line", "column", "scope"] {
            match self.module.node_field(location, field) {
                Some(MdOperand::Int(number)) => {
                    self.out.write([field, ": "]);
                    self.out.number(number);
                }
                Some(MdOperand::Node(scope)) => {
                    self.out.write([field, ": "]);
                    self.node(scope);
                }
                _ => continue,
            }
            self.out.push(", ");
        }
        self.out.push("inlinedAt: ");
        self.node(at);
        self.out.push(")");
    }

    #[inline]
    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.out.push(", ");
            }
            each(self, item);
        }
    }
}

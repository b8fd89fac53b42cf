//! A module: its source, its tables and its globals.

use std::sync::Arc;

use cranelift_entity::{EntityRef, PrimaryMap};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::scope::Scope;
use super::{
    AddrSpace, Align, Body, CallingConv, ConstId, ConstKind, Consts, Function, Global, GlobalId,
    GlobalKind, Group, InstId, Intrinsic, Linkage, Metadata, Op, Origin, ScopeId, Step, Symbol,
    Type, TypeId, Types, Value, Variable,
};
use crate::source::{Source, Span};

/// Text that the IR carries without taking it apart: a range of the source or, past the source's
/// end, of the text that passes have written. With no lifetime, a module can be kept anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Text(Span);

impl Text {
    pub const EMPTY: Self = Self(Span { start: 0, end: 0 });

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Where the text lies. This is a place in the source only if no pass wrote it.
    pub fn span(self) -> Span {
        self.0
    }
}

impl From<Span> for Text {
    fn from(span: Span) -> Self {
        Self(span)
    }
}

#[derive(Clone, Debug)]
pub struct Module {
    pub source: Arc<Source>,
    /// The `target triple` without its quotes, and the line that gives it.
    pub triple: Option<(Text, Origin)>,
    pub types: Types,
    pub consts: Consts,
    /// Indexed in the order of first mention. [`Module::live_globals`] has the order of definition.
    pub globals: PrimaryMap<GlobalId, Global>,
    pub definition_order: Vec<GlobalId>,
    /// The functions that have a body, in the order of definition. Inlining removes some.
    pub defined_functions: Vec<GlobalId>,
    /// Each named type and its definition.
    pub type_definitions: Vec<(TypeId, Origin)>,
    pub metadata: Metadata,
    pub attribute_groups: FxHashMap<u32, Group>,
    /// Groups that passes derived from the source's, numbered on from `first_added_group`.
    pub added_groups: IndexMap<Text, Step, FxBuildHasher>,
    pub first_added_group: u32,
    /// The first mention of each attribute that no LLVM known to ldscope has: new, or misspelt.
    pub unknown_attributes: Vec<Span>,
    /// The first global that a pass had to call, but that the source declares as something else.
    pub misdeclared: Option<GlobalId>,
    /// Whether LDS lowering met its limit on `!noalias` entries, and left the rest out. No figure
    /// depends on them, but such a module is not printed.
    pub lacks_alias_scopes: bool,
    /// The bytes of memory that it and its copies are estimated to take.
    pub weight: u64,
    pub(super) by_name: FxHashMap<Arc<[u8]>, GlobalId>,
    scopes: IndexSet<Box<str>, FxBuildHasher>,
    written: String,
    written_index: FxHashMap<Box<str>, Text>,
    /// LLVM resolves a clash of names with a suffix, counted apart for globals and for types.
    global_clashes: u32,
    type_clashes: u32,
}

impl Module {
    pub fn new(source: Arc<Source>) -> Self {
        Self {
            source,
            triple: None,
            types: Types::default(),
            consts: Consts::default(),
            globals: PrimaryMap::new(),
            definition_order: Vec::new(),
            defined_functions: Vec::new(),
            type_definitions: Vec::new(),
            metadata: Metadata::default(),
            attribute_groups: FxHashMap::default(),
            added_groups: IndexMap::default(),
            first_added_group: 0,
            unknown_attributes: Vec::new(),
            misdeclared: None,
            lacks_alias_scopes: false,
            weight: 0,
            by_name: FxHashMap::default(),
            scopes: IndexSet::from_iter([Box::from("")]),
            written: String::new(),
            written_index: FxHashMap::default(),
            global_clashes: 0,
            type_clashes: 0,
        }
    }

    /// Makes room for about this many globals, since growing the tables rehashes them.
    pub fn reserve(&mut self, globals: usize) {
        self.globals.reserve(globals);
        self.by_name.reserve(globals);
        self.consts.reserve(globals * 3);
    }

    #[inline]
    pub fn text(&self, text: Text) -> &str {
        let (source, range) = (self.source.text(), text.0.range());
        if range.end <= source.len() {
            &source[range]
        } else {
            &self.written[range.start - source.len()..range.end - source.len()]
        }
    }

    pub fn add_text(&mut self, text: &str) -> Text {
        if let Some(&known) = self.written_index.get(text) {
            return known;
        }
        let start = (self.source.text().len() + self.written.len()) as u32;
        let added = Text(Span::new(start, start + text.len() as u32));
        self.written += text;
        self.written_index.insert(text.into(), added);
        added
    }

    /// The `syncscope` of this name. The system scope's name is empty.
    pub fn scope(&mut self, name: &str) -> ScopeId {
        ScopeId::new(
            self.scopes
                .get_index_of(name)
                .unwrap_or_else(|| self.scopes.insert_full(name.into()).0),
        )
    }

    /// What the scope means, if AMDGPU knows it.
    pub fn sync_scope(&self, scope: ScopeId) -> Option<Scope> {
        Scope::named(self.scope_name(scope))
    }

    pub fn scope_name(&self, scope: ScopeId) -> &str {
        &self.scopes[scope.index()]
    }

    /// The globals that no pass has removed, in the order of their definitions.
    pub fn live_globals(&self) -> impl DoubleEndedIterator<Item = (GlobalId, &Global)> {
        self.definition_order
            .iter()
            .map(|&id| (id, &self.globals[id]))
            .filter(|(_, global)| global.removed.is_none())
    }

    /// The functions that have a body, in order.
    pub fn functions(&self) -> impl Iterator<Item = GlobalId> {
        self.defined_functions.iter().copied()
    }

    /// Likewise, each with its body.
    pub fn bodies(&self) -> impl Iterator<Item = (GlobalId, &Body)> {
        self.functions().filter_map(|id| Some((id, self.globals[id].body()?)))
    }

    /// The kernels and shaders, in order.
    pub fn entry_points(&self) -> impl Iterator<Item = GlobalId> {
        self.functions().filter(|&id| self.globals[id].is_entry_point())
    }

    pub fn find(&self, name: &[u8]) -> Option<GlobalId> {
        self.by_name.get(name).copied().filter(|&id| self.globals[id].removed.is_none())
    }

    /// The type of an operand in the body of `function`.
    pub fn type_of(&self, function: GlobalId, value: Value) -> TypeId {
        let function = self.globals[function].function().expect("operands belong to functions");
        self.type_in(function, function.body.as_deref().expect("operands belong to bodies"), value)
    }

    /// The type of an operand in a body that is at hand.
    #[inline]
    pub fn type_in(&self, function: &Function, body: &Body, value: Value) -> TypeId {
        match value {
            Value::Inst(inst) => body[inst].ty,
            Value::Arg(index) => function.params[index as usize].ty,
            Value::Const(constant) => self.consts[constant].ty,
            Value::Block(_) | Value::Edge(_) => TypeId::LABEL,
        }
    }

    /// The operation and operands of an instruction or a constant expression.
    pub fn definition(&self, body: &Body, value: Value) -> Option<(Op, SmallVec<[Value; 4]>)> {
        if let Value::Inst(inst) = value {
            return Some((body[inst].op, body.operands(inst).into()));
        }
        let ConstKind::Expr { op, operands, .. } = &self.consts[value.as_const()?].kind else {
            return None;
        };
        Some((*op, operands.iter().map(|&operand| operand.into()).collect()))
    }

    /// Whether it is an `alloca` of a constant number of elements.
    pub fn is_fixed_alloca(&self, body: &Body, inst: InstId) -> bool {
        let is_int = |count: &Value| count.as_const().and_then(|it| self.consts.int(it)).is_some();
        matches!(body[inst].op, Op::Alloca(..)) && body.operands(inst).iter().all(is_int)
    }

    /// The function that a call names, even if the call's signature is not that function's.
    pub fn callee(&self, body: &Body, call: InstId) -> Option<GlobalId> {
        body.call(call)?;
        self.consts
            .global(body.operands(call)[0].as_const()?)
            .filter(|&callee| self.globals[callee].is_function())
    }

    /// The intrinsic that an instruction calls.
    pub fn intrinsic(&self, body: &Body, inst: InstId) -> Option<Intrinsic> {
        self.globals[self.callee(body, inst)?].intrinsic()
    }

    /// Whether a call in `caller` has the type that `callee` is declared with, if it is declared.
    pub(crate) fn has_signature_of(
        &self,
        caller: GlobalId,
        call: InstId,
        callee: GlobalId,
    ) -> bool {
        let caller = self.globals[caller].function().expect("a call is in a function");
        let body = caller.body.as_deref().expect("a call is in a body");
        self.has_signature_in(caller, body, call, callee)
    }

    /// Likewise, for a call in a body that is at hand.
    pub fn has_signature_in(
        &self,
        caller: &Function,
        body: &Body,
        call: InstId,
        callee: GlobalId,
    ) -> bool {
        let declared = self.globals[callee].value_ty;
        match (body.call(call).and_then(|call| call.signature), &self.types[declared]) {
            (_, Type::Void) => true,
            (Some(signature), _) => signature == declared,
            (None, Type::Function { ret, params, variadic: false }) => {
                *ret == body[call].ty
                    && body
                        .args(call)
                        .iter()
                        .map(|&arg| self.type_in(caller, body, arg))
                        .eq(params.iter().copied())
            }
            _ => false,
        }
    }

    /// The alignment that LLVM assumes for a variable's address.
    pub fn alignment(&self, variable: GlobalId) -> Align {
        let global = &self.globals[variable];
        let Some(variable) = global.variable() else {
            return Align::ONE;
        };
        match (variable.align, self.types.layout(global.value_ty)) {
            (Some(align), _) => align,
            (None, Err(_)) => Align::ONE,
            (None, Ok(layout)) if variable.initializer.is_none() || !global.linkage.is_strong() => {
                layout.align
            }
            (None, Ok(layout)) if layout.bits > 128 => layout.preferred.max(Align::covering(16)),
            (None, Ok(layout)) => layout.preferred,
        }
    }

    /// Makes room for a global that is yet to be defined.
    pub(crate) fn reserve_global(
        &mut self,
        name: Symbol,
        space: AddrSpace,
        origin: Origin,
    ) -> GlobalId {
        let id = self.globals.next_key();
        let address = self.consts.add_global(self.types.ptr(space), id);
        if let Symbol::Named(bytes) = &name {
            self.by_name.insert(bytes.clone(), id);
        }
        self.globals.push(Global {
            intrinsic: Intrinsic::named(name.bytes()),
            name,
            address,
            space,
            linkage: Linkage::External,
            value_ty: TypeId::VOID,
            kind: GlobalKind::Undeclared,
            attachments: Vec::new(),
            origin,
            name_span: origin.span(),
            removed: None,
        })
    }

    /// Adds a variable, under another name if this one is taken.
    pub fn add_variable(&mut self, name: &[u8], new: NewVariable, origin: Origin) -> GlobalId {
        let mut unique = name.to_vec();
        while self.find(&unique).is_some() {
            self.global_clashes += 1;
            unique = [name, format!(".{}", self.global_clashes).as_bytes()].concat();
        }
        let kind = if new.constant { "constant" } else { "global" };
        let head =
            self.add_text(&format!("{} addrspace({}) {kind}", new.linkage.keyword(), new.space.0));
        let properties = new.property.map(|property| self.add_text(property)).into_iter().collect();
        let id = self.reserve_global(Symbol::Named(unique.into()), new.space, origin);
        let global = &mut self.globals[id];
        (global.linkage, global.value_ty) = (new.linkage, new.ty);
        let NewVariable { constant, initializer, align, .. } = new;
        global.kind = GlobalKind::Variable(Variable {
            head,
            constant,
            externally_initialized: false,
            initializer,
            align,
            properties,
            attrs: Text::EMPTY,
        });
        self.definition_order.push(id);
        id
    }

    /// The global of this name, declared now as a function if the module lacks it. LLVM's reader
    /// gives an intrinsic its attributes, so none are written.
    pub fn declare(
        &mut self,
        name: &str,
        ret: TypeId,
        params: &[TypeId],
        origin: Origin,
    ) -> GlobalId {
        if let Some(known) = self.find(name.as_bytes()) {
            if !self.can_be_called_as(known, ret, params) {
                self.misdeclared.get_or_insert(known);
            }
            return known;
        }
        let spelled: Vec<_> = params.iter().map(|&param| self.types.spell(param)).collect();
        let head = self.add_text(&format!(
            "declare {} @{name}({})",
            self.types.spell(ret),
            spelled.join(", ")
        ));
        let id = self.reserve_global(
            Symbol::Named(name.as_bytes().into()),
            self.types.data_layout.program_space,
            origin,
        );
        self.globals[id].value_ty =
            self.types.intern(Type::Function { ret, params: params.into(), variadic: false });
        self.globals[id].kind = GlobalKind::Function(Function {
            convention: CallingConv::Callable,
            params: Vec::new(),
            head,
            attrs: Text::EMPTY,
            tail: Text::EMPTY,
            constants: Vec::new(),
            body: None,
        });
        self.definition_order.push(id);
        id
    }

    /// An ordinary function may be called with any signature.
    fn can_be_called_as(&self, callee: GlobalId, ret: TypeId, params: &[TypeId]) -> bool {
        let callee = &self.globals[callee];
        let has_signature = match &self.types[callee.value_ty] {
            Type::Function { ret: actual_ret, params: actual, variadic } => {
                (*actual_ret, &**actual, *variadic) == (ret, params, false)
            }
            _ => true,
        };
        callee.space == self.types.data_layout.program_space
            && (has_signature || !callee.is_intrinsic())
    }

    pub fn add_struct_type(
        &mut self,
        name: &[u8],
        fields: Box<[TypeId]>,
        origin: Origin,
    ) -> TypeId {
        let mut named = Type::Named(Symbol::Named(name.into()));
        while self.types.contains(&named) {
            named = Type::Named(Symbol::Named(
                [name, format!(".{}", self.type_clashes).as_bytes()].concat().into(),
            ));
            self.type_clashes += 1;
        }
        let (named, body) =
            (self.types.intern(named), self.types.intern(Type::Struct { fields, packed: false }));
        self.types.set_body(named, body);
        self.type_definitions.push((named, origin));
        named
    }

    pub(crate) fn set_triple(&mut self, triple: &str) {
        let origin = match self.triple {
            Some((text, _)) if self.text(text) == triple => return,
            Some((_, origin)) => Origin::Edited(origin.span(), Step::Upgrade),
            None => Origin::Added(Span::default(), Step::Upgrade),
        };
        self.triple = Some((self.add_text(triple), origin));
    }
}

/// What [`Module::add_variable`] needs to know.
#[derive(Clone, Copy)]
pub struct NewVariable {
    pub linkage: Linkage,
    pub space: AddrSpace,
    pub constant: bool,
    pub ty: TypeId,
    pub initializer: Option<ConstId>,
    pub align: Option<Align>,
    pub property: Option<&'static str>,
}

impl NewVariable {
    /// An `internal` variable with this initializer.
    pub fn internal(module: &Module, space: AddrSpace, initializer: ConstId) -> Self {
        let ty = module.consts[initializer].ty;
        Self {
            linkage: Linkage::Internal,
            space,
            constant: false,
            ty,
            initializer: Some(initializer),
            align: None,
            property: None,
        }
    }
}

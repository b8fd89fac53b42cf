//! What memory an instruction may touch, and whether LLVM's alias analysis can tell two apart.

use smallvec::SmallVec;

use super::address::Address;
use ldscope_ir::analysis::effects::MemoryEffects;
use ldscope_ir::{
    AddrSpace, Body, GlobalId, InstId, Intrinsic, MdId, MdKind, MdOperand, Module, Node, Op,
    Ordering, Site, TypeId, Value,
};

/// Type trees are shallow, so a longer chain of parents is a cycle.
const MAX_TYPE_DEPTH: usize = 16;

pub(super) struct Footprint {
    pub writes: bool,
    /// Absent if it may be anywhere in LDS.
    place: Option<(Address, u32)>,
    /// Whether that place is in a private array.
    is_in_alloca: bool,
    /// The scopes that it is in and those that it is apart from, each with its domain.
    scopes: [Scopes; 2],
    /// The type that `!tbaa` gives it, then that type's ancestors.
    types: SmallVec<[MdId; 4]>,
}

type Scopes = Vec<(Option<MdId>, MdId)>;

/// There is none for an instruction that cannot touch LDS.
pub(super) fn footprint(
    module: &Module,
    function: GlobalId,
    body: &Body,
    inst: InstId,
    lds: AddrSpace,
) -> Option<Footprint> {
    let anywhere = |writes| Footprint {
        writes,
        place: None,
        is_in_alloca: false,
        scopes: Default::default(),
        types: SmallVec::new(),
    };
    let space = |pointer| module.types.address_space(module.type_of(function, pointer));
    let address = |pointer| Address::of(module, body, function, pointer);
    let may_be_lds = |pointer: Value| match space(pointer) {
        // The host cannot pass a kernel a flat pointer to LDS.
        Some(AddrSpace::FLAT) => {
            !(module.globals[function].is_kernel()
                && matches!(address(pointer).base, Value::Arg(_)))
        }
        space => space == Some(lds),
    };
    let (op, operands) = (body[inst].op, body.operands(inst));
    let found = match (op, op.access()) {
        (Op::Fence(..), _) => return Some(anywhere(true)),
        (Op::Call(_), _) => anywhere(call_writes(module, function, body, inst, may_be_lds)?),
        (_, Some((access, pointer))) => {
            let weakest_that_orders = match op {
                Op::Load(_) | Op::Store(_) => Ordering::Monotonic,
                _ => Ordering::Acquire,
            };
            if access.ordering.is_some_and(|ordering| ordering as u8 >= weakest_that_orders as u8) {
                return Some(anywhere(true));
            }
            let ty = match op {
                Op::Load(_) => body[inst].ty,
                _ => module.type_of(function, operands[1 - pointer]),
            };
            let pointer = Some(operands[pointer]).filter(|&pointer| may_be_lds(pointer))?;
            let bytes = module.types.layout(ty).ok().and_then(|it| it.store_size().try_into().ok());
            let is_lds = space(pointer) == Some(lds);
            let place = bytes.filter(|_| is_lds).map(|bytes| (address(pointer), bytes));
            let is_alloca =
                |base| matches!(base, Value::Inst(it) if matches!(body[it].op, Op::Alloca { .. }));
            Footprint {
                is_in_alloca: place.as_ref().is_some_and(|it| is_alloca(it.0.base)),
                place,
                ..anywhere(!matches!(op, Op::Load(_)))
            }
        }
        _ => return None,
    };
    let scopes = |kind| body.attachment(inst, kind).map_or_else(Vec::new, |it| scopes(module, it));
    let ty = body.attachment(inst, MdKind::TBAA).and_then(|tag| second_node(module, tag));
    let types = std::iter::successors(ty, |&ty| second_node(module, ty));
    Some(Footprint {
        scopes: [scopes(MdKind::ALIAS_SCOPE), scopes(MdKind::NOALIAS)],
        types: types.take(MAX_TYPE_DEPTH).collect(),
        ..found
    })
}

/// Whether LLVM must keep two accesses of one function in order, as they may touch the same LDS.
pub fn may_alias(module: &Module, one: Site, other: Site) -> bool {
    let of = |(function, inst): Site| {
        footprint(module, function, module.globals[function].body()?, inst, AddrSpace::LOCAL)
    };
    of(one).zip(of(other)).is_none_or(|(one, other)| one.may_meet(&other, module))
}

/// Whether alias scopes say that two instructions touch different memory.
pub fn scopes_are_apart(module: &Module, one: Site, other: Site) -> bool {
    let of = |(function, inst): Site| {
        let body = module.globals[function].body();
        [MdKind::ALIAS_SCOPE, MdKind::NOALIAS].map(|kind| {
            body.and_then(|it| it.attachment(inst, kind))
                .map_or_else(Vec::new, |it| scopes(module, it))
        })
    };
    let (one, other) = (of(one), of(other));
    excludes(&one, &other) || excludes(&other, &one)
}

/// Whether, in some domain, the first is apart from every scope that the second is in.
fn excludes([_, apart]: &[Scopes; 2], [within, _]: &[Scopes; 2]) -> bool {
    within.iter().any(|&(domain, _)| {
        within
            .iter()
            .filter(|scope| scope.0 == domain)
            .all(|scope| apart.binary_search_by_key(&scope.1, |it| it.1).is_ok())
    })
}

impl Footprint {
    pub fn may_meet(&self, other: &Self, module: &Module) -> bool {
        if let (Some((here, bytes)), Some((there, other_bytes))) = (&self.place, &other.place) {
            let variable = |at: &Address| module.consts.global(at.base.as_const()?);
            let differ = variable(here).zip(variable(there)).is_some_and(|(one, two)| one != two)
                || self.is_in_alloca && other.is_in_alloca && here.base != there.base;
            if differ || here.is_apart_from(*bytes, there, *other_bytes) {
                return false;
            }
            if here.distance_to(there).is_some() {
                return true;
            }
        }
        !(excludes(&self.scopes, &other.scopes)
            || excludes(&other.scopes, &self.scopes)
            || self.has_other_type_than(other))
    }

    fn has_other_type_than(&self, other: &Self) -> bool {
        let (Some(own), Some(others)) = (self.types.first(), other.types.first()) else {
            return false;
        };
        self.types.last() == other.types.last()
            && !self.types.contains(others)
            && !other.types.contains(own)
    }
}

fn scopes(module: &Module, list: MdId) -> Scopes {
    let with_domain = |operand| match operand {
        MdOperand::Node(scope) => Some(match module.metadata.nodes[scope] {
            Node::Scope { domain } => (domain, scope),
            _ => (second_node(module, scope), scope),
        }),
        _ => None,
    };
    let mut scopes: Scopes =
        module.node_operands(list).into_iter().filter_map(with_domain).collect();
    scopes.sort_unstable_by_key(|&(_, scope)| scope);
    scopes
}

/// A scope's domain, a tag's access type, or a type's parent.
fn second_node(module: &Module, node: MdId) -> Option<MdId> {
    match module.node_operands(node).get(1)? {
        MdOperand::Node(second) => Some(*second),
        _ => None,
    }
}

/// Whether a call may write to LDS; there is no answer if it cannot even read it.
fn call_writes(
    module: &Module,
    function: GlobalId,
    body: &Body,
    call: InstId,
    may_be_lds: impl Fn(Value) -> bool,
) -> Option<bool> {
    let effects = MemoryEffects::of_call(module, body, call);
    let callee = module.callee(body, call).map(|callee| &module.globals[callee]);
    let Some((callee, intrinsic)) = callee.and_then(|it| Some((it, it.intrinsic()?))) else {
        return effects.touches_memory().then_some(effects.writes);
    };
    let is_pointer =
        |&arg: &Value| module.types.address_space(module.type_of(function, arg)).is_some();
    let mut pointers = body.args(call).iter().copied().filter(is_pointer).peekable();
    let touches = match intrinsic {
        Intrinsic::Assume | Intrinsic::NoAliasScope | Intrinsic::Debug => false,
        _ if pointers.peek().is_some() => pointers.any(may_be_lds),
        // With neither a pointer nor a result, it is there for its side effect: a barrier, say.
        _ => body[call].ty == TypeId::VOID,
    };
    let declared = module.attribute_arguments(callee.attrs(), "memory");
    let writes = effects.writes && declared.is_none_or(|list| list.contains("write"));
    (touches && effects.touches_memory()).then_some(writes)
}

/// Whether LLVM allows that the next instruction is never reached, as it does of a volatile store.
pub(super) fn may_stop(module: &Module, body: &Body, inst: InstId) -> bool {
    let Some(call) = body.call(inst) else {
        return matches!(body[inst].op, Op::Store(access) if access.volatile);
    };
    let callee = module.callee(body, inst).map(|callee| &module.globals[callee]);
    let lists = [Some(call.attrs), callee.map(|callee| callee.attrs())];
    let has = |keyword| lists.iter().flatten().any(|&list| module.has_attribute(list, keyword));
    let returns = has("willreturn") && has("nounwind");
    !returns && callee.is_none_or(|callee| callee.intrinsic().is_none())
}

//! The `!alias.scope` and `!noalias` lists which say that a struct's fields do not overlap.
//!
//! LLVM makes a fresh set of scopes in each of several rounds: for the module's struct, one for all
//! non-kernel functions and then one for each kernel that has it; after those, one for each
//! kernel's own struct. A round of the module's struct marks every access rewritten so far, so an
//! early access collects a `!noalias` from each later round, while its `!alias.scope` comes and
//! goes. ldscope matches that on purpose; `tests/files/lds-alias-scopes.ll` pins it.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use ldscope_base::limits::MAX_ALIAS_SCOPE_ENTRIES;
use ldscope_ir::{Editor, InstId, MdId, MdKind, MdOperand, Module, Node, Step};

/// Whose rounds mark an access: the module's struct's, or the kernel's own struct's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Rounds {
    Shared,
    Own,
}

/// The rounds that reach the function being rewritten.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FunctionRounds {
    first_shared: u32,
}

impl FunctionRounds {
    pub fn after_this_kernel(self) -> Self {
        Self { first_shared: self.first_shared + 1 }
    }
}

/// The fields that an instruction uses, once for each operand.
pub(super) type Touched = SmallVec<[(Rounds, u32); 2]>;
type Lists = [Option<MdId>; 2];

/// One scope for each field, with consecutive ids. They are made when first needed.
#[derive(Clone, Copy)]
struct Round {
    fields: usize,
    first: Option<MdId>,
}

pub(super) struct AliasScopes {
    shared: Vec<Round>,
    own: Round,
    known: FxHashMap<(Lists, FunctionRounds, Touched), Lists>,
    entries: u64,
}

impl AliasScopes {
    pub fn new(shared_fields: usize, sharing_kernels: u32) -> Self {
        let round = |fields| Round { fields, first: None };
        let shared = if shared_fields > 1 {
            vec![round(shared_fields); sharing_kernels as usize + 1]
        } else {
            Vec::new()
        };
        Self { shared, own: round(0), known: FxHashMap::default(), entries: 0 }
    }

    /// Starts on a kernel, or with two zeros on all other functions.
    pub fn start_function(&mut self, first_shared: u32, own_fields: usize) -> FunctionRounds {
        self.own = Round { fields: own_fields, first: None };
        self.known.clear();
        self.known.shrink_to(64);
        FunctionRounds { first_shared }
    }

    pub fn attach(
        &mut self,
        editor: &mut Editor,
        inst: InstId,
        rounds: FunctionRounds,
        mut touched: Touched,
    ) {
        const KINDS: [MdKind; 2] = [MdKind::ALIAS_SCOPE, MdKind::NOALIAS];
        if editor.module.lacks_alias_scopes {
            return;
        }
        touched.sort();
        let key = (KINDS.map(|kind| editor.body().attachment(inst, kind)), rounds, touched);
        let lists = match self.known.get(&key) {
            Some(&lists) => lists,
            None => {
                let Some(lists) = self.play(editor.module, key.0, rounds, &key.2) else {
                    editor.module.lacks_alias_scopes = true;
                    return;
                };
                *self.known.entry(key).or_insert(lists)
            }
        };
        KINDS
            .into_iter()
            .zip(lists)
            .for_each(|(kind, list)| editor.attach(inst, kind, list, Step::Frame));
    }

    /// An instruction's lists after all rounds. `None` if that is past the limit.
    fn play(
        &mut self,
        module: &mut Module,
        before: Lists,
        rounds: FunctionRounds,
        touched: &Touched,
    ) -> Option<Lists> {
        let (in_shared, in_own) =
            touched.split_at(touched.partition_point(|touch| touch.0 == Rounds::Shared));
        let shared = self
            .shared
            .iter_mut()
            .skip(rounds.first_shared as usize)
            .take(if in_shared.is_empty() { 0 } else { usize::MAX });
        let own = Some(&mut self.own).filter(|own| own.fields > 1 && !in_own.is_empty());
        let mut marks = None;
        for (round, touches) in
            shared.map(|round| (round, in_shared)).chain(own.map(|round| (round, in_own)))
        {
            self.entries += (round.fields * touches.len()) as u64;
            if self.entries > MAX_ALIAS_SCOPE_ENTRIES {
                return None;
            }
            let marks = marks.get_or_insert_with(|| Marks::read(module, before));
            let first = round.first_scope(module).index();
            touches.iter().for_each(|&(_, field)| {
                marks.add(first..first + round.fields, MdId::new(first + field as usize))
            });
        }
        Some(marks.map_or(before, |marks| marks.write(module)))
    }
}

impl Round {
    fn first_scope(&mut self, module: &mut Module) -> MdId {
        *self.first.get_or_insert_with(|| {
            let nodes = &mut module.metadata.nodes;
            let domain = Some(nodes.push(Node::Scope { domain: None }));
            let first = nodes.next_key();
            (0..self.fields).for_each(|_| _ = nodes.push(Node::Scope { domain }));
            first
        })
    }
}

/// One instruction's lists, as they change from round to round.
struct Marks {
    scopes: Option<Vec<MdId>>,
    noalias: Vec<MdId>,
}

impl Marks {
    fn read(module: &Module, [scopes, noalias]: Lists) -> Self {
        let members =
            noalias.into_iter().flat_map(|list| module.node_operands(list)).filter_map(|operand| {
                match operand {
                    MdOperand::Node(scope) => Some(scope),
                    _ => None,
                }
            });
        let noalias = members
            .collect::<indexmap::IndexSet<_, rustc_hash::FxBuildHasher>>()
            .into_iter()
            .collect();
        // The source's own scopes belong to no round, so the first one drops them whatever they are.
        Self { scopes: scopes.map(|_| Vec::new()), noalias }
    }

    /// Merges in one use of the field whose scope is `own`, in the round with these scope ids.
    fn add(&mut self, round: std::ops::Range<usize>, own: MdId) {
        let in_round = |scope: &MdId| round.contains(&scope.index());
        self.scopes = match self.scopes.take() {
            None => Some(vec![own]),
            Some(earlier) if earlier.first().is_some_and(in_round) => Some(
                [own]
                    .into_iter()
                    .chain(earlier.into_iter().filter(|&scope| scope != own))
                    .collect(),
            ),
            Some(_) => None,
        };
        if self.noalias.last().is_some_and(in_round) {
            self.noalias.retain(|scope| in_round(scope) && *scope != own);
        } else {
            self.noalias.extend(round.map(MdId::new).filter(|&scope| scope != own));
        }
    }

    fn write(self, module: &mut Module) -> Lists {
        [self.scopes, Some(self.noalias)]
            .map(|list| list.map(|list| module.metadata.nodes.push(Node::List(list.into()))))
    }
}

//! Which instructions use each instruction's result.

use cranelift_entity::{EntityRef, EntitySet};

use crate::ir::{Body, InstId, Value};

pub struct Users {
    /// Where each instruction's users start in `users`, by the index of its id, and then the end.
    starts: Vec<usize>,
    users: Vec<InstId>,
}

impl Users {
    pub fn of(body: &Body) -> Self {
        let mut uses = Vec::new();
        for &user in &body.order {
            for operand in body.operands(user) {
                if let Value::Inst(used) = *operand {
                    uses.push((used, user));
                }
            }
        }
        uses.sort_by_key(|&(used, _)| used);
        let start_of = |index| uses.partition_point(|(used, _)| used.index() < index);
        let starts = (0..=body.insts.len()).map(start_of).collect();
        Self { starts, users: uses.into_iter().map(|(_, user)| user).collect() }
    }

    /// In the body's order, once for each operand.
    pub fn get(&self, inst: InstId) -> &[InstId] {
        &self.users[self.starts[inst.index()]..self.starts[inst.index() + 1]]
    }

    /// The seeds and all that depends on them; `affected` says what a use passes the mark on to.
    pub fn dependents(
        &self,
        seeds: impl IntoIterator<Item = InstId>,
        affected: impl Fn(InstId) -> Option<InstId>,
    ) -> EntitySet<InstId> {
        let mut marked = EntitySet::new();
        let mut pending: Vec<_> = seeds.into_iter().filter_map(&affected).collect();
        while let Some(inst) = pending.pop() {
            if marked.insert(inst) {
                pending.extend(self.get(inst).iter().filter_map(|&user| affected(user)));
            }
        }
        marked
    }
}

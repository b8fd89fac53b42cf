//! Shares out registers and LDS among a function's arrays: the highest score picks first.

use std::cmp::Reverse;

use super::obstacle::Obstacle;
use super::survey::Array;
use ldscope_gpu::rules::Promotion;

/// What one subtarget lets a function spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Budget {
    /// For each work-item.
    pub register_bytes: u64,
    /// The largest workgroup, and so the number of copies in LDS.
    pub work_items: u32,
    /// The LDS that the function uses already.
    pub lds_used: u64,
    /// What that may grow to.
    pub lds_limit: Result<u64, Obstacle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    Registers,
    Lds { not_registers: Obstacle },
    Scratch { not_registers: Obstacle, not_lds: Obstacle },
}

/// The fate of each array.
pub fn plan(arrays: &[Array], mut left: Budget, rules: &Promotion) -> Vec<Fate> {
    let mut ranked: Vec<_> = arrays.iter().enumerate().collect();
    ranked.sort_by_key(|(_, array)| Reverse(array.score));
    let mut fates = vec![Fate::Registers; arrays.len()];
    for (position, array) in ranked {
        if let Err(not_registers) = left.take_registers(array) {
            fates[position] = match left.take_lds(array, rules) {
                Ok(()) => Fate::Lds { not_registers },
                Err(not_lds) => Fate::Scratch { not_registers, not_lds },
            };
        }
    }
    fates
}

impl Budget {
    fn take_registers(&mut self, array: &Array) -> Result<(), Obstacle> {
        let rest = self.register_bytes.checked_sub(array.as_vector?.bytes());
        self.register_bytes =
            rest.ok_or(Obstacle::RegistersTaken { free_bytes: self.register_bytes })?;
        Ok(())
    }

    fn take_lds(&mut self, array: &Array, rules: &Promotion) -> Result<(), Obstacle> {
        let copies = array.bytes.saturating_mul(self.work_items.into());
        let end = array.align.round_up(self.lds_used).saturating_add(copies);
        let room = self.lds_limit.and_then(|limit| match end <= limit {
            true => Ok(()),
            false => Err(Obstacle::NoRoom { free_bytes: limit.saturating_sub(self.lds_used) }),
        });
        // Older releases count an array's room as taken even if a use then rules it out.
        let is_tried = array.in_lds.is_ok() || rules.checks_uses_last && array.is_candidate;
        if room.is_ok() && is_tried {
            self.lds_used = end;
        }
        array.in_lds.and(room)
    }
}

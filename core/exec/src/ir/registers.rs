//! A wave's registers.

use std::rc::Rc;

use smallvec::SmallVec;

use super::code::{Code, Slot};
use ldscope_sim::marks::Register;
use ldscope_sim::queues::{Queues, Ticket};

/// The registers of all calls, and the view that the innermost has of them.
pub struct Registers {
    pub all: Vec<Register>,
    /// For each, the load that it was last filled by.
    loads: Vec<Ticket>,
    /// The last of those in each queue that has any, until it is done.
    last_loads: SmallVec<[Ticket; 2]>,
    pub base: usize,
    pub code: Rc<Code>,
}

impl Registers {
    pub fn new(code: Rc<Code>) -> Self {
        Self { all: Vec::new(), loads: Vec::new(), last_loads: SmallVec::new(), base: 0, code }
    }

    pub fn reserve(&mut self, count: usize) {
        self.all.resize(count.max(self.all.len()), Register::ZERO);
        self.loads.resize(self.all.len(), Ticket::NONE);
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> &Register {
        match slot {
            Slot::Own(number) => &self.all[self.base + number as usize],
            Slot::Constant(number) => &self.code.constants[number as usize],
        }
    }

    #[inline]
    pub fn get_mut(&mut self, slot: Slot) -> &mut Register {
        match slot {
            Slot::Own(number) => &mut self.all[self.base + number as usize],
            Slot::Constant(_) => unreachable!("no step writes a constant"),
        }
    }

    /// Gives each slot its value in these lanes.
    pub fn assign(&mut self, slots: &[Slot], values: &[Register], lanes: u64) {
        for (&slot, value) in slots.iter().zip(values) {
            self.get_mut(slot).assign(value, lanes);
        }
    }

    /// These slots have their values only once a load is done.
    #[inline]
    pub fn expect(&mut self, slots: &[Slot], load: Ticket) {
        slots.iter().for_each(|&slot| self.set_load(slot, load));
        if load != Ticket::NONE {
            self.last_loads.retain(|last| last.queue != load.queue);
            self.last_loads.push(load);
        }
    }

    #[inline]
    pub fn expects_loads(&self) -> bool {
        !self.last_loads.is_empty()
    }

    /// `llc` waits for a load before the first use of its value.
    pub fn await_loads(&mut self, used: &[Slot], queues: &mut Queues) {
        used.iter().for_each(|&slot| queues.complete(self.load_of(slot)));
        self.last_loads.retain(|last| !queues.is_done(*last));
    }

    #[inline]
    pub fn load_of(&self, slot: Slot) -> Ticket {
        match slot {
            Slot::Own(number) => self.loads[self.base + number as usize],
            Slot::Constant(_) => Ticket::NONE,
        }
    }

    #[inline]
    pub fn set_load(&mut self, slot: Slot, load: Ticket) {
        if let Slot::Own(number) = slot {
            self.loads[self.base + number as usize] = load;
        }
    }

    /// One register to write, and all the others to read.
    #[inline]
    pub fn split(&mut self, written: Slot) -> (&mut Register, Others<'_>) {
        let Slot::Own(number) = written else { unreachable!("no step writes a constant") };
        let (below, rest) = self.all[self.base..].split_at_mut(number as usize);
        let (written, above) = rest.split_at_mut(1);
        (&mut written[0], Others { below, above, constants: &self.code.constants })
    }
}

pub struct Others<'a> {
    below: &'a [Register],
    above: &'a [Register],
    constants: &'a [Register],
}

impl<'a> Others<'a> {
    #[inline]
    pub fn get(&self, slot: Slot) -> &'a Register {
        match slot {
            Slot::Own(number) => match self.below.get(number as usize) {
                Some(register) => register,
                None => &self.above[number as usize - self.below.len() - 1],
            },
            Slot::Constant(number) => &self.constants[number as usize],
        }
    }
}

//! Which variable each address of a workgroup's LDS belongs to.

use crate::lanes::{LANES, assign, first_of, lanes_of, lanes_where};

/// In place of a variable's position, an address that belongs to none.
pub const NO_VARIABLE: u16 = u16::MAX;

/// A piece of LDS that pointers can come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LdsRange {
    pub address: u32,
    pub size: u32,
    /// Whether `size` is ldscope's choice, as for launch-time LDS of no given size.
    pub size_is_made_up: bool,
}

#[derive(Clone, Debug, Default)]
pub struct LdsMap {
    /// By rising address.
    pub variables: Vec<LdsRange>,
    pub bytes: u32,
}

impl LdsMap {
    /// The position of the variable that holds an address.
    pub fn variable_at(&self, address: u32) -> Option<usize> {
        let last = self.variables.partition_point(|it| it.address <= address).checked_sub(1)?;
        (address - self.variables[last].address < self.variables[last].size).then_some(last)
    }

    /// Gives the lanes whose pointers name no variable, and names the one that each points into.
    #[inline]
    pub(crate) fn find_variables(
        &self,
        lanes: u64,
        addresses: &[u32; LANES],
        variables: &mut [u16; LANES],
    ) -> u64 {
        let count = self.variables.len().min(NO_VARIABLE.into()) as u16;
        let untagged = lanes & lanes_where(|lane| variables[lane] >= count);
        let mut left = untagged;
        while left != 0 {
            let first = first_of(left);
            let Some(position) = self.variable_at(addresses[first]) else {
                (variables[first], left) = (NO_VARIABLE, left & (left - 1));
                continue;
            };
            // Where variables overlap, the later one holds an address.
            let LdsRange { address, size, .. } = self.variables[position];
            let size =
                self.variables.get(position + 1).map_or(size, |it| size.min(it.address - address));
            let within = left & lanes_where(|lane| addresses[lane].wrapping_sub(address) < size);
            assign(variables, within, |_| u16::try_from(position).unwrap_or(NO_VARIABLE));
            left &= !within;
        }
        untagged
    }

    /// The lanes that reach outside their variable or, if `untagged`, outside all of LDS.
    #[inline]
    pub(crate) fn stray_lanes(
        &self,
        [lanes, untagged]: [u64; 2],
        addresses: &[u32; LANES],
        variables: &[u16; LANES],
        bytes: u32,
    ) -> u64 {
        // Nearly always, all lanes are within one variable.
        let variable = variables[first_of(lanes)];
        if let Some(within) = self.variables.get(usize::from(variable))
            && let Some(last) = within.size.checked_sub(bytes)
        {
            let fit = lanes_where(|n| {
                (variables[n] == variable) & (addresses[n].wrapping_sub(within.address) <= last)
            });
            if lanes & !fit == 0 {
                return 0;
            }
        }
        lanes_of(lanes).fold(0, |stray, lane| {
            let variable = self.variables.get(usize::from(variables[lane]));
            let (start, size) = variable
                .filter(|_| untagged >> lane & 1 == 0)
                .map_or((0, self.bytes), |it| (it.address, it.size));
            let end = u64::from(addresses[lane].wrapping_sub(start)) + u64::from(bytes);
            stray | u64::from(end > size.into()) << lane
        })
    }
}

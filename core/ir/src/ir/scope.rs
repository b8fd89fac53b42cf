//! The sync scopes that AMDGPU knows.

use serde::{Deserialize, Serialize};

/// Who can observe an atomic's ordering, narrowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Level {
    SingleThread,
    Wavefront,
    Workgroup,
    Cluster,
    Agent,
    System,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    pub level: Level,
    /// Whether it orders only the address space that the atomic itself is in.
    pub one_space: bool,
}

const ONE_SPACE: &str = "one-as";

impl Level {
    pub const ALL: [Self; 6] = [
        Self::SingleThread,
        Self::Wavefront,
        Self::Workgroup,
        Self::Cluster,
        Self::Agent,
        Self::System,
    ];

    /// As `syncscope` spells it; empty for the system's, which needs no `syncscope`.
    pub fn name(self) -> &'static str {
        match self {
            Self::SingleThread => "singlethread",
            Self::Wavefront => "wavefront",
            Self::Workgroup => "workgroup",
            Self::Cluster => "cluster",
            Self::Agent => "agent",
            Self::System => "",
        }
    }
}

impl Scope {
    /// `None` for a name that every release rejects.
    pub fn named(name: &str) -> Option<Self> {
        let (stem, one_space) = match name.strip_suffix(ONE_SPACE) {
            None => (name, false),
            Some("") => ("", true),
            Some(stem) => (stem.strip_suffix('-').filter(|stem| !stem.is_empty())?, true),
        };
        let level = Level::ALL.into_iter().find(|level| level.name() == stem)?;
        Some(Self { level, one_space })
    }

    /// As `syncscope` spells it.
    pub fn name(self) -> String {
        match (self.one_space, self.level.name()) {
            (false, level) => level.to_owned(),
            (true, "") => ONE_SPACE.to_owned(),
            (true, level) => format!("{level}-{ONE_SPACE}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scope_has_exactly_one_name() {
        for level in Level::ALL {
            for scope in [false, true].map(|one_space| Scope { level, one_space }) {
                assert_eq!(Scope::named(&scope.name()), Some(scope));
            }
        }
        assert_eq!(["-one-as", "agentone-as", "system"].map(Scope::named), [None; 3]);
    }
}

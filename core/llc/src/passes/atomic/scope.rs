//! The sync scopes that AMDGPU knows.

use ldscope_gpu::rules::atomics::AtomicRules;

/// Who can observe an atomic's ordering, narrowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

const LEVELS: [(&str, Level); 6] = [
    ("singlethread", Level::SingleThread),
    ("wavefront", Level::Wavefront),
    ("workgroup", Level::Workgroup),
    ("cluster", Level::Cluster),
    ("agent", Level::Agent),
    ("", Level::System),
];

/// What other languages and targets call the levels.
const SYNONYMS: [(&str, Level); 13] = [
    ("thread", Level::SingleThread),
    ("workitem", Level::SingleThread),
    ("wave", Level::Wavefront),
    ("warp", Level::Wavefront),
    ("subgroup", Level::Wavefront),
    ("block", Level::Workgroup),
    ("cta", Level::Workgroup),
    ("device", Level::Agent),
    ("gpu", Level::Agent),
    ("grid", Level::Agent),
    ("system", Level::System),
    ("sys", Level::System),
    ("allsvmdevices", Level::System),
];

const ONE_SPACE: &str = "one-as";

impl Scope {
    /// `None` for a name that the release rejects.
    pub fn named(name: &str, rules: &AtomicRules) -> Option<Self> {
        let scopes = LEVELS
            .iter()
            .flat_map(|&(_, level)| [false, true].map(|one_space| Self { level, one_space }));
        let mut known =
            scopes.filter(|scope| rules.has_cluster_scope || scope.level != Level::Cluster);
        known.find(|scope| scope.name() == name)
    }

    /// As `syncscope` spells it; empty for the system's, which needs no `syncscope`.
    pub fn name(self) -> String {
        let level = LEVELS[self.level as usize].0;
        match (self.one_space, level) {
            (false, _) => level.to_owned(),
            (true, "") => ONE_SPACE.to_owned(),
            (true, _) => format!("{level}-{ONE_SPACE}"),
        }
    }

    /// The scope that a rejected name most likely means.
    pub fn meant_by(name: &str, rules: &AtomicRules) -> Option<Self> {
        const LEAST_LIKENESS: f64 = 0.6;
        let letters = name.to_lowercase().replace(['-', '_', ' '], "");
        let stem = letters.strip_suffix("oneas");
        let likeness =
            |known| strsim::normalized_damerau_levenshtein(known, stem.unwrap_or(&letters));
        let candidates =
            LEVELS.iter().chain(&SYNONYMS).map(|&(known, level)| (likeness(known), level));
        let (likeness, level) = candidates.max_by(|one, other| one.0.total_cmp(&other.0))?;
        // Without clusters, the next wider scope is the safe one.
        let level =
            if level == Level::Cluster && !rules.has_cluster_scope { Level::Agent } else { level };
        (likeness >= LEAST_LIKENESS).then_some(Self { level, one_space: stem.is_some() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rejected_name_leads_to_the_scope_that_was_meant() {
        let meant = |name| Scope::meant_by(name, &AtomicRules::V21).map(Scope::name);
        let names = ["device", "system", "Work_Group", "agnet-one-as", "system-one-as", "cluster"];
        let expected = ["agent", "", "workgroup", "agent-one-as", "one-as", "agent"];
        assert_eq!(names.map(|name| meant(name).unwrap()), expected);
        assert_eq!(meant("everything"), None);
    }
}

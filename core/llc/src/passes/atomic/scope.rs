//! Which sync scopes a release accepts, and which one a name that it rejects may mean.

use ldscope_gpu::rules::atomics::AtomicRules;
use ldscope_ir::scope::{Level, Scope};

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

/// `None` for a name that the release rejects.
pub fn known(name: &str, rules: &AtomicRules) -> Option<Scope> {
    Scope::named(name).filter(|scope| rules.has_cluster_scope || scope.level != Level::Cluster)
}

/// The scope that a rejected name most likely means.
pub fn meant_by(name: &str, rules: &AtomicRules) -> Option<Scope> {
    const LEAST_LIKENESS: f64 = 0.6;
    let letters = name.to_lowercase().replace(['-', '_', ' '], "");
    let stem = letters.strip_suffix("oneas");
    let likeness = |known| strsim::normalized_damerau_levenshtein(known, stem.unwrap_or(&letters));
    let names = Level::ALL.map(|level| (level.name(), level)).into_iter().chain(SYNONYMS);
    let candidates = names.map(|(known, level)| (likeness(known), level));
    let (likeness, level) = candidates.max_by(|one, other| one.0.total_cmp(&other.0))?;
    // Without clusters, the next wider scope is the safe one.
    let level =
        if level == Level::Cluster && !rules.has_cluster_scope { Level::Agent } else { level };
    (likeness >= LEAST_LIKENESS).then_some(Scope { level, one_space: stem.is_some() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rejected_name_leads_to_the_scope_that_was_meant() {
        let meant = |name| meant_by(name, &AtomicRules::V21).map(Scope::name);
        let names = ["device", "system", "Work_Group", "agnet-one-as", "system-one-as", "cluster"];
        let expected = ["agent", "", "workgroup", "agent-one-as", "one-as", "agent"];
        assert_eq!(names.map(|name| meant(name).unwrap()), expected);
        assert_eq!(meant("everything"), None);
    }
}

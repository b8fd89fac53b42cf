//! The element's attributes: what they open, what a change to one does, and what is wrong with them.

use ldscope::Options;
use ldscope_protocol::document::{Document, FIELDS, field};

/// Those that are no part of a [`Document`], and that a link may set.
const LOOKS: [&str; 3] = ["panels", "readonly", "theme"];
/// How many of the right values a message lists.
const MOST_LISTED: usize = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(Vec<(String, String)>);

impl Attributes {
    pub fn new(pairs: Vec<(String, String)>) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.replace('_', "-"), value)).collect())
    }

    /// Anyone can write a link, so it may not set `onclick`, `style`, `src` or `page`.
    pub fn from_link(fields: &[(String, String)]) -> Self {
        let is_own = |name: &str| linkable().any(|own| own == name.replace('_', "-"));
        Self::new(fields.iter().filter(|(name, _)| is_own(name)).cloned().collect())
    }

    pub fn into_pairs(self) -> Vec<(String, String)> {
        self.0
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        field(&self.0, name)
    }

    pub fn document(&self, ir: &str) -> Document {
        Document::new(ir, &self.0)
    }

    /// The reader's document, with only those attributes applied that differ from `old`.
    pub fn applied_to(&self, document: &Document, old: &Self) -> Document {
        let is_changed = |name: &str| self.get(name) != old.get(name);
        let mut fields = document.fields();
        fields.retain(|(name, _)| !is_changed(name));
        fields.extend(self.0.iter().filter(|(name, _)| is_changed(name)).cloned());
        let mut applied = Document::new("", &fields);
        applied.text = document.text.clone();
        applied
    }

    pub fn panels(&self) -> Vec<&str> {
        let panels = self.get("panels").unwrap_or("ir,table").split([',', ' ']);
        panels.filter(|panel| !panel.is_empty()).collect()
    }

    /// Only a near miss counts, since hosts and frameworks add attributes of their own.
    pub fn misspelt(&self) -> Option<String> {
        let known: Vec<_> = linkable().chain(["src", "page"].map(String::from)).collect();
        self.0.iter().filter(|(name, _)| !known.contains(name)).find_map(|(name, _)| {
            let slips = if name.len() > 7 { 2 } else { 1 };
            let meant = known.iter().find(|known| strsim::osa_distance(known, name) <= slips)?;
            Some(format!("There is no attribute {name}. Did you mean {meant}?"))
        })
    }

    pub fn wrong_panel(&self, known: &[&str]) -> Option<String> {
        self.panels().into_iter().find_map(|panel| mistake("panels", panel, known))
    }

    /// What to say if an attribute is given and is none of `known`.
    pub fn wrong(&self, name: &str, known: &[&str]) -> Option<String> {
        mistake(name, self.get(name).filter(|value| !value.is_empty())?, known)
    }
}

fn linkable() -> impl Iterator<Item = String> {
    LOOKS.iter().chain(FIELDS).chain(Options::NAMES.iter()).map(|name| name.replace('_', "-"))
}

fn mistake(name: &str, value: &str, known: &[&str]) -> Option<String> {
    if known.contains(&value) {
        return None;
    }
    let choices = match known.len() {
        0 => "There is none to choose".to_owned(),
        1..=MOST_LISTED => format!("Use {}", known.join(", ")),
        _ => format!("Use one such as {}", known[..MOST_LISTED].join(", ")),
    };
    Some(format!("The attribute {name} cannot be {value:?}. {choices}."))
}

#[cfg(test)]
mod tests {
    use ldscope_protocol::document::parse_fields;

    use super::*;

    fn attributes(query: &str) -> Attributes {
        Attributes::new(parse_fields(query))
    }

    #[test]
    fn a_changed_attribute_leaves_the_readers_other_choices() {
        let old = attributes("gpu=gfx942&strategy=table&dynamic_lds=1k");
        let readers = attributes("gpu=gfx942&strategy=module&dynamic-lds=1k&kernel=b");
        let new = attributes("gpu=gfx950&strategy=table");
        let applied = new.applied_to(&readers.document("; edited"), &old);
        assert_eq!(applied, attributes("strategy=module&kernel=b&gpu=gfx950").document("; edited"));
    }

    #[test]
    fn a_misspelt_attribute_is_named_and_a_hosts_own_is_not() {
        let slip = attributes("class=a&stratgey=table").misspelt().unwrap();
        assert_eq!(slip, "There is no attribute stratgey. Did you mean strategy?");
        let hosts = "id&class&style&title&lang&dir&hidden&slot&part&role&name&is&data-v-1&tabindex";
        assert_eq!(attributes(hosts).misspelt(), None);
    }

    #[test]
    fn a_link_sets_nothing_but_the_demos_own_attributes() {
        let link = parse_fields("onclick=go()&theme=dark&src=/x&page=/y&style=a&llvm=22");
        assert_eq!(Attributes::from_link(&link), attributes("theme=dark&llvm=22"));
    }
}

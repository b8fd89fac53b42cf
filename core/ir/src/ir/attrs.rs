//! Attribute lists. They stay text, such as `nounwind #0 "key"="value"`, and are read on demand.

use std::fmt::Write;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{GlobalId, GlobalKind, Module, Step, Text};
use crate::lexer::{Token, tokens};

/// The attributes between the braces of an `attributes #N`.
#[derive(Clone, Debug)]
pub struct Group {
    pub text: Text,
    /// Found once, since many functions share a group and each is asked many things.
    extents: OnceLock<Vec<Extent>>,
}

impl Group {
    pub fn new(text: Text) -> Self {
        Self { text, extents: OnceLock::new() }
    }
}

/// What an attribute is looked up by.
#[derive(Clone, Copy)]
enum Key<'a> {
    Keyword(&'a str),
    /// Without its quotes.
    String(&'a str),
}

impl Key<'_> {
    fn is_spelled(self, spelling: &[u8]) -> bool {
        match (self, spelling) {
            (Self::Keyword(name), _) => spelling == name.as_bytes(),
            (Self::String(name), [b'"', inner @ .., b'"']) => inner == name.as_bytes(),
            (Self::String(_), _) => false,
        }
    }
}

/// Where an attribute is in its list.
#[derive(Clone, Debug)]
struct Extent {
    key: Range<usize>,
    end: usize,
}

impl Extent {
    fn of<'a>(&self, list: &'a str) -> Attribute<'a> {
        Attribute { key: &list[self.key.clone()], whole: &list[self.key.start..self.end] }
    }
}

/// One attribute, or one reference to a group.
#[derive(Clone, Copy)]
struct Attribute<'a> {
    /// A keyword, `#N`, or a string with its quotes.
    key: &'a str,
    whole: &'a str,
}

impl<'a> Attribute<'a> {
    /// What follows the key, without `=`, quotes or parentheses.
    fn value(self) -> &'a str {
        self.whole[self.key.len()..].trim_matches(['=', '"', '(', ')', ' '])
    }

    fn group(self) -> Option<u32> {
        self.key.strip_prefix('#')?.parse().ok()
    }
}

fn split(list: &str) -> impl Iterator<Item = Attribute<'_>> {
    extents(list).into_iter().map(|extent| extent.of(list))
}

fn extents(list: &str) -> Vec<Extent> {
    let mut found: Vec<Extent> = Vec::new();
    let (mut depth, mut after_equals) = (0usize, false);
    for (token, text, at) in tokens(list) {
        let end = at + text.len();
        if depth == 0
            && !after_equals
            && matches!(token, Token::Word | Token::String | Token::AttributeGroup)
        {
            found.push(Extent { key: at..end, end });
        } else if let Some(last) = found.last_mut() {
            last.end = end;
        }
        after_equals = token == Token::Equals;
        match token {
            Token::OpenParen => depth += 1,
            Token::CloseParen => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    found
}

/// The value of the last attribute with this key.
fn value_among<'a>(list: &'a str, extents: &[Extent], key: Key) -> Option<&'a str> {
    let has_key = |extent: &&Extent| key.is_spelled(&list.as_bytes()[extent.key.clone()]);
    extents.iter().rfind(has_key).map(|extent| extent.of(list).value())
}

impl Module {
    /// Whether the list has a keyword attribute such as `norecurse`.
    pub fn has_attribute(&self, list: Text, keyword: &str) -> bool {
        self.attribute_arguments(list, keyword).is_some()
    }

    /// What a keyword attribute takes: `argmem: read` for `memory(argmem: read)`.
    pub fn attribute_arguments(&self, list: Text, keyword: &str) -> Option<&str> {
        self.find_attribute(list, Key::Keyword(keyword))
    }

    /// The value of `"key"="value"`; empty for a bare `"key"`.
    pub fn string_attribute(&self, list: Text, key: &str) -> Option<&str> {
        self.find_attribute(list, Key::String(key))
    }

    /// False for a function with `optnone`.
    pub fn is_optimized(&self, function: GlobalId) -> bool {
        !self.has_attribute(self.globals[function].attrs(), "optnone")
    }

    /// A function's `"target-cpu"`, if it names one.
    pub fn target_cpu(&self, function: GlobalId) -> Option<&str> {
        let name = self.string_attribute(self.globals[function].attrs(), "target-cpu");
        name.filter(|name| !name.is_empty())
    }

    /// A function's `"target-features"`, or nothing.
    pub fn target_features(&self, function: GlobalId) -> &str {
        self.string_attribute(self.globals[function].attrs(), "target-features").unwrap_or_default()
    }

    /// As in LLVM, a later attribute overrides an earlier one, and a group overrides the list itself.
    fn find_attribute(&self, list: Text, key: Key) -> Option<&str> {
        let (list, Key::Keyword(name) | Key::String(name)) = (self.text(list), key);
        let in_group = |number: &str| {
            let group = self.attribute_groups.get(&number.parse().ok()?)?;
            let text = self.text(group.text);
            value_among(text, group.extents.get_or_init(|| extents(text)), key)
        };
        // Most lists only refer to groups, and are not worth splitting.
        let in_list = || list.contains(name).then(|| value_among(list, &extents(list), key))?;
        let groups = tokens(list).filter(|token| token.0 == Token::AttributeGroup);
        groups.filter_map(|(_, text, _)| in_group(&text[1..])).last().or_else(in_list)
    }

    /// LLVM reads a group that is never defined as an empty one.
    fn group_text(&self, number: u32) -> &str {
        self.attribute_groups.get(&number).map_or("", |group| self.text(group.text))
    }

    /// The added groups that a list refers to, as indices of [`Module::added_groups`].
    pub(crate) fn added_groups_in(&self, list: Text) -> impl Iterator<Item = usize> {
        let groups = split(self.text(list)).filter_map(Attribute::group);
        groups.filter_map(|number| Some(number.checked_sub(self.first_added_group)? as usize))
    }

    /// Appends an attribute, as IR spells it, to a function's own list.
    pub fn add_attribute(&mut self, function: GlobalId, attribute: &str, step: Step) {
        let list = format!("{} {attribute}", self.text(self.globals[function].attrs()));
        self.set_attributes(function, &list, step);
    }

    pub fn set_string_attribute(&mut self, function: GlobalId, key: &str, value: &str, step: Step) {
        let list = self.globals[function].attrs();
        let others = self.list_without(list, &[key], step);
        let list = [others.as_deref().unwrap_or(self.text(list)), " \"", key, "\"=\"", value, "\""]
            .concat();
        self.set_attributes(function, &list, step);
    }

    /// Other functions may share a group, so these get a copy without the attributes.
    pub fn remove_string_attributes(&mut self, functions: &[GlobalId], keys: &[&str], step: Step) {
        // Most lists are one of a few, such as `#0`.
        let mut known = FxHashMap::<String, Option<String>>::default();
        for &function in functions {
            let list = self.globals[function].attrs();
            let entry = known.entry(self.text(list).into());
            if let Some(kept) = entry.or_insert_with(|| self.list_without(list, keys, step)) {
                self.set_attributes(function, kept, step);
            }
        }
    }

    /// `None` if the list has none of the attributes.
    fn list_without(&mut self, list: Text, keys: &[&str], step: Step) -> Option<String> {
        keys.iter().find_map(|key| self.string_attribute(list, key))?;
        let list = self.text(list).to_owned();
        let mut kept = String::new();
        for attribute in without(&list, keys) {
            match attribute.group() {
                None => _ = write!(kept, " {}", attribute.whole),
                Some(group) => kept.extend(
                    self.group_without(group, keys, step).map(|group| format!(" #{group}")),
                ),
            }
        }
        Some(kept)
    }

    /// `None` if nothing is left: LLVM refuses an empty group.
    fn group_without(&mut self, group: u32, keys: &[&str], step: Step) -> Option<u32> {
        let old = self.group_text(group);
        let kept: Vec<_> = without(old, keys).map(|attribute| attribute.whole).collect();
        if kept.is_empty() || kept.len() == split(old).count() {
            return (!kept.is_empty()).then_some(group);
        }
        let text = self.add_text(&kept.join(" "));
        let number = self.first_added_group + self.added_groups.insert_full(text, step).0 as u32;
        self.attribute_groups.insert(number, Group::new(text));
        Some(number)
    }

    fn set_attributes(&mut self, function: GlobalId, list: &str, step: Step) {
        let list = self.add_text(list.trim_start());
        let global = &mut self.globals[function];
        if let GlobalKind::Function(function) = &mut global.kind {
            function.attrs = list;
            global.origin.edit(step);
        }
    }
}

fn without<'a>(list: &'a str, keys: &[&str]) -> impl Iterator<Item = Attribute<'a>> {
    let is_named =
        |spelling: &str| keys.iter().any(|key| Key::String(key).is_spelled(spelling.as_bytes()));
    split(list).filter(move |attribute| !is_named(attribute.key))
}

/// Whether some LLVM from 14 to 23 has this keyword attribute.
pub(crate) fn is_known_attribute(word: &str) -> bool {
    matches!(word, "noundef" | "align" | "nonnull" | "captures" | "dereferenceable")
        || KNOWN.binary_search_by(|known| known.bytes().cmp(word.bytes())).is_ok()
}

#[rustfmt::skip]
const KNOWN: &[&str] = &[
    "align", "alignstack", "allocalign", "allockind", "allocptr", "allocsize", "alwaysinline",
    "argmemonly", "builtin", "byref", "byval", "captures", "cold", "convergent", "coro_elide_safe",
    "coro_only_destroy_when_complete", "dead_on_return", "dead_on_unwind", "denormal_fpenv",
    "dereferenceable", "dereferenceable_or_null", "disable_sanitizer_instrumentation",
    "elementtype", "flatten", "fn_ret_thunk_extern", "hot", "hybrid_patchable", "immarg",
    "inaccessiblemem_or_argmemonly", "inaccessiblememonly", "inalloca", "initializes", "inlinehint",
    "inreg", "jumptable", "memory", "minsize", "mustprogress", "naked", "nest", "noalias",
    "nobuiltin", "nocallback", "nocapture", "nocf_check", "nocreateundeforpoison",
    "nodivergencesource", "noduplicate", "noext", "nofpclass", "nofree", "noimplicitfloat",
    "noinline", "nomerge", "nonlazybind", "nonnull", "nooutline", "noprofile", "norecurse",
    "noredzone", "noreturn", "nosanitize_bounds", "nosanitize_coverage", "nosync", "noundef",
    "nounwind", "null_pointer_is_valid", "optdebug", "optforfuzzing", "optnone", "optsize",
    "preallocated", "presplitcoroutine", "range", "readnone", "readonly", "returned",
    "returns_twice", "safestack", "sanitize_address", "sanitize_alloc_token", "sanitize_hwaddress",
    "sanitize_memory", "sanitize_memtag", "sanitize_numerical_stability", "sanitize_realtime",
    "sanitize_realtime_blocking", "sanitize_thread", "sanitize_type", "shadowcallstack", "signext",
    "skipprofile", "speculatable", "speculative_load_hardening", "sret", "ssp", "sspreq",
    "sspstrong", "strictfp", "swiftasync", "swifterror", "swiftself", "uwtable", "vscale_range",
    "willreturn", "writable", "writeonly", "zeroext",
];

#[cfg(test)]
mod tests {
    #[test]
    fn the_known_attributes_are_sorted_for_searching() {
        assert!(super::KNOWN.is_sorted());
    }
}

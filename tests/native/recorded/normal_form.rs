//! IR in a form in which ldscope's output and `opt`'s are equal if they mean the same.
//!
//! Gone are comments, declarations, the header, the order of definitions, the names of locals, and
//! the numbers of attribute groups and metadata nodes.

use std::collections::{BTreeSet, HashMap};

/// One text for each type, global and function.
pub fn normal_form(ir: &str) -> Vec<String> {
    let mut numbered = HashMap::new();
    let mut definitions: Vec<String> = Vec::new();
    for line in ir.lines().map(|line| line.split(';').next().unwrap().trim_end()) {
        let line = line.strip_prefix("attributes ").unwrap_or(line);
        if line.starts_with(['#', '!']) {
            numbered.extend(line.split_once(" = "));
        } else if line.starts_with(['%', '@']) || line.starts_with("define ") {
            definitions.push(line.to_owned());
        } else if let Some(label) = line.strip_suffix(':') {
            *definitions.last_mut().unwrap() += &format!("\n%{label}:");
        } else if line.starts_with(' ') {
            *definitions.last_mut().unwrap() += &format!("\n{line}");
        }
    }
    let name = |definition: &String| words(definition).find(is_name).unwrap().to_owned();
    definitions.sort_by_key(name);
    let types: Vec<_> = definitions.iter().map(name).collect();
    let mut writer = Writer { numbered, types, locals: Vec::new(), nodes: Vec::new() };
    definitions.iter().map(|definition| writer.definition(definition)).collect()
}

fn is_name(word: &&str) -> bool {
    word.starts_with(['%', '@'])
}

/// Words with their sigil, and the single characters between them.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_between = |c: char| !c.is_alphanumeric() && !"%@#!._-".contains(c);
        let end = text.find(is_between).unwrap_or(text.len()).max(1);
        let word;
        (word, text) = text.split_at_checked(end)?;
        Some(word)
    })
}

struct Writer<'a> {
    /// The text of each `#N` and `!N`.
    numbered: HashMap<&'a str, &'a str>,
    types: Vec<String>,
    locals: Vec<String>,
    nodes: Vec<String>,
}

impl Writer<'_> {
    fn definition(&mut self, text: &str) -> String {
        self.locals.clear();
        self.write(text).replace(")  {", ") {")
    }

    fn write(&mut self, text: &str) -> String {
        words(text).map(|word| self.word(word)).collect()
    }

    fn word(&mut self, word: &str) -> String {
        match self.numbered.get(word).copied() {
            Some(group) if word.starts_with('#') => {
                let attributes = group.trim_matches(['{', ' ', '}']).split(' ');
                // `opt` copies `-mcpu` to every function.
                let own = attributes.filter(|attribute| !attribute.starts_with("\"target-cpu\""));
                Vec::from_iter(own.collect::<BTreeSet<_>>()).join(" ")
            }
            // Only a distinct node has an identity. It is spelt out where it is first met.
            Some(node) if node.starts_with("distinct") => match place(&mut self.nodes, word) {
                (number, true) => format!("!{number}={}", self.write(node)),
                (number, false) => format!("!{number}"),
            },
            Some(node) => self.write(node),
            None if word.starts_with('%') && !self.types.iter().any(|name| name == word) => {
                format!("%{}", place(&mut self.locals, word).0)
            }
            None => word.to_owned(),
        }
    }
}

/// A word's position among those met so far, and whether it is new.
fn place(met: &mut Vec<String>, word: &str) -> (usize, bool) {
    let known = met.iter().position(|other| other == word);
    if known.is_none() {
        met.push(word.to_owned());
    }
    (known.unwrap_or(met.len() - 1), known.is_none())
}

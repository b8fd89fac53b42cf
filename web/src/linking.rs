//! Which lines of the source, the IR and the machine code belong together. Debug information leads
//! from either of the last two to the source, and so from each to the other.

use ldscope_report::report::origins::Origins;

/// The pane in which the selection was made.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Anchor {
    /// The document has the line. Without IR, it is one of the machine code too.
    #[default]
    Editor,
    Source(Spot),
    Code(u32),
}

/// A line of a source file.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub file: String,
    pub line: u32,
}

/// What a selection covers in each pane.
#[derive(Debug, Default, PartialEq)]
pub struct Linked {
    /// For inlined code, the call and then the header's line.
    pub source: Vec<Spot>,
    pub ir: Vec<u32>,
    pub code: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Links<'a> {
    pub ir: Option<&'a Origins>,
    pub code: Option<&'a Origins>,
    pub has_ir: bool,
}

impl Links<'_> {
    /// `line` is the one selected in the editor.
    pub fn of(self, anchor: &Anchor, line: Option<u32>) -> Linked {
        let (mut ir, mut code) = match *anchor {
            Anchor::Editor if self.has_ir => (Vec::from_iter(line), Vec::new()),
            Anchor::Editor => (Vec::new(), Vec::from_iter(line)),
            Anchor::Code(line) => (Vec::new(), vec![line]),
            Anchor::Source(_) => Default::default(),
        };
        let source = match (anchor, ir.first(), code.first()) {
            (Anchor::Source(spot), ..) => vec![spot.clone()],
            (_, Some(&line), _) => spots(self.ir, line),
            (.., Some(&line)) => spots(self.code, line),
            _ => Vec::new(),
        };
        for (lines, origins) in [(&mut ir, self.ir), (&mut code, self.code)] {
            if let (true, Some(origins), Some(spot)) = (lines.is_empty(), origins, source.last()) {
                *lines = lines_from(origins, spot);
            }
        }
        Linked { source, ir, code }
    }
}

/// Where a line comes from.
pub fn spots(origins: Option<&Origins>, line: u32) -> Vec<Spot> {
    let Some(Origins { files, links }) = origins else { return Vec::new() };
    let links = links.iter().filter(|link| link.line == line);
    links.map(|link| Spot { file: files[link.file].clone(), line: link.source_line }).collect()
}

fn lines_from(origins: &Origins, spot: &Spot) -> Vec<u32> {
    let is_file: Vec<_> = origins.files.iter().map(|file| is_same_file(file, &spot.file)).collect();
    let links = origins.links.iter().filter(|it| it.source_line == spot.line && is_file[it.file]);
    links.map(|link| link.line).collect()
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."))
}

/// IR names a file as the compiler was given it, and machine code may put a folder before that.
fn is_same_file(one: &str, other: &str) -> bool {
    parts(one).zip(parts(other)).all(|(one, other)| one == other)
}

/// The path that ends most like a file's name. Of two that end alike, neither is sure to be it.
pub fn best_match<'a>(name: &str, paths: &'a [String]) -> Option<&'a str> {
    let likeness = |path: &str| parts(name).zip(parts(path)).take_while(|(a, b)| a == b).count();
    let most = paths.iter().map(|path| likeness(path)).max().filter(|&most| most > 0)?;
    let mut best = paths.iter().filter(|path| likeness(path) == most);
    best.next().filter(|_| best.next().is_none()).map(String::as_str)
}

#[cfg(test)]
mod tests {
    use ldscope_report::report::origins::Link;

    use super::*;

    fn origins(files: &[&str], links: &[(u32, usize, u32)]) -> Origins {
        let link = |&(line, file, source_line): &_| Link { line, file, source_line };
        Origins {
            files: files.iter().map(|&it| it.into()).collect(),
            links: links.iter().map(link).collect(),
        }
    }

    #[test]
    fn a_line_of_any_pane_leads_to_those_of_the_others() {
        let ir = origins(&["./k.hip", "tile.h"], &[(10, 0, 5), (11, 0, 5), (12, 0, 6), (12, 1, 2)]);
        let code =
            origins(&["/src/k.hip", "/src/tile.h"], &[(1, 0, 5), (2, 0, 6), (3, 0, 6), (3, 1, 2)]);
        let links = Links { ir: Some(&ir), code: Some(&code), has_ir: true };
        let lines = |anchor, line| {
            let Linked { source, ir, code } = links.of(&anchor, line);
            (Vec::from_iter(source.iter().map(|it| it.line)), ir, code)
        };
        assert_eq!(lines(Anchor::Editor, Some(11)), (vec![5], vec![11], vec![1]));
        assert_eq!(lines(Anchor::Editor, Some(12)), (vec![6, 2], vec![12], vec![3]));
        assert_eq!(lines(Anchor::Code(1), Some(10)), (vec![5], vec![10, 11], vec![1]));
        let call = Anchor::Source(Spot { file: "k.hip".into(), line: 6 });
        assert_eq!(lines(call, Some(12)), (vec![6], vec![12], vec![2, 3]));
    }

    #[test]
    fn a_source_is_found_by_the_end_of_its_path_unless_two_end_alike() {
        let paths = ["p/a/k.hip", "p/b/k.hip", "p/tile.h"].map(String::from);
        assert_eq!(best_match("/home/x/b/k.hip", &paths), Some("p/b/k.hip"));
        assert_eq!(best_match("..\\include\\tile.h", &paths), Some("p/tile.h"));
        assert_eq!([best_match("k.hip", &paths), best_match("other.h", &paths)], [None; 2]);
    }
}

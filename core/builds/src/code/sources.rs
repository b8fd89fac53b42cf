//! The source lines of instructions, from DWARF or from `.loc`.

use addr2line::gimli::{self, EndianSlice, LittleEndian};
use rustc_hash::FxHashMap;

use crate::Location;

/// Far more calls than are ever inlined into one another.
const MAX_INLINED_CALLS: usize = 128;

pub enum Sources {
    None,
    /// The sections, by name.
    Dwarf(Vec<(&'static str, Vec<u8>)>),
    Directives(Directives),
}

#[derive(Default)]
pub struct Directives {
    files: FxHashMap<String, String>,
    /// The address of each `.loc`, its line, and the rest of that line.
    rows: Vec<(u64, u32, String)>,
}

impl Directives {
    /// `1 "folder" "name" md5 0x…`, where the folder may be left out.
    pub(super) fn file(&mut self, operands: &str) {
        let number = operands.split_whitespace().next().unwrap_or_default();
        let name = operands.split('"').skip(1).step_by(2).take(2).last().unwrap_or_default();
        self.files.insert(number.to_owned(), name.to_owned());
    }

    pub(super) fn location(&mut self, address: u64, line: u32, operands: &str) {
        self.rows.push((address, line, operands.to_owned()));
    }

    /// Adds LLVM's comments, which have the calls: `; a.h:3:1 @[ k.hip:14:3 ]`.
    pub(super) fn read_calls<'a>(&mut self, lines: impl FnOnce() -> &'a [&'a str]) {
        let lines = if self.rows.is_empty() { return } else { lines() };
        let mut last = 0;
        // In a macro, one line gives many rows.
        for (_, line, row) in self.rows.iter_mut().filter(|it| {
            let before = last;
            last = last.max(it.1);
            it.1 > before
        }) {
            let written = lines.get(*line as usize - 1).copied().unwrap_or_default();
            row.push_str(written.find(" @[ ").map_or("", |at| &written[at..]));
        }
    }

    fn at(&self, address: u64) -> Option<Vec<Location>> {
        let (_, _, row) = self.rows[..self.rows.partition_point(|it| it.0 <= address)].last()?;
        let mut words = row.split_whitespace();
        let own = Location {
            file: self.files.get(words.next()?)?.clone(),
            line: words.next()?.parse().ok()?,
        };
        let calls = row.split(" @[ ").skip(1).filter_map(|call| {
            let (before, last) = call.trim_end_matches([' ', ']']).rsplit_once(':')?;
            let with_column = before.rsplit_once(':').filter(|it| it.1.parse::<u32>().is_ok());
            let (file, line) = with_column.unwrap_or((before, last));
            Some(Location { file: file.to_owned(), line: line.parse().ok()? })
        });
        Some([own].into_iter().chain(calls).collect())
    }
}

/// Looks addresses up. Debug information that is damaged gives no lines.
pub struct Locator<'a> {
    sources: &'a Sources,
    dwarf: Option<addr2line::Context<EndianSlice<'a, LittleEndian>>>,
}

impl Sources {
    #[rustfmt::skip]
    pub(super) const DWARF_SECTIONS: [&str; 9] = [
        ".debug_abbrev", ".debug_addr", ".debug_info", ".debug_line", ".debug_line_str", ".debug_ranges",
        ".debug_rnglists", ".debug_str", ".debug_str_offsets",
    ];

    pub fn locator(&self) -> Locator<'_> {
        let Self::Dwarf(sections) = self else { return Locator { sources: self, dwarf: None } };
        let dwarf = gimli::Dwarf::load(|id| {
            let found = sections.iter().find(|it| it.0 == id.name());
            Ok(EndianSlice::new(found.map_or(&[][..], |it| &it.1), LittleEndian))
        });
        Locator { sources: self, dwarf: dwarf.and_then(addr2line::Context::from_dwarf).ok() }
    }
}

impl Locator<'_> {
    /// The instruction's own line, then those of the calls that it was inlined into.
    pub fn at(&self, address: u64) -> Vec<Location> {
        let mut found = match self.sources {
            Sources::Directives(directives) => directives.at(address),
            _ => self.in_dwarf(address),
        };
        found.iter_mut().for_each(|all| all.retain(|it| it.line > 0));
        found.unwrap_or_default()
    }

    fn in_dwarf(&self, address: u64) -> Option<Vec<Location>> {
        let dwarf = self.dwarf.as_ref()?;
        let unit = dwarf.find_dwarf_and_unit(address).skip_all_loads()?;
        // As in IR, a name counts from the folder of the compile.
        let folder =
            unit.comp_dir.map(|it| format!("{}/", it.to_string_lossy())).unwrap_or_default();
        let mut frames = dwarf.find_frames(address).skip_all_loads().ok()?;
        let frames = std::iter::from_fn(|| frames.next().ok()?).take(MAX_INLINED_CALLS);
        let location = |it: addr2line::Location| {
            Some(Location {
                file: it.file?.strip_prefix(&folder).or(it.file)?.to_owned(),
                line: it.line?,
            })
        };
        Some(frames.filter_map(|it| location(it.location?)).collect())
    }
}

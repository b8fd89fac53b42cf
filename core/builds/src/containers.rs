//! Finds the code objects in a binary file: in bundles, in a host file's sections, in an archive.

use std::io::{BufRead, BufReader};

use object::read::ReadCache;
use object::read::archive::ArchiveFile;

use super::bytes::Window;
use super::compressed::{self, Compressed, Frame};
use super::memory::Inflation;
use super::sections::{self, Role};
use super::{Elsewhere, Problem, ProblemKind, bitcode, bundle, kpack, offload_binary};

const ELF: &[u8] = b"\x7fELF";
/// The class and byte order of every code object, and of the hosts that ROCm runs on.
const ELF_64_LITTLE_ENDIAN: &[u8] = b"\x7fELF\x02\x01";
const ARCHIVES: [&[u8]; 2] = [b"!<arch>\n", b"!<thin>\n"];
const BUNDLES: [&[u8]; 3] = [bundle::MAGIC, compressed::MAGIC, offload_binary::MAGIC];

/// Enough to tell any of these forms.
const HEAD_BYTES: usize = 64;

pub fn is_container(head: &[u8]) -> bool {
    starts_with_one(head, &ARCHIVES) || starts_with_one(head, &BUNDLES) || is_object(head)
}

fn starts_with_one(head: &[u8], marks: &[&[u8]]) -> bool {
    marks.iter().any(|mark| head.starts_with(mark))
}

fn is_object(head: &[u8]) -> bool {
    head.starts_with(ELF) || sections::may_be_windows(head)
}

fn is_code_object(head: &[u8]) -> bool {
    const EM_AMDGPU: &[u8] = &[224, 0];
    head.starts_with(ELF_64_LITTLE_ENDIAN) && head.get(18..20) == Some(EM_AMDGPU)
}

/// A piece of a file that can be read by itself, on any thread.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Entry(Window<'a>),
    Compressed(Compressed<'a>),
    Frame(Frame<'a>),
}

impl Part<'_> {
    /// Gives each code object in turn, or the reason why an entry is none.
    pub fn for_each_object(
        &self,
        mut visit: impl FnMut(Result<Window, Problem>) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let mut visit = |entry: Window| visit(code_object(entry));
        match *self {
            Self::Entry(window) => visit(window),
            Self::Compressed(bundle) => bundle.for_each_entry(visit),
            Self::Frame(frame) => visit(Window::new(&frame.inflate()?)),
        }
    }

    /// About the most memory that reading it takes: its bytes, and a copy of those that are parsed.
    pub(crate) fn working_bytes(&self) -> u64 {
        let size = match self {
            Self::Entry(window) => window.size(),
            Self::Compressed(bundle) => bundle.inflated_size,
            Self::Frame(frame) => frame.inflated_size,
        };
        size.saturating_mul(3)
    }
}

fn code_object(entry: Window<'_>) -> Result<Window<'_>, Problem> {
    match entry.head(ELF.len())?.as_slice() {
        ELF => Ok(entry),
        head if bitcode::is_bitcode(head) => Err(Problem::unread(
            "its GPU code is still bitcode, as with `-fgpu-rdc`; give the linked program or library",
        )),
        _ => Err(Problem::broken("a bundle's entry for a GPU is not a code object")),
    }
}

/// Those of a file that must hold its own code, and have no fault.
pub(crate) fn parts<'a>(
    window: Window<'a>,
    inflation: &Inflation,
) -> Result<Vec<Part<'a>>, Problem> {
    let mut search = Search::new(inflation);
    search.find(window)?;
    search.elsewhere.map_or(Ok(search.parts), |elsewhere| Err(elsewhere.not_found()))
}

/// What has been found in one file. It stays after a problem.
pub(crate) struct Search<'a, 'i> {
    pub parts: Vec<Part<'a>>,
    pub elsewhere: Option<Elsewhere>,
    inflation: &'i Inflation,
}

impl<'a, 'i> Search<'a, 'i> {
    pub fn new(inflation: &'i Inflation) -> Self {
        Self { parts: Vec::new(), elsewhere: None, inflation }
    }

    pub fn find(&mut self, window: Window<'a>) -> Result<(), Problem> {
        match window.head(HEAD_BYTES)? {
            head if starts_with_one(&head, &ARCHIVES) => self.in_archive(window),
            head if is_object(&head) => self.in_object(window, &head),
            _ => self.in_bundles(window),
        }
    }

    fn in_archive(&mut self, window: Window<'a>) -> Result<(), Problem> {
        let data = &ReadCache::new(window.reader());
        let mut paths = Vec::new();
        for member in ArchiveFile::parse(data)?.members() {
            let member = member?;
            if member.is_thin() {
                paths.push(String::from_utf8_lossy(member.name()).into_owned());
                continue;
            }
            let (offset, size) = member.file_range();
            match self.in_member(window.part(offset, size, "a member of the archive")?) {
                Err(problem) if problem.kind != ProblemKind::Foreign => return Err(problem),
                _ => {}
            }
        }
        if !paths.is_empty() {
            self.elsewhere = Some(Elsewhere::Members(paths));
        }
        Ok(())
    }

    fn in_member(&mut self, member: Window<'a>) -> Result<(), Problem> {
        match member.head(HEAD_BYTES)? {
            head if is_object(&head) => return self.in_object(member, &head),
            head if starts_with_one(&head, &BUNDLES) => return self.in_bundles(member),
            _ => self.add_if_for_gpu(member)?,
        }
        Ok(())
    }

    fn add_if_for_gpu(&mut self, image: Window<'a>) -> Result<(), Problem> {
        let head = image.head(HEAD_BYTES)?;
        if is_code_object(&head) || bitcode::is_bitcode(&head) && bitcode::may_be_for_gpu(image) {
            self.parts.push(Part::Entry(image));
        }
        Ok(())
    }

    fn in_object(&mut self, window: Window<'a>, head: &[u8]) -> Result<(), Problem> {
        if is_code_object(head) {
            return self.add_if_for_gpu(window);
        }
        let mut class = head.iter().zip(ELF_64_LITTLE_ENDIAN);
        if head.starts_with(ELF) && class.any(|(found, usual)| found != usual) {
            return Err(Problem::foreign("it is an ELF file for another kind of machine"));
        }
        let sections = sections::with_gpu_code(window)?;
        if sections.is_empty() {
            let message = "it is a host file with no `.hip_fatbin` section of GPU code";
            return Err(Problem::foreign(message));
        }
        // What is left of the other sections is zeros, or pieces of bundles.
        if let Some(&(_, reference)) = sections.iter().find(|it| it.0 == Role::KpackReference) {
            self.elsewhere = Some(kpack::reference(reference)?);
            return Ok(());
        }
        sections.into_iter().try_for_each(|(role, section)| match role {
            Role::Image => self.add_if_for_gpu(section),
            _ => self.in_bundles(section),
        })
    }

    /// A linker puts one bundle after another, with zeros between them.
    fn in_bundles(&mut self, mut rest: Window<'a>) -> Result<(), Problem> {
        loop {
            let mut padding = BufReader::new(rest.reader());
            while let zeros @ 1.. = padding.fill_buf()?.iter().take_while(|&&it| it == 0).count() {
                padding.consume(zeros);
                rest = rest.after(zeros as u64);
            }
            if rest.size() == 0 {
                return Ok(());
            }
            rest = rest.after(self.in_first_bundle(rest)?);
        }
    }

    /// Returns its size.
    fn in_first_bundle(&mut self, window: Window<'a>) -> Result<u64, Problem> {
        match window.head(compressed::MAGIC.len())?.as_slice() {
            compressed::MAGIC => {
                let bundle = Compressed::parse(window, self.inflation)?;
                self.parts.push(Part::Compressed(bundle));
                Ok(bundle.size)
            }
            offload_binary::MAGIC => {
                let (size, images) = offload_binary::images(window)?;
                images.into_iter().try_for_each(|image| self.add_if_for_gpu(image))?;
                Ok(size)
            }
            _ => {
                let contents = bundle::contents(&mut BufReader::new(window.reader()))?;
                for (offset, size) in contents.device_code {
                    self.parts.push(Part::Entry(window.part(offset, size, "a bundle's entry")?));
                }
                Ok(window.part(0, contents.end, "a bundle's entry")?.size())
            }
        }
    }
}

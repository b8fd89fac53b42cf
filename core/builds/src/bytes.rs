//! Reads parts of a file on demand, so that a library need not fit in memory.

use std::io::{self, Read, Seek, SeekFrom};

use super::Problem;
use ldscope_base::limits::MAX_INPUT_BYTES;

/// A file's bytes, in memory or not.
pub trait Bytes: Sync {
    fn size(&self) -> u64;

    /// Fills `buffer` from `offset`. The range lies within [`size`](Self::size).
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl Bytes for &[u8] {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        buffer.copy_from_slice(&self[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

impl Bytes for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.as_slice().read_at(offset, buffer)
    }
}

/// A range that is known to lie within its file.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    bytes: &'a dyn Bytes,
    start: u64,
    size: u64,
}

impl<'a> Window<'a> {
    pub fn new(bytes: &'a dyn Bytes) -> Self {
        Self { bytes, start: 0, size: bytes.size() }
    }

    pub fn size(self) -> u64 {
        self.size
    }

    /// The range that a size field claims for `what`.
    pub fn part(self, offset: u64, size: u64, what: &str) -> Result<Self, Problem> {
        match offset.checked_add(size) {
            Some(end) if end <= self.size => Ok(Self { start: self.start + offset, size, ..self }),
            _ => Err(past_the_end(what)),
        }
    }

    /// All from `offset` on, which may be nothing.
    pub fn after(self, offset: u64) -> Self {
        let offset = offset.min(self.size);
        Self { start: self.start + offset, size: self.size - offset, ..self }
    }

    /// The first bytes, up to `most`.
    pub fn head(self, most: usize) -> io::Result<Vec<u8>> {
        let mut head = vec![0; self.size.min(most as u64) as usize];
        self.bytes.read_at(self.start, &mut head)?;
        Ok(head)
    }

    /// The little-endian number of `width` bytes at `offset`.
    pub fn number(self, offset: u64, width: usize) -> Result<u64, Problem> {
        read_number(&mut self.after(offset).reader(), width).map_err(cut_short)
    }

    pub fn reader(self) -> Reader<'a> {
        Reader { window: self, position: 0 }
    }
}

pub fn past_the_end(what: &str) -> Problem {
    Problem::broken(format!("{what} runs past the end: the file is cut short, or a size is wrong"))
}

/// The size of something that is about to be held in memory.
pub fn within_limit(size: u64, most: usize) -> Result<usize, Problem> {
    usize::try_from(size)
        .ok()
        .filter(|&size| size <= most)
        .ok_or_else(|| Problem::limit(format!("it is larger than the limit of {} MiB", most >> 20)))
}

/// The next `size` bytes of a stream.
pub fn read_whole(input: &mut dyn Read, size: u64) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::with_capacity(within_limit(size, MAX_INPUT_BYTES)?);
    match input.take(size).read_to_end(&mut bytes).map_err(cut_short)? as u64 {
        count if count == size => Ok(bytes),
        _ => Err(past_the_end("a compressed part")),
    }
}

pub fn cut_short(error: io::Error) -> Problem {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => past_the_end("a part of it"),
        _ => Problem::broken(format!("a part of it is cut short or damaged ({error})")),
    }
}

pub struct Reader<'a> {
    window: Window<'a>,
    position: u64,
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = self.window.after(self.position);
        let count = rest.size.min(buffer.len() as u64) as usize;
        rest.bytes.read_at(rest.start, &mut buffer[..count])?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Reader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.window.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// A little-endian number of `width` bytes, at most 8.
pub fn read_number(input: &mut impl Read, width: usize) -> io::Result<u64> {
    let mut bytes = [0; 8];
    input.read_exact(&mut bytes[..width])?;
    Ok(u64::from_le_bytes(bytes))
}

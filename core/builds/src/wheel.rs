//! The members of a Python wheel, which is a ZIP archive.

use std::io::Read;

use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};

use super::Problem;
use super::bytes::{Window, read_whole};
use super::form::HEAD_BYTES;
use ldscope_base::limits::MAX_WHEEL_MEMBERS;

pub const MAGIC: &[u8] = b"PK\x03\x04";

pub struct Member<'a> {
    pub path: String,
    /// Once inflated.
    pub size: u64,
    method: CompressionMethod,
    stream: Window<'a>,
}

impl From<rawzip::Error> for Problem {
    fn from(error: rawzip::Error) -> Self {
        Self::broken(format!("the archive is cut short or damaged ({error})"))
    }
}

/// By path, as the files of a folder are.
pub fn members(window: Window<'_>) -> Result<Vec<Member<'_>>, Problem> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_seekable(window.reader(), &mut buffer)?;
    let (mut entries, mut members) = (archive.entries(&mut buffer), Vec::new());
    while let Some(entry) = entries.next_entry()? {
        if members.len() == MAX_WHEEL_MEMBERS {
            let message = format!("it has more members than the limit of {MAX_WHEEL_MEMBERS}");
            return Err(Problem::limit(message));
        }
        if !entry.is_dir() {
            let (start, end) = archive.get_entry(entry.wayfinder())?.compressed_data_range();
            members.push(Member {
                path: String::from_utf8_lossy(entry.file_path().as_ref()).into_owned(),
                size: entry.uncompressed_size_hint(),
                method: entry.compression_method(),
                stream: window.part(start, end.saturating_sub(start), "a member of the archive")?,
            });
        }
    }
    members.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(members)
}

impl Member<'_> {
    /// Enough to tell its form.
    pub fn head(&self) -> Result<Vec<u8>, Problem> {
        read_whole(&mut self.inflate()?, self.size.min(HEAD_BYTES as u64))
    }

    pub fn inflate(&self) -> Result<Box<dyn Read + '_>, Problem> {
        let stream = self.stream.reader();
        match self.method {
            CompressionMethod::STORE => Ok(Box::new(stream)),
            CompressionMethod::DEFLATE => Ok(Box::new(flate2::read::DeflateDecoder::new(stream))),
            _ => Err(Problem::broken("it is not compressed as a wheel's members are; unpack it")),
        }
    }
}

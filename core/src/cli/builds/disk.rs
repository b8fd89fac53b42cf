//! The files that the readers see, and the threads that they run on.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use indicatif::ProgressBar;

use super::reading::on_all_cores;
use ldscope_builds::{Bytes, Host, InMemory, Problem};

/// A larger member of a wheel goes to a temporary file.
const MOST_KEPT_IN_MEMORY: u64 = 1 << 20;

/// A file that several threads read parts of.
pub struct OnDisk {
    /// Reading takes little of the time, so threads can take turns at it.
    file: Mutex<File>,
    size: u64,
}

impl OnDisk {
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self { size: file.metadata()?.len(), file: Mutex::new(file) })
    }
}

impl Bytes for OnDisk {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}

pub struct AllCores(pub ProgressBar);

impl Host for AllCores {
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        self.0.inc_length(if count > 1 { count as u64 } else { 0 });
        on_all_cores((0..count).collect(), work, &self.0);
    }

    fn keep(&self, input: &mut dyn Read, size: u64) -> Result<Box<dyn Bytes>, Problem> {
        if size <= MOST_KEPT_IN_MEMORY {
            return InMemory.keep(input, size);
        }
        let mut file = tempfile::tempfile()?;
        if io::copy(&mut input.take(size), &mut file)? < size {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        Ok(Box::new(OnDisk::new(file)?))
    }
}

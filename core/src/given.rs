//! Files that a caller of the library holds in memory.

use ldscope_builds::{Build, Builds, Bytes, Found, InMemory, Reader};
use ldscope_llc::options::Options;
use ldscope_report::report::builds::pairing::gather;
use ldscope_report::report::check::Host;
use rustc_hash::FxHashMap;

pub struct Given<'a> {
    files: Vec<(&'a str, &'a [u8])>,
    by_name: FxHashMap<&'a str, &'a [u8]>,
}

impl<'a> Given<'a> {
    pub fn new(files: &'a [(impl AsRef<str>, impl AsRef<[u8]>)]) -> Self {
        let files: Vec<_> =
            files.iter().map(|(name, bytes)| (name.as_ref(), bytes.as_ref())).collect();
        Self { by_name: files.iter().copied().collect(), files }
    }

    pub fn builds(&self, options: &Options) -> Builds {
        let found = if self.files.len() == 1 { Found::ByName } else { Found::InFolder };
        let reader = Reader::new(&options.gpu);
        let files =
            self.files.iter().flat_map(|(name, bytes)| reader.read(name, bytes, found, &InMemory));
        gather(files.collect())
    }
}

impl Host for Given<'_> {
    fn open(&self, file: &str) -> Option<Box<dyn Bytes + '_>> {
        Some(Box::new(*self.by_name.get(file)?))
    }

    fn source(&self, _: Option<&str>, file: &str) -> (String, Option<String>) {
        (file.to_owned(), self.by_name.get(file).map(|it| String::from_utf8_lossy(it).into_owned()))
    }

    fn run_command(&self, _: &Build, _: &[String]) -> Option<String> {
        None
    }
}

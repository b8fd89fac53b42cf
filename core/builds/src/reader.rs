//! Hands each file to the reader for its form.

use std::io::Read;

use rustc_hash::FxHashSet;

use super::bytes::{Bytes, Window, read_whole, within_limit};
use super::containers::{Part, Search};
use super::form::{Form, Found, HEAD_BYTES, has_build_extension, has_extension, has_gpu_extension};
use super::memory::{Held, Inflation, with_room};
use super::{CompiledKernel, Content, File, Problem, ProblemKind};
use super::{bitcode, code, form, json, kpack, text, wheel};
use ldscope_base::limits::{MAX_INPUT_BYTES, MAX_LISTED_FILE_BYTES};
use ldscope_base::threads;

/// What a program can do better than one thread that has only memory.
pub trait Host: Sync {
    /// Calls `work` once with each number below `count`, in any order and on any threads.
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(work);
    }

    /// Keeps the `size` bytes of a wheel's member while that is read.
    fn keep(&self, input: &mut dyn Read, size: u64) -> Result<Box<dyn Bytes>, Problem> {
        Ok(Box::new(read_whole(input, size)?))
    }
}

pub struct InMemory;

impl Host for InMemory {}

/// Reads the files of one input, from any number of threads.
#[derive(Default)]
pub struct Reader {
    /// The chosen GPUs, each with any features.
    targets: Vec<String>,
    held: Held,
    /// Whether to list the atomics of large files too, which takes time and memory.
    pub lists_all_atomics: bool,
}

impl Reader {
    /// `gpus` are as a user typed them. They serve for text that names none, and for generic code.
    pub fn new(gpus: &[String]) -> Self {
        let targets = gpus.iter().filter_map(|name| ldscope_gpu::target_id(name)).collect();
        Self { targets, ..Self::default() }
    }

    /// A wheel, a `.kpack` archive or a bundle of IR gives a file for each of its members.
    pub fn read(&self, name: &str, bytes: &dyn Bytes, found: Found, host: &dyn Host) -> Vec<File> {
        self.reading(bytes, host).file(name, Window::new(bytes), found)
    }

    /// Only what a `.kpack` archive holds for one library or program.
    pub fn read_packed(
        &self,
        name: &str,
        bytes: &dyn Bytes,
        binary: &str,
        host: &dyn Host,
    ) -> Vec<File> {
        let files = self.reading(bytes, host).kpack(name, Window::new(bytes), Some(binary));
        files.unwrap_or_else(|problem| vec![File::unreadable(name.to_owned(), problem)])
    }

    fn reading<'a>(&'a self, bytes: &dyn Bytes, host: &'a dyn Host) -> Reading<'a> {
        let lists_atomics = self.lists_all_atomics || bytes.size() <= MAX_LISTED_FILE_BYTES;
        Reading { reader: self, host, inflation: Inflation::for_file(bytes.size()), lists_atomics }
    }

    /// Fails once the files that were read hold too much. No more are read after that.
    pub fn check_memory(&self) -> Result<(), Problem> {
        self.held.add(0)
    }

    /// Lists generic code again under each chosen GPU that loads it and has no kernel of that name.
    fn add_generic_code(&self, kernels: &mut Vec<CompiledKernel>) -> Result<(), Problem> {
        for gpu in self.targets.iter().filter_map(|target| ldscope_gpu::find(target)) {
            let Some(generic) = gpu.generic() else { continue };
            let on = |name| kernels.iter().filter(move |kernel| kernel.gpu() == name);
            let own: FxHashSet<_> = on(gpu.name).map(|kernel| &kernel.name).collect();
            let mut loaded: Vec<_> = (on(generic.name).filter(|it| !own.contains(&it.name)))
                .map(|it| CompiledKernel { loaded_on: Some(gpu.name.to_owned()), ..it.clone() })
                .collect();
            self.held.add_kernels(&loaded)?;
            kernels.append(&mut loaded);
        }
        Ok(())
    }
}

/// The reading of one file, with all that it holds.
struct Reading<'a> {
    reader: &'a Reader,
    host: &'a dyn Host,
    inflation: Inflation,
    lists_atomics: bool,
}

impl Reading<'_> {
    fn file(&self, name: &str, window: Window, found: Found) -> Vec<File> {
        if found == Found::InFolder && form::is_being_written(name) {
            return Vec::new();
        }
        let read = self.by_form(name, window, found);
        let mut files = read.unwrap_or_else(|problem| vec![File::unreadable(name.into(), problem)]);
        for file in &mut files {
            if let Content::Kernels(kernels) = &mut file.content {
                file.problem = self.reader.add_generic_code(kernels).err().or(file.problem.take());
            }
        }
        let is_expected = found == Found::ByName || has_gpu_extension(name);
        if !is_expected {
            for file in &mut files {
                file.problem.take_if(|problem| problem.kind == ProblemKind::Foreign);
            }
        }
        let is_void = |file: &File| file.content == Content::Nothing && file.problem.is_none();
        if found == Found::ByName && files.iter().all(is_void) {
            let problem = Problem::foreign("it holds no kernel for an AMD GPU");
            return vec![File::unreadable(name.to_owned(), problem)];
        }
        files
    }

    fn by_form(&self, name: &str, window: Window, found: Found) -> Result<Vec<File>, Problem> {
        self.reader.check_memory()?;
        let head = window.head(HEAD_BYTES)?;
        let one = |content, problem| Ok(vec![File { name: name.to_owned(), content, problem }]);
        let is_named = found == Found::ByName;
        match Form::of(name, &head, found) {
            Form::Container => Ok(vec![self.container(name, window)]),
            Form::Kpack => self.kpack(name, window, None),
            Form::Wheel => self.wheel(name, window),
            Form::Bitcode if is_named || bitcode::may_be_for_gpu(window) => {
                one(Content::Bitcode, Some(bitcode::not_read()))
            }
            form @ (Form::Ir | Form::Json | Form::Text) => {
                let Reader { targets, held, .. } = self.reader;
                text::read(&text::Input { name, form, found, targets, held }, window)
            }
            Form::Empty if has_gpu_extension(name) => Err(Problem::broken("it is empty")),
            Form::Empty if has_build_extension(name) => {
                let is_module = is_named && has_extension(name, &["ll"]);
                let content = if is_module { Content::Ir(String::new()) } else { Content::Nothing };
                one(content, Some(Problem::unread("it is empty")))
            }
            Form::Empty if is_named => one(Content::Ir(String::new()), None),
            _ if !is_named && has_extension(name, &["json"]) && head.len() < HEAD_BYTES => {
                json::damage(&head).map_or(Ok(Vec::new()), |it| one(Content::DamagedJson, Some(it)))
            }
            _ => {
                within_limit(if is_named { window.size() } else { 0 }, MAX_INPUT_BYTES)?;
                Err(Problem::foreign("it is not IR, assembly or compiled code for an AMD GPU"))
            }
        }
    }

    fn container(&self, name: &str, window: Window) -> File {
        let mut search = Search::new(&self.inflation);
        let problem = search.find(window).err();
        match search.elsewhere {
            Some(elsewhere) if search.parts.is_empty() => {
                let problem = Some(problem.unwrap_or_else(|| elsewhere.not_found()));
                File { name: name.to_owned(), content: Content::Elsewhere(elsewhere), problem }
            }
            _ => self.parts(name.to_owned(), &search.parts, problem),
        }
    }

    /// One bad part does not hide the kernels in the others.
    fn parts(&self, name: String, parts: &[Part], problem: Option<Problem>) -> File {
        let (mut kernels, mut problems) = (Vec::new(), Vec::from_iter(problem));
        for (mut more, problem) in self.map(parts, |part| self.part(part)) {
            kernels.append(&mut more);
            problems.extend(problem);
        }
        let problem = problems.into_iter().min_by_key(|it| it.kind == ProblemKind::Unread);
        if kernels.is_empty() {
            let is_bitcode = problem.as_ref().is_some_and(|it| it.kind == ProblemKind::Unread);
            let content = if is_bitcode { Content::Uncompiled } else { Content::Nothing };
            return File { name, content, problem };
        }
        let in_one_part = |Problem { kind, message }| Problem {
            kind: if kind == ProblemKind::Foreign { ProblemKind::Broken } else { kind },
            message: format!("in one part, {message}"),
        };
        File { name, content: Content::Kernels(kernels), problem: problem.map(in_one_part) }
    }

    fn part(&self, part: &Part) -> (Vec<CompiledKernel>, Option<Problem>) {
        let (mut kernels, mut problem) = (Vec::new(), None);
        let mut read = || {
            self.reader.check_memory()?;
            part.for_each_object(|object| {
                match object.and_then(|it| code::counted(it, self.lists_atomics)) {
                    Ok(more) => {
                        self.reader.held.add_kernels(&more)?;
                        kernels.extend(more);
                    }
                    Err(found) => _ = problem.get_or_insert(found),
                }
                Ok(())
            })
        };
        let stopped = with_room(part.working_bytes(), &mut read).err();
        (kernels, stopped.or(problem))
    }

    fn kpack(&self, name: &str, window: Window, only: Option<&str>) -> Result<Vec<File>, Problem> {
        let mut binaries = kpack::binaries(window, &self.inflation)?;
        binaries.retain(|binary, _| only.is_none_or(|only| only == binary));
        let read = |(binary, parts): (&String, &Vec<Part>)| {
            self.parts(format!("{name}/{binary}"), parts, None)
        };
        Ok(binaries.iter().map(read).collect())
    }

    /// A wheel is read as the folder that it unpacks to.
    fn wheel(&self, name: &str, window: Window) -> Result<Vec<File>, Problem> {
        let read = |member: &wheel::Member| {
            let name = format!("{name}/{}", member.path);
            match self.unpack(&name, member) {
                Ok(Some(bytes)) => self.file(&name, Window::new(&*bytes), Found::InFolder),
                Ok(None) => Vec::new(),
                Err(problem) => vec![File::unreadable(name, problem)],
            }
        };
        Ok(self.map(&wheel::members(window)?, read).into_iter().flatten().collect())
    }

    fn unpack(&self, name: &str, it: &wheel::Member) -> Result<Option<Box<dyn Bytes>>, Problem> {
        self.reader.check_memory()?;
        let head = it.head()?;
        match Form::of(name, &head, Found::InFolder) {
            Form::Wheel => Ok(None),
            // The head is all that is needed to say so, if that is worth saying.
            Form::Foreign | Form::Empty => Ok(Some(Box::new(head))),
            _ => {
                self.inflation.take(it.size)?;
                self.host.keep(&mut it.inflate()?, it.size).map(Some)
            }
        }
    }

    fn map<T: Sync, R: Send + Sync>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        threads::map(|count, work| self.host.each(count, work), items.len(), |at| work(&items[at]))
    }
}

//! The flags that `report` and `diff` share: how input is compiled and lowered, and which kernels count.

use ldscope_report::report::model::KernelList;
use std::path::PathBuf;

use super::compiler::Compiler;
use super::reading::read_files;
use super::sources::CompilerFlags;
use crate::cli::flags::{TargetFlags, one_of};
use crate::cli::{Failure, Streams};
use ldscope_base::words::{code, short_list};
use ldscope_builds::{File, Reader};
use ldscope_llc::options::{Options, Strategy};
use ldscope_report::report::builds::query::Filter;
use ldscope_report::report::builds::row::{Row, rows};

pub const KERNELS: &str = "Choosing kernels";
pub const COMPILING: &str = "Source and bitcode";

#[derive(clap::Args)]
pub struct InputFlags {
    /// Only the kernels with this symbol, name in the source or build, and those in full
    #[arg(long, value_name = "NAME", help_heading = KERNELS)]
    pub kernel: Option<String>,

    /// Only the kernels that match every word, as in 'gemm gfx942 spills>0 lds<=32k'. The figures
    /// are occupancy, lds, vgprs, agprs, sgprs, scratch, spills, atomics, cas-loops,
    /// cache-operations, faults, conflicts, warps and stages
    #[arg(long, value_name = "WORDS", help_heading = KERNELS)]
    filter: Option<Filter>,

    /// How to lower LDS that non-kernel functions use
    #[arg(long, default_value = "hybrid", value_parser = one_of(Strategy::ALL, Strategy::name))]
    strategy: Strategy,

    /// Lower LDS as if the module were built with AddressSanitizer
    #[arg(long)]
    asan: bool,

    /// Leave private arrays out of LDS, as llc's flag of this name does
    #[arg(long)]
    disable_promote_alloca_to_lds: bool,

    #[command(flatten)]
    target: TargetFlags,

    #[command(flatten)]
    pub compiling: CompilerFlags,
}

impl InputFlags {
    pub fn options(&self) -> Result<Options, Failure> {
        let mut options = self.target.clone().into_options()?;
        (options.strategy, options.asan) = (self.strategy, self.asan);
        options.promote_alloca_to_lds = !self.disable_promote_alloca_to_lds;
        Ok(options)
    }

    /// Source and bitcode come back as IR and assembly.
    pub fn read(
        &self,
        paths: &[PathBuf],
        options: &Options,
        io: &mut Streams,
    ) -> Result<Vec<File>, Failure> {
        let reader = &mut Reader::new(&options.gpu);
        reader.lists_all_atomics = self.kernel.is_some();
        self.complete(read_files(paths, reader, io)?, paths, options, reader, io)
    }

    /// Replaces each file that needs the compiler by what that makes of it.
    pub fn complete(
        &self,
        files: Vec<File>,
        paths: &[PathBuf],
        options: &Options,
        reader: &Reader,
        io: &mut Streams,
    ) -> Result<Vec<File>, Failure> {
        let (program, flags) = (self.compiling.compiler.as_deref(), &self.compiling.flags);
        Compiler { program, flags, gpus: &options.gpu, reader, folder: None }
            .complete(files, paths, io)
    }

    pub fn filter_needs_run(&self) -> bool {
        self.filter.as_ref().is_some_and(Filter::needs_run)
    }

    /// As far as that can be told without running its kernel.
    pub fn wants(&self, row: &Row) -> bool {
        self.filter.as_ref().is_none_or(|it| it.may_match_once_run(row))
            && self.kernel.as_ref().is_none_or(|name| row.is_named(name))
    }

    /// Which rows `--kernel` and `--filter` want; `None` for all. It is a wrong call if no list has
    /// the kernel.
    pub fn choice(
        &self,
        lists: &[&KernelList],
        io: &mut Streams,
    ) -> Result<Option<impl Fn(&Row) -> bool + use<'_>>, Failure> {
        if self.kernel.is_none() && self.filter.is_none() {
            return Ok(None);
        }
        let all: Vec<_> = lists.iter().flat_map(|list| rows(list)).collect();
        let is_asked_for = |row: &Row| self.kernel.as_ref().is_none_or(|name| row.is_named(name));
        if let Some(name) = &self.kernel
            && !all.is_empty()
            && !all.iter().any(is_asked_for)
        {
            let names: indexmap::IndexSet<_> =
                all.iter().map(|row| code(&row.display_name())).collect();
            let names = short_list(names.iter().cloned(), names.len(), 5);
            return Err(Failure::usage(format!(
                "--kernel: there is no {}, only {names}",
                code(name)
            )));
        }
        if let Some(filter) = &self.filter {
            for doubt in filter.doubts(all.iter().filter(|row| is_asked_for(row))) {
                io.warn(&format!("warning: --filter {doubt}\n"));
            }
        }
        Ok(Some(move |row: &Row| {
            self.filter.as_ref().is_none_or(|it| it.matches(row)) && is_asked_for(row)
        }))
    }
}

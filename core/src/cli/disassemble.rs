//! `ldscope disassemble`: each instruction with its address.

use std::io::{self, Write};
use std::path::PathBuf;

use ldscope_base::words::{code, escape, is_invisible, list};
use ldscope_builds::code::Code;
use ldscope_builds::processor;
use ldscope_isa::{Error, Segment};

use super::{Failure, Streams};

#[derive(clap::Args)]
pub struct Args {
    /// A code object, a bundle or library of them, assembly, a listing, or - for standard input
    path: PathBuf,

    /// Only this processor's code. Text that names none is read as this one's
    #[arg(long, value_name = "NAME")]
    gpu: Option<String>,

    /// Only the functions whose symbols hold this text
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
}

pub fn run(args: Args, io: &mut Streams) -> Result<(), Failure> {
    let (name, bytes) = io.open(&args.path)?;
    let (mut targets, mut printer) =
        (Vec::new(), Printer { wanted: args.kernel.as_deref(), ..Printer::default() });
    let mut read = Ok(());
    io.print_with(|out| {
        let mut written = Ok(());
        read = ldscope_builds::code::read(&*bytes, args.gpu.as_deref(), &mut |found| {
            let gpu = processor(&found.module.target).to_owned();
            if written.is_ok() && args.gpu.as_ref().is_none_or(|it| processor(it) == gpu) {
                written = printer.code(out, &found);
            }
            targets.extend(Some(code(&gpu)).filter(|it| !targets.contains(it)));
        });
        written
    })?;
    read.map_err(|problem| Failure::cannot("read", &name, problem.message))?;
    match (printer.first_fault, &args.kernel) {
        (Some((place, error)), _) => {
            let message = format!("{place}, {error}");
            Err(Failure::cannot("read all of", &name, escape(&message, is_invisible)))
        }
        _ if printer.has_printed => Ok(()),
        _ if args
            .gpu
            .is_some_and(|it| !targets.is_empty() && !targets.contains(&code(processor(&it)))) =>
        {
            Err(Failure::usage(format!("--gpu: the code is for {}", list(&targets))))
        }
        (_, Some(wanted)) => {
            Err(Failure::usage(format!("--kernel: no function's symbol holds {}", code(wanted))))
        }
        _ => Err(Failure::cannot("read", &name, "it holds no instructions for an AMD GPU")),
    }
}

#[derive(Default)]
struct Printer<'a> {
    wanted: Option<&'a str>,
    has_printed: bool,
    first_fault: Option<(String, Error)>,
}

impl Printer<'_> {
    fn code(&mut self, out: &mut impl Write, code: &Code) -> io::Result<()> {
        let mut heading = Some(&code.module.target);
        for segment in code.program.segments.iter().filter(|it| it.is_code) {
            self.segment(out, code, segment, &mut heading)?;
        }
        Ok(())
    }

    fn segment(
        &mut self,
        out: &mut impl Write,
        code: &Code,
        segment: &Segment,
        heading: &mut Option<&String>,
    ) -> io::Result<()> {
        let (program, locator) = (&code.program, code.sources.locator());
        let cas_loops = code.cas_loops();
        let (mut address, end) = (segment.address, segment.address + segment.bytes.len() as u64);
        let mut symbols =
            &program.symbols[program.symbols.partition_point(|it| it.address < address)..];
        let (mut is_wanted, mut function_end, mut source) = (self.wanted.is_none(), end, None);
        while address < end {
            let labels;
            (labels, symbols) =
                symbols.split_at(symbols.iter().take_while(|it| it.address <= address).count());
            for function in labels.iter().filter(|it| it.is_function) {
                is_wanted = self.wanted.is_none_or(|it| function.name.contains(it));
                function_end = program.function_from(address).end;
            }
            let (instruction, written) =
                (program.instruction(code.set_at(address), address), program.written_at(address));
            let size = instruction.as_ref().map_or(4, |it| it.size.into());
            let is_padding = written.is_none()
                && (address >= function_end || program.is_text())
                && instruction.as_ref().ok().is_none_or(|it| {
                    matches!(it.opcode.name(), "s_nop" | "s_code_end")
                        || program.data_from(address).starts_with(&[0; 4])
                });
            if is_wanted {
                if let Some(target) = heading.take() {
                    writeln!(
                        out,
                        "{}; {}",
                        if self.has_printed { "\n" } else { "" },
                        escape(target, is_invisible)
                    )?;
                }
                for label in labels {
                    writeln!(
                        out,
                        "{}<{}>:",
                        if label.is_function { "\n" } else { "" },
                        escape(&label.name, is_invisible)
                    )?;
                }
            }
            if is_wanted && !is_padding {
                if let Some(here) =
                    locator.at(address).pop().filter(|it| source.as_ref() != Some(it))
                {
                    writeln!(out, "; {}:{}", escape(&here.file, is_invisible), here.line)?;
                    source = Some(here);
                }
                self.has_printed = true;
                match instruction {
                    Ok(instruction) => match instruction.target(address) {
                        Some(target) => {
                            writeln!(out, "{address:8x}: {instruction} ; to {target:#x}")?
                        }
                        None if cas_loops.contains(&address) => {
                            writeln!(out, "{address:8x}: {instruction} ; CAS loop")?
                        }
                        None => writeln!(out, "{address:8x}: {instruction}")?,
                    },
                    Err(error) => {
                        writeln!(
                            out,
                            "{address:8x}: ; {}",
                            escape(&error.to_string(), is_invisible)
                        )?;
                        let place = written
                            .map_or(format!("at {address:#x}"), |it| format!("on line {}", it.0));
                        self.first_fault.get_or_insert((place, error));
                    }
                }
            }
            address += size;
        }
        Ok(())
    }
}

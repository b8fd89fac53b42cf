//! Words for the work-items, elements and lines that a run's findings point at.

use super::listing::WaitNote;
use crate::report::model::{Diagnostic, Related, SourceLocation};
use ldscope_base::words::code;
use ldscope_exec::arguments::ParameterKind;
use ldscope_exec::findings::VariantFindings;
use ldscope_exec::frame::{LdsVariable, Owner};
use ldscope_exec::launch::coordinates;
use ldscope_exec::plan::RunPlan;
use ldscope_sim::SiteId;

/// All that a report needs to know of the code that ran, whatever form it has.
pub trait CodeNames {
    /// Its symbol.
    fn kernel(&self) -> String;

    /// Where an instruction is, or with no site, the kernel.
    fn spot(&self, site: Option<SiteId>) -> Spot;

    /// The text of a machine instruction.
    fn instruction(&self, _: SiteId) -> Option<String> {
        None
    }

    /// What the waits of machine code have waited for in a run.
    fn waits(&self, _: &VariantFindings) -> Vec<WaitNote> {
        Vec::new()
    }

    /// A variable's name in the source, and the line that defines it. An argument's LDS has neither.
    fn variable(&self, owner: Owner) -> Option<(String, u32)>;
}

/// A place in the input, and in the source that it was compiled from.
pub struct Spot {
    pub line: u32,
    pub column: u32,
    pub source: Option<SourceLocation>,
    /// The line of a user's header that `source` has inlined.
    pub in_header: Option<SourceLocation>,
}

/// For one variant's run.
pub struct Names<'a> {
    pub code: &'a dyn CodeNames,
    pub plan: &'a RunPlan<'a>,
    pub run: &'a VariantFindings<'a>,
}

/// `256`, `32x8` or `8x8x4`, as `--workgroup-size` takes it.
pub fn shape(shape: [u32; 3]) -> String {
    let used = shape.iter().rposition(|&size| size > 1).unwrap_or(0);
    shape[..=used].iter().map(u32::to_string).collect::<Vec<_>>().join("x")
}

/// The GPUs of some runs, or none if those are all.
pub fn only_gpus(some: &[&Names], all: &[Names]) -> Vec<String> {
    let is_among = |names: &&Names| some.iter().any(|it| std::ptr::eq(*it, *names));
    let some: Vec<_> = all.iter().filter(is_among).collect();
    let targets =
        some.iter().filter(|_| some.len() < all.len()).flat_map(|it| &it.run.variant.targets);
    targets.map(|target| target.gpu.name.to_owned()).collect()
}

impl Names<'_> {
    pub fn line(&self, site: SiteId) -> u32 {
        self.code.spot(Some(site)).line
    }

    /// Makes a diagnostic point at an instruction or, with no site, at the kernel.
    pub fn point(&self, found: Diagnostic, site: impl Into<Option<SiteId>>) -> Diagnostic {
        let site = site.into();
        let Spot { line, column, source, in_header } = self.code.spot(site);
        let instruction = site.and_then(|it| self.code.instruction(it));
        let found = Diagnostic { instruction, ..found.at((line, column)) };
        match (in_header, source) {
            (Some(header), Some(call)) => Diagnostic { source: Some(header), ..found }
                .help(format!("This line is inlined by the call at {}.", call.code())),
            (_, source) => Diagnostic { source, ..found },
        }
    }

    /// Adds a related line, with its place in the source.
    pub fn relate(&self, mut found: Diagnostic, site: SiteId, message: &str) -> Diagnostic {
        let Spot { line, source, in_header, .. } = self.code.spot(Some(site));
        let (source, message) = match (in_header, source) {
            (Some(header), Some(call)) => {
                (Some(header), format!("{message}, inlined at {}", call.code()))
            }
            (_, source) => (source, message.to_owned()),
        };
        let instruction = self.code.instruction(site).map(|it| format!(": {}", code(&it)));
        let message = message + &instruction.unwrap_or_default();
        found.related.push(Related { line, message, source });
        found
    }

    /// `work-item 65`, or `work-item (1, 2)`.
    pub fn item(&self, item: u32) -> String {
        let shape = self.run.launch.shape;
        match (shape, coordinates(item, shape)) {
            ([_, 1, 1], _) => format!("work-item {item}"),
            ([_, _, 1], [x, y, _]) => format!("work-item ({x}, {y})"),
            (_, [x, y, z]) => format!("work-item ({x}, {y}, {z})"),
        }
    }

    /// `argument 2`, with its name if it has one.
    pub fn argument(&self, index: u32) -> String {
        let name =
            self.plan.arguments.parameters.get(index as usize).and_then(|it| it.name.as_ref());
        format!(
            "argument {index}{}",
            name.map(|name| format!(", {}", code(name))).unwrap_or_default()
        )
    }

    /// The made-up value of an integer argument.
    pub fn integer(&self, index: u32) -> u64 {
        let bits = match self.plan.arguments.parameters[index as usize].kind {
            ParameterKind::Int(bits) | ParameterKind::Bits(bits @ 32..) => bits,
            _ => 8,
        };
        self.run.launch.integer(index, bits)
    }

    /// By its position in the frame.
    pub fn variable(&self, position: u16) -> Option<&LdsVariable> {
        self.run.launch.frame.variables.get(usize::from(position))
    }

    pub fn variable_name(&self, position: u16) -> String {
        match self.variable(position).map(|it| it.owner) {
            Some(Owner::Argument(index)) => format!("argument {index}"),
            owner => owner.and_then(|it| self.code.variable(it)).map_or("LDS".into(), |it| it.0),
        }
    }

    pub fn lds_of(&self, position: u16) -> String {
        match self.variable(position).map(|it| it.owner) {
            Some(Owner::Argument(_)) => format!("the LDS of {}", self.variable_name(position)),
            Some(Owner::LaunchTime) => self.variable_name(position),
            Some(Owner::Static) | None => "LDS".into(),
            Some(_) => code(&self.variable_name(position)),
        }
    }

    /// `` `tile[3][5]` ``, or ``byte 40 of `storage` `` where the type says no more. The address may
    /// be outside the variable.
    pub fn element(&self, position: u16, address: u32) -> String {
        let variable = self.variable(position);
        let mut offset =
            i64::from(address.wrapping_sub(variable.map_or(0, |it| it.range.address)) as i32);
        let Some(strides) = variable.and_then(|it| it.strides.as_ref()) else {
            return format!("byte {offset} of {}", self.lds_of(position));
        };
        let mut name = self.variable_name(position);
        for stride in strides.iter().copied().map(i64::from) {
            name += &format!("[{}]", offset.div_euclid(stride));
            offset = offset.rem_euclid(stride);
        }
        match offset {
            0 => code(&name),
            _ => format!("byte {offset} of {}", code(&name)),
        }
    }
}

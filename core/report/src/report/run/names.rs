//! Words for the work-items, elements and lines that a run's findings point at.

use crate::report::model::Diagnostic;
use crate::report::places::Places;
use ldscope_base::words::code;
use ldscope_exec::launch::{Launch, coordinates};
use ldscope_exec::launch::{LdsVariable, Owner};
use ldscope_ir::{Site, Type, TypeId};

pub struct Names<'a> {
    pub places: &'a Places<'a>,
    pub launch: &'a Launch<'a>,
    /// What every finding rests on, if the launch itself is a guess.
    pub guess: Option<&'static str>,
}

/// `256`, `32x8` or `8x8x4`, as `--workgroup-size` takes it.
pub fn shape(shape: [u32; 3]) -> String {
    let used = shape.iter().rposition(|&size| size > 1).unwrap_or(0);
    shape[..=used].iter().map(u32::to_string).collect::<Vec<_>>().join("x")
}

/// Without the function that a `__shared__` variable is declared in.
pub fn variable_name(places: &Places, variable: &LdsVariable) -> String {
    match variable.owner {
        Owner::Argument(index) => format!("argument {index}"),
        Owner::Global(global) => {
            let name = places.name(global);
            let field = variable.member.map(|field| format!(".{field}")).unwrap_or_default();
            format!("{}{field}", name.rsplit_once(")::").map_or(name, |(_, local)| local))
        }
    }
}

impl Names<'_> {
    /// Adds a related line, with its place in the source.
    pub fn relate(&self, diagnostic: Diagnostic, site: Site, message: &str) -> Diagnostic {
        let source = self.places.source(site).map(|at| format!(" ({})", at.code()));
        diagnostic
            .related(self.places.line(site), format!("{message}{}", source.unwrap_or_default()))
    }

    /// `work-item 65`, or `work-item (1, 2)`.
    pub fn item(&self, item: u32) -> String {
        match (self.launch.shape, coordinates(item, self.launch.shape)) {
            ([_, 1, 1], _) => format!("work-item {item}"),
            ([_, _, 1], [x, y, _]) => format!("work-item ({x}, {y})"),
            (_, [x, y, z]) => format!("work-item ({x}, {y}, {z})"),
        }
    }

    /// By its position in the launch.
    pub fn variable(&self, position: u16) -> Option<&LdsVariable> {
        self.launch.variables.get(usize::from(position))
    }

    pub fn lds_of(&self, variable: Option<&LdsVariable>) -> String {
        match variable {
            Some(variable @ LdsVariable { owner: Owner::Global(_), .. }) => {
                code(&variable_name(self.places, variable))
            }
            Some(variable) => format!("the LDS of {}", variable_name(self.places, variable)),
            None => "LDS".into(),
        }
    }

    /// `` `tile[3][5]` ``, or ``byte 40 of `storage` `` where the type says no more. The address may
    /// be outside the variable.
    pub fn element(&self, variable: Option<&LdsVariable>, address: u32) -> String {
        let mut offset =
            i64::from(address.wrapping_sub(variable.map_or(0, |it| it.address)) as i32);
        let (types, in_bytes) =
            (&self.places.module.types, format!("byte {offset} of {}", self.lds_of(variable)));
        let Some((variable, mut ty)) =
            variable.and_then(|it| Some((it, it.ty(self.places.module)?)))
        else {
            return in_bytes;
        };
        let mut name = variable_name(self.places, variable);
        if matches!(types[ty], Type::Array { len: 0, element: TypeId::I8 }) {
            return in_bytes;
        }
        while let Type::Array { element, .. } = types[ty] {
            let stride = types.sized(element).size.max(1) as i64;
            name += &format!("[{}]", offset.div_euclid(stride));
            (ty, offset) = (element, offset.rem_euclid(stride));
        }
        match offset {
            0 => code(&name),
            _ => format!("byte {offset} of {}", code(&name)),
        }
    }
}

//! What lies where in a kernel's LDS: the module's struct, the kernel's own, then dynamic LDS.

use super::packing::pack;
use ldscope_ir::analysis::variables::{is_absolute, size_of};
use ldscope_ir::{Align, GlobalId, Module};

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub variable: GlobalId,
    /// From the start of the struct.
    pub offset: u64,
    pub size: u64,
    /// The variable's alignment, once raised.
    pub align: Align,
    /// The bytes of the `[N x i8]` member that LLVM puts before the field, if not 0.
    pub filler: u64,
}

#[derive(Clone, Debug)]
pub struct Struct {
    /// By offset.
    pub fields: Vec<Field>,
    /// With the padding at its end.
    pub size: u64,
    pub align: Align,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub kernel: GlobalId,
    /// Whether the module's struct lies at address 0.
    pub has_module_struct: bool,
    /// The kernel's own struct and its address.
    pub own: Option<(u64, Struct)>,
    /// The alignment of dynamic LDS, which starts at `size`, if a callee uses it. Dynamic LDS that
    /// only the kernel itself uses is left to code generation.
    pub dynamic: Option<Align>,
    /// How many of the variables that it reaches are found through a table.
    pub lookups: u32,
    /// The `"amdgpu-lds-size"`.
    pub size: u64,
}

/// The alignment that lowering gives a defined variable, so that the widest access that fits it is aligned.
pub fn raised_alignment(module: &Module, variable: GlobalId) -> Align {
    alignment_for(module, variable, size_of(module, variable))
}

fn alignment_for(module: &Module, variable: GlobalId, size: u64) -> Align {
    let (global, align) = (&module.globals[variable], module.alignment(variable));
    let is_free = global.variable().is_some_and(|variable| variable.initializer.is_some())
        && !is_absolute(global);
    if is_free { align.max(Align::covering(size.min(16))) } else { align }
}

/// A variable as a field that is not yet placed, and the alignment of its type.
#[derive(Clone, Copy)]
pub(super) struct Member {
    field: Field,
    natural: Align,
}

impl Member {
    pub fn of(module: &Module, variable: GlobalId) -> Self {
        Self::sized(module, variable, size_of(module, variable))
    }

    fn sized(module: &Module, variable: GlobalId, size: u64) -> Self {
        let align = alignment_for(module, variable, size);
        let natural = module.types.sized(module.globals[variable].value_ty).align;
        Self { field: Field { variable, offset: 0, size, align, filler: 0 }, natural }
    }

    pub fn is_dynamic(&self) -> bool {
        self.field.size == 0
    }

    pub fn align(&self) -> Align {
        self.field.align
    }
}

impl Frame {
    /// The address of the kernel's own struct, and the frame's size.
    pub(super) fn extent(
        shared: Option<&Struct>,
        own: Option<&Struct>,
        dynamic: Option<Align>,
    ) -> (u64, u64) {
        let start = shared.map_or(0, |shared| shared.size);
        let address = own.map_or(start, |own| own.align.round_up(start));
        let end = address + own.map_or(0, |own| own.size);
        (address, dynamic.map_or(end, |align| align.round_up(end)))
    }

    /// Its size if one variable had `bytes`. `shared` is the module's struct.
    pub fn size_with(
        &self,
        module: &Module,
        shared: Option<&Struct>,
        variable: GlobalId,
        bytes: u64,
    ) -> u64 {
        let member = |field: &Field| {
            Member::sized(
                module,
                field.variable,
                if field.variable == variable { bytes } else { field.size },
            )
        };
        let repacked = |old: &Struct| Struct::pack(old.fields.iter().map(member).collect());
        let shared = shared.filter(|_| self.has_module_struct).and_then(repacked);
        let own = self.own.as_ref().and_then(|(_, own)| repacked(own));
        Self::extent(shared.as_ref(), own.as_ref(), self.dynamic).1
    }
}

impl Struct {
    /// Packs members, given in order of name. `None` if there are none.
    ///
    /// LLVM works the fillers out from the variables' alignments, but then builds an ordinary
    /// struct type. A variable that is aligned less than its type so gets more padding than planned.
    pub(super) fn pack(mut members: Vec<Member>) -> Option<Self> {
        pack(&mut members, |member| (member.field.size, member.field.align));
        let align = members.first()?.field.align;
        let (mut planned, mut end, mut strictest) = (0, 0, Align::ONE);
        let place = |Member { field, natural }| {
            let filler = field.align.round_up(planned) - planned;
            let offset = natural.round_up(end + filler);
            // The cap keeps the sums from overflowing. A struct that reaches it is refused.
            (planned, end) =
                ((planned + filler + field.size).min(1 << 60), (offset + field.size).min(1 << 60));
            strictest = strictest.max(natural);
            Field { offset, filler, ..field }
        };
        let fields = members.into_iter().map(place).collect();
        Some(Self { fields, size: strictest.round_up(end), align })
    }
}

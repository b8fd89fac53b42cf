//! The data layout string, and the sizes and alignments that follow from it.

use super::{AddrSpace, Type, TypeId, Types};
use ldscope_base::limits::{MAX_NESTING, MAX_TYPE_BYTES};

/// An alignment: a power of two, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align {
    log2: u8,
}

impl Align {
    pub const ONE: Self = Self { log2: 0 };

    /// `None` unless `bytes` is a power of two that LLVM allows.
    pub const fn new(bytes: u64) -> Option<Self> {
        if bytes.is_power_of_two() && bytes <= 1 << 32 {
            Some(Self { log2: bytes.trailing_zeros() as u8 })
        } else {
            None
        }
    }

    /// The least alignment of at least `bytes`.
    pub fn covering(bytes: u64) -> Self {
        Self { log2: bytes.min(1 << 32).next_power_of_two().trailing_zeros() as u8 }
    }

    pub fn bytes(self) -> u64 {
        1 << self.log2
    }

    /// What is left of this alignment `offset` bytes further on.
    pub fn at_offset(self, offset: u64) -> Self {
        Self { log2: self.log2.min(offset.trailing_zeros() as u8) }
    }

    /// Cannot overflow for a sum of fewer than 2^15 layouts' sizes, nor for any offset below 2^63.
    pub fn round_up(self, offset: u64) -> u64 {
        offset.next_multiple_of(self.bytes())
    }
}

#[derive(Clone, Copy, Debug)]
struct Alignments {
    abi: Align,
    preferred: Align,
}

#[derive(Clone, Copy, Debug)]
struct PointerRule {
    bits: u32,
    index_bits: u32,
    align: Alignments,
}

#[derive(Clone, Debug)]
pub struct DataLayout {
    /// Keyed by kind (`i`, `f`, `v` or `a`) and width. A later rule overrides an earlier one.
    rules: Vec<(u8, u32, Alignments)>,
    pointers: Vec<(AddrSpace, PointerRule)>,
    pub alloca_space: AddrSpace,
    pub globals_space: AddrSpace,
    pub program_space: AddrSpace,
}

/// What LLVM assumes, and what its reader adds to an AMDGPU layout, where the string is silent.
const IMPLIED: &str = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-\
                       a:0:64-G1-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32";
const AMDGPU: &str = "p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-\
                      v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-A5";

impl DataLayout {
    pub fn amdgpu() -> Self {
        Self::parse(AMDGPU).expect("the built-in layout is well formed")
    }

    /// Reads a `target datalayout` string, or returns the part of it that is malformed.
    pub fn parse(text: &str) -> Result<Self, &str> {
        let flat = AddrSpace::FLAT;
        let mut layout = Self {
            rules: vec![],
            pointers: vec![],
            alloca_space: flat,
            globals_space: flat,
            program_space: flat,
        };
        for part in IMPLIED.split('-').chain(text.split('-')) {
            layout.add(part).ok_or(part)?;
        }
        Ok(layout)
    }

    fn add(&mut self, part: &str) -> Option<()> {
        let (kind, rest) = part.split_at_checked(1)?;
        let numbers = || -> Option<Vec<u32>> {
            rest.split(':')
                .map(|field| if field.is_empty() { Some(0) } else { field.parse().ok() })
                .collect()
        };
        match kind {
            "e" | "E" | "m" | "n" | "S" | "F" | "s" => {}
            "A" => self.alloca_space = AddrSpace(rest.parse().ok()?),
            "G" => self.globals_space = AddrSpace(rest.parse().ok()?),
            "P" => self.program_space = AddrSpace(rest.parse().ok()?),
            "i" | "f" | "v" | "a" => {
                let (kind, numbers) = (kind.as_bytes()[0], numbers()?);
                self.rules.retain(|rule| (rule.0, rule.1) != (kind, numbers[0]));
                self.rules.push((kind, numbers[0], Alignments::from_bits(&numbers[1..])?));
            }
            "p" => {
                let numbers = numbers()?;
                let bits = *numbers.get(1).filter(|&&bits| (1..1 << 24).contains(&bits))?;
                let index_bits = *numbers.get(4).unwrap_or(&bits);
                let rule =
                    PointerRule { bits, index_bits, align: Alignments::from_bits(&numbers[2..])? };
                self.pointers.retain(|known| known.0.0 != numbers[0]);
                self.pointers.push((AddrSpace(numbers[0]), rule));
            }
            _ => return None,
        }
        (self.rules.len() + self.pointers.len() <= 256).then_some(())
    }

    pub fn pointer_bits(&self, space: AddrSpace) -> u32 {
        self.pointer(space).bits
    }

    pub fn index_bits(&self, space: AddrSpace) -> u32 {
        self.pointer(space).index_bits
    }

    fn pointer(&self, space: AddrSpace) -> PointerRule {
        let find = |space| self.pointers.iter().find(|rule| rule.0 == space);
        find(space).or(find(AddrSpace::FLAT)).expect("address space 0 is implied").1
    }

    fn of_kind(&self, kind: u8) -> impl Iterator<Item = (u64, Alignments)> {
        self.rules.iter().filter(move |rule| rule.0 == kind).map(|rule| (rule.1.into(), rule.2))
    }

    /// An integer takes the rule of the next wider one, or else of the widest.
    fn integer(&self, bits: u64) -> Alignments {
        let wider = self.of_kind(b'i').filter(|rule| rule.0 >= bits).min_by_key(|rule| rule.0);
        wider.or(self.of_kind(b'i').max_by_key(|rule| rule.0)).expect("integer rules are implied").1
    }

    fn exact_or_natural(&self, kind: u8, bits: u64) -> Alignments {
        let natural = Align::covering(bits.div_ceil(8));
        self.of_kind(kind)
            .find(|rule| rule.0 == bits)
            .map_or(Alignments { abi: natural, preferred: natural }, |rule| rule.1)
    }
}

impl Alignments {
    fn from_bits(bits: &[u32]) -> Option<Self> {
        let align =
            |&bits: &u32| Align::new(u64::from(bits / 8).max(1)).filter(|_| bits.is_multiple_of(8));
        let abi = align(bits.first()?)?;
        Some(Self { abi, preferred: bits.get(1).map_or(Some(abi), align)? })
    }
}

#[derive(Clone, Debug)]
pub struct Layout {
    /// The width of the value itself: 1 for `i1`, 96 for `<3 x i32>`.
    pub bits: u64,
    /// The bytes that it occupies in an array, tail padding included.
    pub size: u64,
    pub align: Align,
    pub preferred: Align,
    /// For a struct, where each field starts.
    pub offsets: Box<[u64]>,
    depth: u32,
}

impl Layout {
    /// The bytes that a load or store touches.
    pub fn store_size(&self) -> u64 {
        self.bits.div_ceil(8)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutError {
    /// `void`, a function, an opaque struct, a scalable vector, or something that holds one.
    Unsized,
    TooLarge,
    /// Nested past [`MAX_NESTING`], as a type that holds itself is.
    TooDeep,
}

impl Types {
    #[inline]
    pub fn layout(&self, id: TypeId) -> Result<&Layout, LayoutError> {
        self.layout_within(id, MAX_NESTING)
    }

    /// The layout of a type that the parser has shown to have one: that of a defined variable, an
    /// `alloca`, a memory access or a `getelementptr`. Or of a frame of such types.
    #[inline]
    pub fn sized(&self, id: TypeId) -> &Layout {
        self.layout(id).expect("the parser refuses an unsized type here")
    }

    /// Whether a struct that holds this sized type is still within [`MAX_NESTING`].
    pub fn can_be_field(&self, id: TypeId) -> bool {
        self.sized(id).depth < MAX_NESTING
    }

    #[inline]
    fn layout_within(&self, id: TypeId, depth: u32) -> Result<&Layout, LayoutError> {
        let remembered = self.remembered_layout(id);
        let layout = match remembered.get() {
            Some(layout) => layout,
            None => {
                let layout =
                    self.compute_layout(id, depth.checked_sub(1).ok_or(LayoutError::TooDeep)?)?;
                remembered.get_or_init(|| Box::new(layout))
            }
        };
        if layout.depth > depth { Err(LayoutError::TooDeep) } else { Ok(layout) }
    }

    fn compute_layout(&self, id: TypeId, depth: u32) -> Result<Layout, LayoutError> {
        let rules = &self.data_layout;
        let scalar = |bits: u64, align: Alignments| finish(bits, align, Box::default(), 0);
        match *self.structure(id) {
            Type::Int(bits) | Type::Byte(bits) => scalar(bits.into(), rules.integer(bits.into())),
            Type::Float(kind) => {
                scalar(kind.bits().into(), rules.exact_or_natural(b'f', kind.bits().into()))
            }
            Type::Ptr(space) => {
                scalar(rules.pointer_bits(space).into(), rules.pointer(space).align)
            }
            Type::Vector { len, element, scalable: false } => {
                let bits = self.layout_within(element, depth)?.bits * u64::from(len);
                scalar(bits, rules.exact_or_natural(b'v', bits))
            }
            Type::Array { len, element } => {
                let element = self.layout_within(element, depth)?;
                let bits = (element.size * 8).checked_mul(len).ok_or(LayoutError::TooLarge)?;
                finish(
                    bits,
                    Alignments { abi: element.align, preferred: element.preferred },
                    Box::default(),
                    element.depth,
                )
            }
            Type::Struct { ref fields, packed } => self.struct_layout(fields, packed, depth),
            _ if self.is_named_barrier(id) => scalar(128, rules.exact_or_natural(b'v', 128)),
            _ => Err(LayoutError::Unsized),
        }
    }

    fn struct_layout(
        &self,
        fields: &[TypeId],
        packed: bool,
        depth: u32,
    ) -> Result<Layout, LayoutError> {
        let (mut end, mut strictest, mut deepest) = (0, Align::ONE, 0);
        let mut offsets = Vec::with_capacity(fields.len());
        for &field in fields {
            let field = self.layout_within(field, depth)?;
            let align = if packed { Align::ONE } else { field.align };
            offsets.push(align.round_up(end));
            end = align.round_up(end) + field.size;
            (strictest, deepest) = (strictest.max(align), deepest.max(field.depth));
            if end > MAX_TYPE_BYTES {
                return Err(LayoutError::TooLarge);
            }
        }
        let least = self.data_layout.exact_or_natural(b'a', 0);
        let abi = if packed { Align::ONE } else { strictest.max(least.abi) };
        let align = Alignments { abi, preferred: strictest.max(least.preferred) };
        finish(strictest.round_up(end) * 8, align, offsets.into(), deepest)
    }

    pub fn is_named_barrier(&self, id: TypeId) -> bool {
        matches!(&self[id], Type::Target(text) if text.contains("\"amdgcn.named.barrier\""))
    }
}

fn finish(
    bits: u64,
    align: Alignments,
    offsets: Box<[u64]>,
    inner_depth: u32,
) -> Result<Layout, LayoutError> {
    let size = align.abi.round_up(bits.div_ceil(8));
    if size > MAX_TYPE_BYTES {
        return Err(LayoutError::TooLarge);
    }
    Ok(Layout {
        bits,
        size,
        align: align.abi,
        preferred: align.preferred,
        offsets,
        depth: inner_depth + 1,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size_and_align(types: &Types, id: TypeId) -> (u64, u64) {
        (types.sized(id).size, types.sized(id).align.bytes())
    }

    #[test]
    fn amdgpu_pads_odd_vectors_and_aligns_wide_integers_to_eight() {
        let mut types = Types::default();
        let triple = types.intern(Type::Vector { len: 3, element: TypeId::I32, scalable: false });
        let wide = types.int(128);
        let packed =
            types.intern(Type::Struct { fields: [TypeId::I8, triple].into(), packed: true });
        assert_eq!(size_and_align(&types, triple), (16, 16));
        assert_eq!(size_and_align(&types, wide), (16, 8));
        assert_eq!(size_and_align(&types, packed), (17, 1));
        assert_eq!(size_and_align(&types, TypeId::LOCAL_PTR), (4, 4));
    }

    #[test]
    fn a_modules_own_layout_replaces_amdgpus() {
        let mut types = Types::default();
        types.data_layout = DataLayout::parse("e-i32:64").unwrap();
        assert_eq!(size_and_align(&types, TypeId::I32), (8, 8));
        assert_eq!(size_and_align(&types, TypeId::LOCAL_PTR), (8, 8));
    }

    #[test]
    fn an_overflowing_array_has_no_layout() {
        let mut types = Types::default();
        let huge = types.array(u64::MAX / 4, TypeId::I64);
        assert_eq!(types.layout(huge).unwrap_err(), LayoutError::TooLarge);
    }
}

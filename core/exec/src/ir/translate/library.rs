//! The functions that a module declares and a library defines: OpenCL's built-in functions, ROCm's
//! device library and the AddressSanitizer's runtime.

use smallvec::smallvec;

use super::calls::Call;
use super::emit::MALFORMED;
use super::memory::Accessed;
use super::{Emitted, Emitter, Operand};
use crate::ir::code::{Action, Sanitizer, Slot, Slots, Sync};
use crate::ir::pure::Pure;
use ldscope_ir::scope::Level;
use ldscope_ir::{AddrSpace, BinOp, Math, Ordering, RmwOp, Sign, TypeId};
use ldscope_sim::Reason;
use ldscope_sim::compute::integer::IntFn;
use ldscope_sim::memory::region;

/// The built-in functions that are computed by name. Any other, such as `add`, may be the user's.
fn math_named(name: &str) -> Option<Math> {
    Some(match name {
        "abs" => Math::Abs,
        "ceil" => Math::Ceil,
        "clz" => Math::LeadingZeros,
        "copysign" => Math::CopySign,
        "ctz" => Math::TrailingZeros,
        "fabs" => Math::FloatAbs,
        "floor" => Math::Floor,
        "fma" | "mad" => Math::Fma,
        "fmax" => Math::MaxNum,
        "fmin" => Math::MinNum,
        "ldexp" => Math::Ldexp,
        "nearbyint" | "rint" => Math::RoundEven,
        "popcount" => Math::CountOnes,
        "round" => Math::Round,
        "sqrt" => Math::Sqrt,
        "trunc" => Math::Trunc,
        _ => return None,
    })
}

/// `get_local_id` from `_Z12get_local_idj` or `__ockl_get_local_id`, and `sqrt` from `__ocml_sqrt_f32`.
fn plain_name(symbol: &str) -> &str {
    let mangled = || {
        let rest = symbol.strip_prefix("_Z")?;
        let (length, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        rest.get(..length.parse().ok()?)
    };
    let maths = || Some(symbol.strip_prefix("__ocml_")?.rsplit_once('_')?.0);
    mangled().or_else(maths).or(symbol.strip_prefix("__ockl_")).unwrap_or(symbol)
}

/// OpenCL's `CLK_LOCAL_MEM_FENCE`.
const FENCES_LDS: u64 = 1;

pub fn is_library_barrier(symbol: &str) -> bool {
    matches!(plain_name(symbol), "barrier" | "work_group_barrier")
}

impl Emitter<'_> {
    /// Flags that are no constant are taken to name LDS.
    fn opencl_fence(&mut self, ordering: Ordering, flags: Operand) -> Slots {
        match self.immediate(flags.value) {
            Ok(flags) if flags & FENCES_LDS == 0 => self.sync(&[Sync::OrderLanes]),
            _ => self.fence(ordering, Level::Workgroup),
        }
    }

    pub(super) fn library(&mut self, call: &Call) -> Emitted {
        let name = plain_name(call.name);
        // A mangled name ends with the last parameter's type, or with `S_` if that repeats a vector.
        let is_signed = call.name.trim_end_matches("S_").ends_with(['c', 's', 'i', 'l']);
        // Like any function, those of the runtime wait for all memory on entry.
        if name.starts_with("__asan_") {
            self.wait_for_all();
        }
        match (name, call.args) {
            (_, [flags, ..]) if is_library_barrier(call.name) => {
                self.opencl_fence(Ordering::Release, *flags);
                self.barrier();
                Ok(self.opencl_fence(Ordering::Acquire, *flags))
            }
            ("mem_fence", &[flags]) => Ok(self.opencl_fence(Ordering::AcqRel, flags)),
            ("write_mem_fence", &[flags]) => Ok(self.opencl_fence(Ordering::Release, flags)),
            ("read_mem_fence", &[flags]) => Ok(self.opencl_fence(Ordering::Acquire, flags)),
            ("__asan_free_impl", _) => Ok(Slots::new()),
            ("__assert_fail" | "abort", _) => Err(Reason::Trap),
            _ if name == "printf" || name.starts_with("printf_") => self.unknown(call.ty, &[]),
            ("lane_u32", []) => Ok(smallvec![self.lane_numbers()]),
            (_, [dimension]) if name.starts_with("get_") => {
                let (dimension, mut chosen) = (self.scalar(dimension.value)?, Slots::new());
                for axis in 0..3 {
                    let answer = [self.launch_figure(name, axis).ok_or(call.unsupported())?];
                    chosen = if axis == 0 {
                        answer[..].into()
                    } else {
                        self.choose(dimension, axis, &answer, &chosen)
                    };
                }
                Ok(chosen)
            }
            ("min" | "max", [_, _]) if self.module.types.int_bits(call.ty).is_some() => {
                let sign = if is_signed { Sign::Signed } else { Sign::Unsigned };
                self.math(if name == "min" { Math::Min(sign) } else { Math::Max(sign) }, call)
            }
            ("abs", [value]) if call.name.ends_with(['h', 't', 'j', 'm']) => {
                self.value(value.value)
            }
            ("mul_hi", [_, _]) => {
                let op = Pure::Int(IntFn::MultiplyHigh { is_signed }, self.element(call.ty)?.bits);
                self.elementwise(op, call.args, call.ty)
            }
            (_, &[index, pointer]) if name.starts_with("vload") && !name.contains("half") => {
                let mut target = self.target(pointer)?;
                let (scale, index) =
                    (self.module.types.sized(call.ty).store_size(), self.scalar(index.value)?);
                let step =
                    Pure::Offset { scale, index_bits: 64, bits: self.element(pointer.ty)?.bits };
                target.address = self.pure(step, &[target.address, index]);
                self.load(&target, call.ty)
            }
            (_, [_, ..]) if name.starts_with("atomic_") || name.starts_with("atom_") => {
                self.opencl_atomic(name, is_signed, call)
            }
            ("__asan_malloc_impl", _) => self
                .scalars::<1>(call.args)
                .map(|size| self.step(Action::Sanitizer(Sanitizer::Allocate), &size, 1)),
            ("__asan_poison_region", _) => self
                .scalars::<2>(call.args)
                .map(|range| self.step(Action::Sanitizer(Sanitizer::Poison), &range, 0)),
            ("__asan_memcpy" | "__asan_memmove" | "__asan_memset", &[to, source, length]) => {
                self.copy_or_fill(to, source, length)?;
                self.value(to.value)
            }
            _ if name.starts_with("__asan_report_") => Err(Reason::SanitizerReport(name.into())),
            _ => match math_named(name) {
                Some(function) => self.math(function, call),
                None => self.uncomputed(call),
            },
        }
    }

    fn launch_figure(&mut self, name: &str, axis: usize) -> Option<Slot> {
        let size = u64::from(self.image.launch.shape[axis]);
        let local = |this: &mut Self| this.step(Action::WorkItemId(axis), &[], 1)[0];
        let group = |this: &mut Self| this.step(Action::WorkgroupId(axis), &[], 1)[0];
        let grid = |this: &mut Self| {
            let address = this.number(region::DISPATCH + 12 + 4 * axis as u64);
            Some(this.load(&Accessed::plain(AddrSpace::CONSTANT, address), TypeId::I32).ok()?[0])
        };
        Some(match name {
            "get_local_id" => local(self),
            "get_group_id" => group(self),
            "get_local_size" | "get_enqueued_local_size" => self.number(size),
            "get_global_offset" => self.number(0),
            "get_global_size" => grid(self)?,
            "get_num_groups" => {
                let items = grid(self)?;
                self.with_number(BinOp::UDiv, 32, items, size)
            }
            "get_global_id" => {
                let (group, local) = (group(self), local(self));
                let start = self.with_number(BinOp::Mul, 32, group, size);
                self.binary(BinOp::Add, 32, start, local)
            }
            _ => return None,
        })
    }

    fn opencl_atomic(&mut self, name: &str, is_signed: bool, call: &Call) -> Emitted {
        let target = self.target(call.args[0])?.atomic();
        let op = match (name.split_once('_').map_or("", |it| it.1), is_signed) {
            (step @ ("inc" | "dec"), _) => {
                let (op, one) =
                    (if step == "inc" { RmwOp::Add } else { RmwOp::Sub }, self.number(1));
                let part = self.element(call.ty).map_err(|_| MALFORMED)?;
                return Ok(self.update_parts(&target, Some(op), [part].into(), &[one]));
            }
            ("cmpxchg", _) => None,
            ("min", false) => Some(RmwOp::UMin),
            ("max", false) => Some(RmwOp::UMax),
            (name, _) => Some(RmwOp::from_keyword(name).ok_or(call.unsupported())?),
        };
        self.update(&target, op, &call.args[1..])
    }
}

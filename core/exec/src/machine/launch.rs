//! What the runtime and the hardware set up before a kernel's first instruction.

use ldscope_builds::metadata::ArgumentKind;
use ldscope_gpu::Gpu;
use ldscope_sim::lanes::{lanes_of, row};
use ldscope_sim::marks::{Marks, Shadow};
use ldscope_sim::memory::{GlobalMemory, region};
use ldscope_sim::{Content, Reason, Simulator};

use super::addresses::{ADDS_LANE, PRIVATE_BASE, SCRATCH_BUFFER, SHARED_BASE};
use super::operand::{Operand, Span, scalar};
use super::registers::Scalar;
use super::translate::Processor;
use super::wave::Wave;
use super::{MachineKernel, Runnable};
use crate::arguments::Passed;
use crate::frame::Owner;
use crate::launch::{Input, Launch, coordinates};

/// What the metadata does not describe there is made up.
const ARGUMENTS: u64 = region::DECLARED_VARIABLES;
const MAX_ARGUMENT_BYTES: u32 = 1 << 16;
/// Where the hardware preloads arguments, it skips this much code, which does so on older firmware.
const PRELOAD_PROLOGUE: u64 = 256;

impl Runnable<'_> {
    /// What the descriptor says that cannot be so.
    fn lie(&self) -> Option<String> {
        let (entry, user) = (self.entry, self.descriptor.user_sgprs);
        if self.code.program.code_from(entry).is_err() || !entry.is_multiple_of(4) {
            return Some(format!("starts it at {entry:#x}, where there is no instruction"));
        }
        (user.implied() > user.count).then(|| {
            format!("fills {} user SGPRs, but has room for {}", user.implied(), user.count)
        })
    }

    pub(super) fn processor(&self, gpu: &'static Gpu) -> Processor {
        let set = self.code.set_at(self.entry).with_wave_size(self.descriptor.wave_size);
        let dialect = &gpu.dialect;
        let allocated = self.descriptor.vgprs.clamp(1, 1024).next_multiple_of(8);
        match self.descriptor.first_agpr {
            Some(first) => {
                Processor { set, dialect, vgprs: first.min(allocated), vector_registers: allocated }
            }
            // gfx908 has as many AGPRs, in a file of their own.
            None => Processor {
                set,
                dialect,
                vgprs: allocated,
                vector_registers: allocated * if set.generation() == 9 { 2 } else { 1 },
            },
        }
    }
}

impl MachineKernel<'_> {
    /// Writes the dispatch packet and the arguments.
    pub(super) fn load(&self, launch: &Launch, global: &mut GlobalMemory) -> Result<(), Reason> {
        if let Some(lie) = self.runnable.lie() {
            return Err(Reason::BadCode(format!("the kernel's descriptor {lie}").into()));
        }
        let (grid, lds) = (launch.shadow(Input::Grid), launch.shadow(Input::LdsSize));
        let ([x, y, z], groups) = (launch.shape.map(u64::from), launch.grid_size().map(u64::from));
        let (frame, arguments) = (launch.frame, self.runnable.arguments());
        let dimensions = 1 + u64::from(y * z > 1) + u64::from(z > 1);
        let known = Shadow::KNOWN;
        #[rustfmt::skip]
        let packet = [
            (2, 2, dimensions, known), (4, 2, x, known), (6, 2, y, known), (8, 2, z, known),
            (12, 4, x * groups[0], grid), (16, 4, y * groups[1], grid), (20, 4, z * groups[2], grid),
            (24, 4, self.runnable.descriptor.scratch_bytes.into(), known), (28, 4, frame.bytes().into(), lds), (40, 8, ARGUMENTS, known),
        ];
        for (offset, length, value, shadow) in packet {
            global.write(region::DISPATCH + offset, length, value, shadow)?;
        }

        let end =
            arguments.iter().map(|(it, _)| it.offset.saturating_add(it.size)).max().unwrap_or(0);
        if end > MAX_ARGUMENT_BYTES || arguments.len() > MAX_ARGUMENT_BYTES as usize / 16 {
            return Err(Reason::Unsupported("this many bytes of arguments"));
        }
        global.write_bytes(ARGUMENTS, &vec![0; end.next_multiple_of(4) as usize], known)?;
        let mut positions = 0..;
        for (argument, parameter) in arguments {
            use ArgumentKind::*;
            let at = ARGUMENTS + u64::from(argument.offset);
            let index = parameter.and_then(|_| positions.next());
            let passed = index.map(|it| (it, &launch.arguments[it as usize]));
            let (value, shadow) = match (passed, argument.kind) {
                (Some((_, Passed::Value(bytes))), _) => {
                    global.write_bytes(at, bytes, known)?;
                    continue;
                }
                // Nothing says what the fields of a struct are, so each word is an integer.
                (Some((index, _)), ByValue) if argument.size > 8 => {
                    let words = (launch.default_integer() as u32).to_le_bytes().into_iter().cycle();
                    let bytes = Vec::from_iter(words.take(argument.size as usize));
                    global.write_bytes(at, &bytes, launch.shadow(Input::Argument(index)))?;
                    continue;
                }
                (Some((index, _)), ByValue) => (
                    launch.integer(index, if argument.size < 4 { 8 } else { 8 * argument.size }),
                    launch.shadow(Input::Argument(index)),
                ),
                (Some((index, _)), DynamicSharedPointer) => (
                    frame
                        .position(Owner::Argument(index))
                        .map_or(0, |it| frame.variables[it].range.address.into()),
                    known,
                ),
                (Some((index, _)), _) => (region::buffer_address(index), known),
                (_, HiddenBlockCountX) => (groups[0], grid),
                (_, HiddenBlockCountY) => (groups[1], grid),
                (_, HiddenBlockCountZ) => (groups[2], grid),
                (_, HiddenGroupSizeX) => (x, known),
                (_, HiddenGroupSizeY) => (y, known),
                (_, HiddenGroupSizeZ) => (z, known),
                (_, HiddenRemainderX | HiddenRemainderY | HiddenRemainderZ) => (0, known),
                (_, HiddenGlobalOffsetX | HiddenGlobalOffsetY | HiddenGlobalOffsetZ) => (0, known),
                (_, HiddenGridDims) => (dimensions, known),
                (_, HiddenDynamicLdsSize) => {
                    (frame.bytes().saturating_sub(self.runnable.descriptor.lds_bytes).into(), lds)
                }
                (_, HiddenSharedBase) => (SHARED_BASE >> 32, known),
                (_, HiddenPrivateBase) => (PRIVATE_BASE >> 32, known),
                // Such as the buffer for calls to the host.
                _ => (region::POINTEES, known),
            };
            global.write(at, argument.size.min(8) as usize, value, shadow)?;
        }
        Ok(())
    }

    /// A wave before its first instruction, and the address of that.
    pub(super) fn start(
        &self,
        launch: &Launch,
        sim: &mut Simulator,
        index: u32,
    ) -> Result<(Wave, u64), Reason> {
        let (processor, descriptor) = (self.processor, self.runnable.descriptor);
        let (set, mode) = (processor.set, descriptor.float_mode);
        sim.spend(processor.vector_registers.into())?;
        let float_mode =
            [mode.rounding, mode.denormals].concat().iter().rfold(0, |all, it| all << 2 | it & 3);
        let id = launch.workgroup_id(sim.workgroup).map(u64::from);
        let mut wave = Wave::new(processor, float_mode);
        let registers = &mut wave.registers;
        for (value, number) in self.first_scalars(sim, index, id).into_iter().zip(0..scalar::VCC) {
            registers.put_scalar(number, value);
        }
        if set.generation() >= 12 {
            registers.put_scalar(scalar::TTMP + 8, Scalar::known(u64::from(index) << 25));
            registers.put_scalar(scalar::TTMP + 9, Scalar::known(id[0]));
            registers.put_scalar(scalar::TTMP + 7, Scalar::known(id[2] << 16 | id[1] & 0xffff));
        }
        let lanes = sim.dispatch.lanes_in(index);
        registers.set_scalar(
            &Operand::scalar(scalar::EXEC, registers.mask_type()),
            Scalar::known(lanes),
        );

        let ids = |lane: usize| {
            coordinates(index * set.wave_size() + lane as u32, launch.shape).map(u64::from)
        };
        let is_packed = set.is_cdna2_or_later() || set.generation() >= 11;
        let axes = descriptor.system_registers.workitem_dimensions as usize;
        for axis in 0..if is_packed { 1 } else { axes } {
            let id = |lane| {
                if is_packed {
                    ids(lane)[..axes].iter().rfold(0, |all, it| all << 10 | it)
                } else {
                    ids(lane)[axis]
                }
            };
            let mut values = row(|_| 0);
            lanes_of(lanes).for_each(|lane| values[lane] = id(lane));
            registers.put(
                &Span { first: 0, count: 3 }.word(axis),
                &values,
                Default::default(),
                lanes,
            );
        }
        let skips_prologue = descriptor.user_sgprs.preload_length > 0 && !set.is_gfx1250();
        Ok((
            wave,
            self.runnable.entry.wrapping_add(if skips_prologue { PRELOAD_PROLOGUE } else { 0 }),
        ))
    }

    /// The user SGPRs, then the system's.
    fn first_scalars(&self, sim: &Simulator, index: u32, id: [u64; 3]) -> Vec<Scalar> {
        let (user, system) =
            (self.runnable.descriptor.user_sgprs, self.runnable.descriptor.system_registers);
        let pairs = [
            (user.private_segment_buffer, SCRATCH_BUFFER | 1 << 63),
            (user.private_segment_buffer, ADDS_LANE | 0xffff_ffff),
            (user.dispatch_pointer, region::DISPATCH),
            (user.queue_pointer, region::DISPATCH + 1024),
            (user.argument_pointer, ARGUMENTS),
            (user.dispatch_id, 0),
            (user.flat_scratch_init, 0),
        ];
        let words = pairs
            .into_iter()
            .filter(|it| it.0)
            .flat_map(|(_, pair)| [pair & 0xffff_ffff, pair >> 32]);
        let size =
            user.private_segment_size.then_some(self.runnable.descriptor.scratch_bytes.into());
        let mut scalars: Vec<_> = words.chain(size).map(Scalar::known).collect();
        for word in 0..u64::from(user.preload_length.min(32)) {
            let (value, shadow) = sim.global.read(
                ARGUMENTS + 4 * (u64::from(user.preload_offset) + word),
                4,
                Content::Int,
            );
            let mut marks = Marks::default();
            marks.add(0, shadow);
            scalars.push(Scalar::resting_on(value, marks));
        }
        scalars.resize(scalars.len().max(user.count.min(32) as usize), Scalar::default());
        let [x, y, z] = system.workgroup_id;
        let info =
            u64::from(index == 0) << 31 | u64::from(index) << 20 | u64::from(sim.dispatch.waves());
        let others = [(x, id[0]), (y, id[1]), (z, id[2]), (system.workgroup_info, info)];
        scalars.extend(others.into_iter().filter(|it| it.0).map(|it| Scalar::known(it.1)));
        scalars
    }
}

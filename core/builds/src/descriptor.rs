//! The kernel descriptor: the 64 bytes from which the hardware sets a wave up. Assembly spells the
//! same fields as `.amdhsa_*` directives.

use ldscope_gpu::{Agprs, Gpu};

use super::ReservedVgprs;

pub const DESCRIPTOR_BYTES: usize = 64;

/// The first bit of each word that holds several fields.
const RSRC3: u32 = 44 * 8;
const RSRC1: u32 = 48 * 8;
const RSRC2: u32 = 52 * 8;
const PROPERTIES: u32 = 56 * 8;
const PRELOAD: u32 = 58 * 8;

pub const SGPR_BLOCK: u32 = 8;
/// What every wave has from gfx10 on, where the descriptor no longer counts them.
const FIXED_SGPRS: u32 = 106;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Descriptor {
    pub lds_bytes: u32,
    pub scratch_bytes: u32,
    /// 0 if the descriptor leaves that to the metadata.
    pub argument_bytes: u32,
    /// From the descriptor to the first instruction. In assembly that is the kernel's label.
    pub entry_offset: Option<i64>,
    /// With the AGPRs, where the two share a file. Bytes hold whole blocks only.
    pub vgprs: u32,
    /// Where the AGPRs start, in a file that they share with the VGPRs.
    pub first_agpr: Option<u32>,
    /// With `vcc` and the other special ones. Bytes hold whole blocks only.
    pub sgprs: u32,
    pub wave_size: u32,
    /// Absent on a GPU without WGPs.
    pub wgp_mode: Option<bool>,
    /// Whether the waves of a workgroup may run on different CUs, and so have no LDS.
    pub splits_workgroups: bool,
    pub dynamic_stack: bool,
    pub named_barrier_blocks: u32,
    pub user_sgprs: UserSgprs,
    pub system_registers: SystemRegisters,
    pub float_mode: FloatMode,
}

/// What the runtime puts in the first SGPRs, in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UserSgprs {
    pub private_segment_buffer: bool,
    pub dispatch_pointer: bool,
    pub queue_pointer: bool,
    pub argument_pointer: bool,
    pub dispatch_id: bool,
    pub flat_scratch_init: bool,
    pub private_segment_size: bool,
    /// Words of the arguments, and the first of them.
    pub preload_length: u32,
    pub preload_offset: u32,
    /// At least what those above take.
    pub count: u32,
}

/// What the hardware puts in the SGPRs that follow, and in the first VGPRs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SystemRegisters {
    pub workgroup_id: [bool; 3],
    pub workgroup_info: bool,
    /// Whether there is scratch. Before architected flat scratch, the wave's offset takes an SGPR.
    pub private_segment: bool,
    /// How many of x, y and z the work-item's ID has.
    pub workitem_dimensions: u32,
}

/// Each pair is for 32 bits, and for 16 and 64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatMode {
    pub rounding: [u32; 2],
    pub denormals: [u32; 2],
    pub dx10_clamp: bool,
    pub ieee: bool,
    pub fp16_overflow: bool,
}

/// A directive's name after `.amdhsa_`, where its value is stored, and the assembler's default.
struct Field {
    name: &'static str,
    first_bit: u32,
    width: u32,
    default: u32,
}

impl Descriptor {
    pub fn from_bytes(bytes: &[u8; DESCRIPTOR_BYTES], gpu: &Gpu) -> Self {
        let bits = |first: u32, width: u32| {
            let word = bytes.as_chunks().0[first as usize / 32];
            u32::from_le_bytes(word) >> (first % 32) & u32::MAX >> (32 - width)
        };
        let mut descriptor = Self::from_fields(gpu, 32, |it| bits(it.first_bit, it.width));
        descriptor.entry_offset = Some(i64::from_le_bytes(bytes.as_chunks().0[2]));
        descriptor.vgprs = (bits(RSRC1, 6) + 1) * vgpr_block(gpu, descriptor.wave_size);
        descriptor.first_agpr = (gpu.agprs == Agprs::AfterVgprs).then(|| (bits(RSRC3, 6) + 1) * 4);
        descriptor.sgprs = gpu.sgprs.map_or(FIXED_SGPRS, |_| (bits(RSRC1 + 6, 4) + 1) * SGPR_BLOCK);
        descriptor.named_barrier_blocks = if is_gfx12_5(gpu) { bits(RSRC3 + 14, 3) } else { 0 };
        descriptor
    }

    /// `value` gives a directive's by its name after `.amdhsa_`. Without a directive for the wave
    /// size, the assembler's flags decide it, and `wave_size` stands in for those.
    pub fn from_directives(
        gpu: &Gpu,
        has_xnack: bool,
        wave_size: u32,
        mut value: impl FnMut(&str) -> Option<u32>,
    ) -> Self {
        let mut descriptor =
            Self::from_fields(gpu, wave_size, |field| value(field.name).unwrap_or(field.default));
        descriptor.vgprs = value("next_free_vgpr").unwrap_or(0);
        descriptor.first_agpr = value("accum_offset");
        descriptor.named_barrier_blocks = value("named_barrier_count").unwrap_or(0);
        descriptor.system_registers.private_segment |=
            value("system_sgpr_private_segment_wavefront_offset").is_some_and(|it| it != 0);

        let numbered = value("next_free_sgpr").unwrap_or(0);
        let preloaded = Some(descriptor.user_sgprs).filter(|it| it.preload_length > 0);
        let numbered = numbered.max(preloaded.map_or(0, |it| it.count));
        let mut is_reserved = |name, default| value(name).map_or(default, |it| it != 0);
        let special = special_sgprs(
            gpu,
            is_reserved("reserve_vcc", true),
            is_reserved("reserve_flat_scratch", true),
            is_reserved("reserve_xnack_mask", has_xnack),
        );
        let fixed = gpu.sgprs.and_then(|sgprs| sgprs.fixed);
        descriptor.sgprs = fixed.unwrap_or(numbered.saturating_add(special));
        descriptor
    }

    /// All but the counts of registers, which the bytes hold in another form.
    fn from_fields(gpu: &Gpu, wave_size: u32, mut read: impl FnMut(Field) -> u32) -> Self {
        let mut get =
            |name, first_bit, width, default| read(Field { name, first_bit, width, default });
        let mut user_sgprs = UserSgprs {
            private_segment_buffer: get("user_sgpr_private_segment_buffer", PROPERTIES, 1, 0) != 0,
            dispatch_pointer: get("user_sgpr_dispatch_ptr", PROPERTIES + 1, 1, 0) != 0,
            queue_pointer: get("user_sgpr_queue_ptr", PROPERTIES + 2, 1, 0) != 0,
            argument_pointer: get("user_sgpr_kernarg_segment_ptr", PROPERTIES + 3, 1, 0) != 0,
            dispatch_id: get("user_sgpr_dispatch_id", PROPERTIES + 4, 1, 0) != 0,
            flat_scratch_init: get("user_sgpr_flat_scratch_init", PROPERTIES + 5, 1, 0) != 0,
            private_segment_size: get("user_sgpr_private_segment_size", PROPERTIES + 6, 1, 0) != 0,
            preload_length: get("user_sgpr_kernarg_preload_length", PRELOAD, 7, 0),
            preload_offset: get("user_sgpr_kernarg_preload_offset", PRELOAD + 7, 9, 0),
            count: 0,
        };
        let count_bits = if is_gfx12_5(gpu) { 6 } else { 5 };
        user_sgprs.count = get("user_sgpr_count", RSRC2 + 1, count_bits, user_sgprs.implied());
        let is_wave32 = get("wavefront_size32", PROPERTIES + 10, 1, (wave_size == 32).into()) != 0;
        let wave_size = if is_wave32 { 32 } else { 64 };
        Self {
            lds_bytes: get("group_segment_fixed_size", 0, 32, 0),
            scratch_bytes: get("private_segment_fixed_size", 32, 32, 0),
            argument_bytes: get("kernarg_size", 64, 32, 0),
            wave_size: if let [only] = gpu.wave_sizes { *only } else { wave_size },
            wgp_mode: gpu.has_wgp.then(|| get("workgroup_processor_mode", RSRC1 + 29, 1, 1) != 0),
            splits_workgroups: gpu.agprs == Agprs::AfterVgprs
                && get("tg_split", RSRC3 + 16, 1, 0) != 0,
            dynamic_stack: get("uses_dynamic_stack", PROPERTIES + 11, 1, 0) != 0,
            user_sgprs,
            system_registers: SystemRegisters {
                workgroup_id: [
                    get("system_sgpr_workgroup_id_x", RSRC2 + 7, 1, 1) != 0,
                    get("system_sgpr_workgroup_id_y", RSRC2 + 8, 1, 0) != 0,
                    get("system_sgpr_workgroup_id_z", RSRC2 + 9, 1, 0) != 0,
                ],
                workgroup_info: get("system_sgpr_workgroup_info", RSRC2 + 10, 1, 0) != 0,
                private_segment: get("enable_private_segment", RSRC2, 1, 0) != 0,
                workitem_dimensions: get("system_vgpr_workitem_id", RSRC2 + 11, 2, 0).min(2) + 1,
            },
            float_mode: FloatMode {
                rounding: [
                    get("float_round_mode_32", RSRC1 + 12, 2, 0),
                    get("float_round_mode_16_64", RSRC1 + 14, 2, 0),
                ],
                denormals: [
                    get("float_denorm_mode_32", RSRC1 + 16, 2, 0),
                    get("float_denorm_mode_16_64", RSRC1 + 18, 2, 3),
                ],
                dx10_clamp: gpu.generation < 12 && get("dx10_clamp", RSRC1 + 21, 1, 1) != 0,
                ieee: gpu.generation < 12 && get("ieee_mode", RSRC1 + 23, 1, 1) != 0,
                fp16_overflow: get("fp16_overflow", RSRC1 + 26, 1, 0) != 0,
            },
            ..Self::default()
        }
    }
}

impl UserSgprs {
    /// How many the enabled values and the preloaded arguments take.
    pub fn implied(self) -> u32 {
        let sizes = [
            (self.private_segment_buffer, 4),
            (self.dispatch_pointer, 2),
            (self.queue_pointer, 2),
            (self.argument_pointer, 2),
            (self.dispatch_id, 2),
            (self.flat_scratch_init, 2),
            (self.private_segment_size, 1),
        ];
        let enabled: u32 = sizes.iter().filter(|(is_on, _)| *is_on).map(|(_, size)| size).sum();
        enabled.saturating_add(self.preload_length)
    }
}

impl ReservedVgprs {
    pub fn count(self, gpu: &Gpu, wave_size: u32) -> u32 {
        match self {
            Self::Registers(count) => count.into(),
            Self::Blocks(count) => u32::from(count) * vgpr_block(gpu, wave_size),
        }
    }
}

/// The unit in which a descriptor counts VGPRs.
pub fn vgpr_block(gpu: &Gpu, wave_size: u32) -> u32 {
    match wave_size {
        32 if is_gfx12_5(gpu) => 16,
        32 => 8,
        _ if gpu.agprs == Agprs::AfterVgprs => 8,
        _ => 4,
    }
}

/// The SGPRs after the numbered ones. They lie in a fixed order, so each needs those before it.
pub fn special_sgprs(gpu: &Gpu, vcc: bool, flat_scratch: bool, xnack: bool) -> u32 {
    let has_architected_flat_scratch = matches!(gpu.family, Some("CDNA3" | "CDNA4"));
    match gpu.generation {
        8 | 9 if flat_scratch || has_architected_flat_scratch => 6,
        8 | 9 if xnack => 4,
        ..8 if flat_scratch => 4,
        _ if vcc => 2,
        _ => 0,
    }
}

fn is_gfx12_5(gpu: &Gpu) -> bool {
    gpu.family == Some("GFX12.5")
}

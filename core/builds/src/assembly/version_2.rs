//! The `.amd_kernel_code_t` block of code object version 2, which holds a descriptor's fields under
//! other names. Much hand-written assembly still has it.

use ldscope_gpu::Gpu;

use crate::descriptor::{SGPR_BLOCK, vgpr_block};

pub const BLOCK: &str = ".amd_kernel_code_t";
pub const BLOCK_END: &str = ".end_amd_kernel_code_t";

/// The processor in `.hsa_code_object_isa 9, 0, 6, "AMD", "AMDGPU"`.
pub fn processor(operands: &str) -> Option<String> {
    let mut numbers = operands.split(',').map(|number| number.trim().parse::<u8>().ok());
    let name = format!("gfx{}{:x}{:x}", numbers.next()??, numbers.next()??, numbers.next()??);
    ldscope_gpu::find(&name).is_some().then_some(name)
}

/// What the `.amdhsa_` directive of this name would say, given the block's fields.
pub fn directive(name: &str, gpu: &Gpu, mut field: impl FnMut(&str) -> Option<u32>) -> Option<u32> {
    let is_wave32 = field("enable_wavefront_size32").map_or(gpu.wave_sizes[0] == 32, |it| it != 0);
    let mut either = |name, alias| field(name).or_else(|| field(alias)).unwrap_or(0);
    let blocks = |less_one: u32, block| less_one.saturating_add(1).saturating_mul(block);
    let renamed = match name {
        "next_free_vgpr" => {
            let less_one = either("granulated_workitem_vgpr_count", "compute_pgm_rsrc1_vgprs");
            return Some(blocks(less_one, vgpr_block(gpu, if is_wave32 { 32 } else { 64 })));
        }
        "next_free_sgpr" => {
            let less_one = either("granulated_wavefront_sgpr_count", "compute_pgm_rsrc1_sgprs");
            return Some(blocks(less_one, SGPR_BLOCK));
        }
        // The count has the special registers already.
        "reserve_vcc" | "reserve_flat_scratch" | "reserve_xnack_mask" => return Some(0),
        "wavefront_size32" => return Some(is_wave32.into()),
        "float_denorm_mode_32" => return Some(field("float_mode").unwrap_or(0) >> 4 & 3),
        "float_denorm_mode_16_64" => return Some(field("float_mode").unwrap_or(0) >> 6 & 3),
        "workgroup_processor_mode" => return field("enable_wgp_mode"),
        "accum_offset" => return None,
        "group_segment_fixed_size" => "workgroup_group_segment_byte_size".to_owned(),
        "private_segment_fixed_size" => "workitem_private_segment_byte_size".to_owned(),
        "kernarg_size" => "kernarg_segment_byte_size".to_owned(),
        "user_sgpr_count" => name.to_owned(),
        _ => format!("enable_{}", name.trim_start_matches("user_").trim_start_matches("system_")),
    };
    Some(field(&renamed).unwrap_or(0))
}

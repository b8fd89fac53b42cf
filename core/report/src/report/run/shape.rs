//! What the IR says of a workgroup's shape and of the wave size, and what to try where it is silent.

use super::frame::variables_of;
use super::model::ShapeSource;
use ldscope_gpu::MAX_WORKGROUP_SIZE;
use ldscope_ir::analysis::calls::CallGraph;
use ldscope_ir::analysis::front_end::is_triton;
use ldscope_ir::analysis::reach::Reach;
use ldscope_ir::{GlobalId, Intrinsic, Module, Type};
use ldscope_llc::options::Options;
use ldscope_llc::resources::launch::declared_launch;

pub type Shape = [u32; 3];

/// The likeliest first.
const COMMON_SIZES: [u32; 7] = [256, 128, 64, 512, 1024, 32, 16];
const MOST_GUESSES: usize = 16;

/// The shapes to try, the likeliest first. There are several only for a guess.
pub fn shapes(
    module: &Module,
    reach: &Reach,
    kernel: GlobalId,
    options: &Options,
) -> (Vec<Shape>, ShapeSource) {
    if let Some(size) = options.workgroup_size {
        let shape = options.workgroup_shape.filter(|shape| product(*shape) == Some(size));
        return (vec![shape.unwrap_or([size, 1, 1])], ShapeSource::Given);
    }
    if let Some(shape) = options.workgroup_shape.filter(|&shape| product(shape).is_some()) {
        return (vec![shape], ShapeSource::Given);
    }
    if let Some(shape) = required_shape(module, kernel) {
        return (vec![shape], ShapeSource::Ir);
    }
    let (least, most) =
        declared_launch(module, kernel).size_range().unwrap_or((1, MAX_WORKGROUP_SIZE));
    let dimensions = dimensions(module, &reach.calls, kernel);
    // Triton always launches as many as it declares.
    if dimensions == 1 && (least == most || is_triton(module)) {
        return (vec![[most, 1, 1]], ShapeSource::Ir);
    }
    // A bound that someone wrote is mostly the size itself.
    let likeliest = if most < MAX_WORKGROUP_SIZE { most } else { least.max(COMMON_SIZES[0]) };
    let fitted =
        array_lengths(module, reach, kernel).into_iter().flat_map(|edge| match dimensions {
            1 => vec![[edge, 1, 1]],
            _ => vec![[edge, edge, 1], [edge, 8, 1], [edge, 1, 1]],
        });
    let common = COMMON_SIZES.into_iter().flat_map(|size| arrangements(size, dimensions));
    let mut shapes = Vec::new();
    for shape in arrangements(likeliest, dimensions).chain(fitted).chain(common) {
        let is_allowed = product(shape).is_some_and(|size| (least..=most).contains(&size));
        if is_allowed && !shapes.contains(&shape) && shapes.len() < MOST_GUESSES {
            shapes.push(shape);
        }
    }
    (shapes, ShapeSource::Guessed)
}

/// Of the kernel's LDS arrays, which often have an element or a row for each work-item.
fn array_lengths(module: &Module, reach: &Reach, kernel: GlobalId) -> Vec<u32> {
    let length = |variable: GlobalId| match module.types[module.globals[variable].value_ty] {
        Type::Array { len: len @ 16.., .. } => len.try_into().ok(),
        _ => None,
    };
    variables_of(reach, kernel).into_iter().filter_map(length).take(2).collect()
}

fn product(shape: Shape) -> Option<u32> {
    shape
        .into_iter()
        .try_fold(1u32, u32::checked_mul)
        .filter(|items| (1..=MAX_WORKGROUP_SIZE).contains(items))
}

/// A cube, a square, rows of 32 and one row, as far as the kernel has such dimensions.
fn arrangements(size: u32, dimensions: usize) -> impl Iterator<Item = Shape> {
    let (edge, side) = (1 << (size.ilog2() / 3), 1 << (size.ilog2() / 2));
    let all = [
        ([size / edge / edge, edge, edge], 3),
        ([size / side, side, 1], 2),
        ([32, size / 32, 1], 2),
        ([size, 1, 1], 1),
    ];
    all.into_iter()
        .filter(move |&(shape, needs)| needs <= dimensions && product(shape) == Some(size))
        .map(|it| it.0)
}

fn required_shape(module: &Module, kernel: GlobalId) -> Option<Shape> {
    module.required_workgroup_shape(kernel).filter(|&shape| product(shape).is_some())
}

/// How many of x, y and z the kernel reads.
pub fn dimensions(module: &Module, calls: &CallGraph, kernel: GlobalId) -> usize {
    let mut most = 1;
    for body in calls.closure([kernel]).into_iter().filter_map(|it| module.globals[it].body()) {
        for &inst in &body.order {
            let Some(callee) = module.callee(body, inst).map(|it| &module.globals[it]) else {
                continue;
            };
            let is_library_id = || {
                ["get_local_id", "get_global_id"].iter().any(|it| callee.name.plain().contains(it))
            };
            let axis = || module.consts.int(body.args(inst).first()?.as_const()?);
            most = most.max(match callee.intrinsic() {
                Some(Intrinsic::WorkitemIdY) => 2,
                Some(Intrinsic::WorkitemIdZ) => 3,
                None if callee.body().is_none() && is_library_id() => {
                    axis().map_or(1, |it| it.clamp(0, 2) as usize + 1)
                }
                _ => 1,
            });
        }
    }
    most
}

//! Everything about one kernel that does not depend on the GPU.

use super::naming::means;
use super::stack::dynamic_stack;
use cranelift_entity::SecondaryMap;
use ldscope_llc::passes::lds::Frame;
use ldscope_llc::resources::launch::declared_launch;

use super::byte_map::{ByteMaps, KernelLds};
use super::demand::{Demand, LaunchLds};
use super::explain::{asan, errors, kernel as notes};
use super::launch::over_declared_size;
use super::model::{AsanBlock, Code, Diagnostic, Kernel, StrategyCost};
use super::places::Places;
use ldscope_gpu::launch::Registers;
use ldscope_ir::GlobalId;
use ldscope_llc::options::{Options, Strategy};
use ldscope_llc::passes::asan::Allocation;
use ldscope_llc::pipeline::{Compilation, FrameCost, Lowered};
use ldscope_llc::resources::frame::FinalFrame;
use ldscope_llc::resources::mentions::LdsMentions;
use ldscope_llc::resources::stack::Stacks;

pub struct Described {
    /// With no usages yet.
    pub kernel: Kernel,
    pub demand: Demand,
    pub frame: FinalFrame,
    pub diagnostics: Vec<Diagnostic>,
}

/// What one strategy would give each kernel, or why it is impossible.
struct Alternative {
    strategy: Strategy,
    frames: Result<Vec<FrameCost>, String>,
}

pub struct Kernels<'a> {
    compilation: &'a Compilation,
    places: &'a Places<'a>,
    mentions: &'a LdsMentions,
    stacks: &'a Stacks,
    options: &'a Options,
    maps: ByteMaps<'a>,
    /// Each kernel's position in the passes' lists. Shaders have none.
    positions: SecondaryMap<GlobalId, Option<usize>>,
    blocks: SecondaryMap<GlobalId, Option<&'a Allocation>>,
    /// Empty where the strategy makes no difference.
    alternatives: Vec<Alternative>,
    /// A sanitized module as it would be lowered without the sanitizer.
    plain: Option<(Compilation, LdsMentions)>,
}

impl<'a> Kernels<'a> {
    pub fn new(
        compilation: &'a Compilation,
        places: &'a Places<'a>,
        mentions: &'a LdsMentions,
        stacks: &'a Stacks,
        options: &'a Options,
    ) -> Self {
        let (mut positions, mut blocks) = (SecondaryMap::new(), SecondaryMap::new());
        for (position, reach) in compilation.lowered().reach.kernels.iter().enumerate() {
            positions[reach.kernel] = Some(position);
        }
        for block in compilation.sanitizer().into_iter().flat_map(|plan| &plan.blocks) {
            blocks[block.kernel] = Some(block);
        }
        let plain =
            (!blocks.is_empty()).then(|| compilation.without_sanitizer()).flatten().map(|plain| {
                let mentions = LdsMentions::new(plain.lowered().module);
                (plain, mentions)
            });
        let maps = ByteMaps::new(
            compilation.lowered().module,
            compilation.unlowered().1,
            places,
            options.dynamic_lds,
        );
        Self {
            compilation,
            places,
            mentions,
            stacks,
            options,
            maps,
            positions,
            blocks,
            alternatives: alternatives(compilation, places),
            plain,
        }
    }

    pub fn describe(&self, id: GlobalId) -> Described {
        let module = self.compilation.lowered().module;
        let frame = FinalFrame::new(module, self.mentions, id, self.compilation.abi());
        let regions = self.maps.frame(&self.lds(self.compilation.lowered(), id, &frame));
        let kernel = Kernel {
            name: self.places.names(id),
            at: self.places.location(id),
            last_line: module
                .source
                .line(module.globals[id].body().map_or(0, |body| body.span.end)),
            lds_bytes: frame.size,
            frame: regions,
            strategies: self.strategies(id, &frame),
            dynamic_stack: dynamic_stack(self.places, self.stacks, id),
            asan: self.blocks[id].map(|block| self.asan_block(block, &frame)),
            usages: Vec::new(),
        };
        let mut demand = self.demand(id, &kernel);
        let mut diagnostics = notes::frame_diagnostics(module, self.places, id, &frame);
        if kernel.uses_dynamic_lds() && self.options.dynamic_lds.is_none() {
            diagnostics.push(notes::dynamic_size_unknown(self.places, id));
        }
        if let Some((block, described)) = self.blocks[id].zip(kernel.asan.as_ref()) {
            diagnostics.push(asan::lowered(self.places, block, described));
        }
        let too_large = over_declared_size(&demand.launch, &self.places.code(id));
        diagnostics.extend(too_large.map(|warning| self.places.point(warning, id)));
        demand.is_in_doubt = diagnostics.iter().any(|found| found.code == Code::NotModelled);
        diagnostics.iter_mut().for_each(|found| found.kernel = Some(kernel.name.symbol.clone()));
        Described { kernel, demand, frame, diagnostics }
    }

    /// `None` where lowering does not lay the kernel's own variables out.
    pub fn planned_frame(&self, id: GlobalId) -> Option<&'a Frame> {
        let position = self.positions[id].filter(|_| self.blocks[id].is_none())?;
        self.compilation.lowered().plan.frames.get(position)
    }

    fn lds<'k>(
        &'k self,
        lowered: Lowered<'k>,
        id: GlobalId,
        finished: &'k FinalFrame,
    ) -> KernelLds<'k> {
        let position = self.positions[id];
        KernelLds {
            kernel: id,
            reach: position.map(|at| &self.compilation.unlowered().1.kernels[at]),
            shared: lowered.plan.module_struct.as_ref(),
            planned: position.and_then(|at| lowered.plan.frames.get(at)),
            finished,
        }
    }

    fn demand(&self, id: GlobalId, kernel: &Kernel) -> Demand {
        let possible = |cost: &StrategyCost| Some((cost.strategy, *cost.lds_bytes.as_ref().ok()?));
        let mut launch =
            self.options.launch(declared_launch(self.compilation.lowered().module, id));
        if self
            .options
            .registers_of
            .as_deref()
            .is_some_and(|name| !means(name, &kernel.name.symbol))
        {
            launch.registers = Registers::default();
        }
        Demand {
            name: kernel.name.symbol.clone(),
            lds_bytes: kernel.lds_bytes,
            launch_lds: match kernel.uses_dynamic_lds() {
                true => LaunchLds::given(self.options),
                false => LaunchLds::None,
            },
            dynamic_stack: kernel.dynamic_stack.is_some(),
            launch,

            by_strategy: kernel.strategies.iter().filter_map(possible).collect(),
            ..Demand::default()
        }
    }

    fn strategies(&self, id: GlobalId, finished: &FinalFrame) -> Vec<StrategyCost> {
        let Some(position) = self.positions[id] else {
            return Vec::new();
        };
        let cost = |Alternative { strategy, frames }: &Alternative| {
            let frame = frames.as_ref().map(|frames| &frames[position]);
            // Lowering leaves the input's own claim alone only where it allocates nothing.
            let claimed = |frame: &FrameCost| {
                if frame.size > 0 { frame.size } else { finished.claimed }
            };
            StrategyCost {
                strategy: *strategy,
                lds_bytes: frame
                    .map(|frame| {
                        finished.size_after(self.compilation.lowered().module, claimed(frame))
                    })
                    .map_err(String::clone),
                table_lookups: frame.map_or(0, |frame| frame.lookups),
            }
        };
        self.alternatives.iter().map(cost).collect()
    }

    fn asan_block(&self, block: &Allocation, sanitized: &FinalFrame) -> AsanBlock {
        let id = block.kernel;
        let plain = self.plain.as_ref().map(|(plain, mentions)| {
            let plain = plain.lowered();
            let mut finished = FinalFrame::new(plain.module, mentions, id, self.compilation.abi());
            // The structs of that build are not globals of this one.
            finished.fixed.clear();
            finished.dynamic.retain(|&variable| !plain.module.globals[variable].origin.is_added());
            (finished.size, self.maps.frame(&self.lds(plain, id, &finished)))
        });
        let (plain_lds_bytes, plain_frame) = plain.unzip();
        AsanBlock {
            bytes: block.static_bytes(),
            regions: self.maps.block(&self.lds(self.compilation.lowered(), id, sanitized), block),
            plain_lds_bytes,
            plain_frame: plain_frame.unwrap_or_default(),
        }
    }
}

fn alternatives(compilation: &Compilation, places: &Places) -> Vec<Alternative> {
    if !compilation.has_placement_choice() {
        return Vec::new();
    }
    let alternative = |&strategy| {
        let frames = compilation.frames_under(strategy, compilation.settings.rules);
        Alternative {
            strategy,
            frames: frames.map_err(|why| errors::refusal_among(places, &why).message),
        }
    };
    Strategy::ALL.iter().map(alternative).collect()
}

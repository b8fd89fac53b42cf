//! How to make a change in the language that the IR came from. `scripts/atomic-fixes.js` compiles
//! what these sentences advise.

use crate::report::model::Call;
use crate::report::model::FrontEnd;
use crate::report::model::Written;
use ldscope_base::words::{capitalized, code, list};
use ldscope_gpu::rules::Rules;
use ldscope_gpu::rules::atomics::{ClangPromises, FloatPermit};
use ldscope_ir::{AddrSpace, RmwOp};
use ldscope_llc::passes::atomic::facts::{Operation, ValueKind};
use ldscope_llc::passes::atomic::fix::Change;

const UNSAFE_FLAG_REACH: &str = "every float and double `atomicAdd`, `atomicSub`, `atomicMin` and `atomicMax` of the file takes its unsafe form, which loses updates to fine-grained memory on MI200";

impl Written {
    pub fn rules(&self) -> &'static Rules {
        Rules::of(self.llvm)
    }

    /// The ways to make all the changes, the advised one first.
    pub fn recipes(&self, changes: &[Change]) -> Vec<String> {
        let is_fence = self.facts.operation == Operation::Fence;
        match self.front_end {
            FrontEnd::Hip | FrontEnd::OpenCl if changes == [Change::NoFence] => Vec::new(),
            FrontEnd::Hip if is_fence => vec![hip_fence(changes)],
            FrontEnd::Hip => self.in_hip(changes),
            FrontEnd::OpenCl => vec![self.in_opencl(changes)],
            FrontEnd::Triton => {
                let is_float_add = self.facts.is(RmwOp::FAdd) && self.facts.value == ValueKind::F32;
                let as_buffer = (is_float_add && changes == [Change::NoFineGrained] && !self.facts.has_system_scope())
                    .then(|| "On gfx1100, Triton 3.9 uses a buffer atomic, with the same risk, where it knows that the tensor spans under 2 GB.".into());
                [in_triton(changes)].into_iter().chain(as_buffer).collect()
            }
            FrontEnd::PlainIr => Vec::new(),
        }
    }

    /// Whether the release's only guard against fine-grained memory may be the system scope.
    pub fn may_lose_its_guard(&self) -> bool {
        let floats_too = self.rules().atomics.float_permit == FloatPermit::Attribute;
        !self.rules().atomics.integers_need_promises
            && (self.facts.is_min_or_max() || floats_too && self.facts.is_float())
    }

    /// What to call for an `atomicrmw` with this operation.
    pub fn builtin(&self, op: RmwOp) -> String {
        let name = match op {
            RmwOp::FAdd => "add",
            RmwOp::FSub => "sub",
            RmwOp::FMax | RmwOp::UMax => "max",
            RmwOp::FMin | RmwOp::UMin => "min",
            _ => op.keyword(),
        };
        let has_builtin = ["add", "sub", "max", "min", "and", "or", "xor"].contains(&name);
        match self.front_end {
            FrontEnd::Hip if has_builtin => format!("__hip_atomic_fetch_{name}"),
            FrontEnd::OpenCl if has_builtin => format!("__opencl_atomic_fetch_{name}"),
            FrontEnd::Triton if has_builtin && name != "sub" => format!("tl.atomic_{name}"),
            _ => format!("atomicrmw {}", op.keyword()),
        }
    }

    /// Clang's builtin for the add of a 16-bit pair. It makes every promise itself, at agent scope.
    pub fn packed_builtin(&self, changes: &[Change]) -> String {
        let memory = match self.facts.space {
            AddrSpace::LOCAL => "ds",
            AddrSpace::FLAT if !changes.contains(&Change::GlobalPointer) => "flat",
            _ => "global",
        };
        let is_half = matches!(self.facts.value, ValueKind::Half | ValueKind::HalfPair);
        format!(
            "__builtin_amdgcn_{memory}_atomic_fadd_{}",
            if is_half { "v2f16" } else { "v2bf16" }
        )
    }

    fn in_hip(&self, changes: &[Change]) -> Vec<String> {
        let is_pair = matches!(self.facts.value, ValueKind::HalfPair | ValueKind::BfloatPair);
        let options = clang_options(changes);
        if is_pair && (!options.is_empty() || changes.contains(&Change::GlobalPointer)) {
            let builtin = self.packed_builtin(changes);
            return vec![format!(
                "Call `{builtin}`, which has agent scope and promises no fine-grained memory."
            )];
        }
        if self.rules().atomics.clang == ClangPromises::Flag
            && (!options.is_empty() || changes.contains(&Change::UnsafeAttribute))
        {
            return vec![self.with_old_clang(changes)];
        }
        match &self.call {
            Call::Builtin => vec![sentence("", &builtin_steps(changes, HIP_ARGUMENTS))],
            Call::Wrapper(name) => self.for_wrapper(name, changes),
            Call::Unknown => {
                let mut recipes = vec![sentence(
                    "If the source calls a builtin, ",
                    &builtin_steps(changes, HIP_ARGUMENTS),
                )];
                if let Some(name) = self.likely_wrapper() {
                    let for_wrapper = self.for_wrapper(&name, changes).join(" ");
                    recipes.push(format!("If it calls {} or its kin: {for_wrapper}", code(&name)));
                }
                recipes
            }
        }
    }

    fn for_wrapper(&self, name: &str, changes: &[Change]) -> Vec<String> {
        let (wrapper, options) = (code(name), clang_options(changes));
        if let ([Change::AgentScope], Some(plain)) = (changes, name.strip_suffix("_system")) {
            return vec![format!("Call {} in place of {wrapper}.", code(plain))];
        }
        let Some(builtin) = self.own_builtin() else {
            return vec![format!(
                "{wrapper} fixes its own scope and promises, so only the IR can be changed."
            )];
        };
        let stays_wide = self.facts.has_system_scope() && !changes.contains(&Change::AgentScope);
        let scope = if stays_wide { "SYSTEM" } else { "AGENT" };
        let around =
            if options.is_empty() { String::new() } else { format!(", in {}", block(&options)) };
        let defaults = match self.rules().atomics.clang {
            ClangPromises::Attribute => {
                " By default the builtin promises both no fine-grained and no remote memory."
            }
            ClangPromises::Flag => "",
        };
        let mut recipes = vec![format!(
            "Attributes and `-fno-atomic-*` flags do not reach inside {wrapper}, so call `{builtin}(p, v, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_{scope})` in its place{around}.{defaults}"
        )];
        if self.facts.is(RmwOp::FAdd) && !self.facts.has_system_scope() {
            recipes.push("Or call `unsafeAtomicAdd`, which also promises no fine-grained or remote memory, and allows flushed denormals.".into());
        }
        if changes.iter().all(|change| matches!(change, Change::NoFineGrained | Change::NoRemote)) {
            recipes.push("Or compile with `-D__HIP_ATOMIC_BACKWARD_COMPAT=0`, which promises no fine-grained and no remote memory for every wrapper in the file.".into());
        }
        if changes.contains(&Change::IgnoreDenormals) {
            recipes.push(format!("Beware of `-munsafe-fp-atomics` and `-fatomic-ignore-denormal-mode`: with either, {UNSAFE_FLAG_REACH}."));
        }
        recipes
    }

    /// Before `[[clang::atomic]]`, one flag made all the promises, and only for floats.
    fn with_old_clang(&self, changes: &[Change]) -> String {
        if !self.facts.is_float() {
            return "This clang cannot make the promise for an integer atomic; clang 21 and later make it by default.".into();
        }
        let scope =
            if changes.contains(&Change::AgentScope) { " Also use agent scope." } else { "" };
        let reach = match self.front_end {
            FrontEnd::Hip => format!(" With it, {UNSAFE_FLAG_REACH}."),
            _ => String::new(),
        };
        format!(
            "Compile with `-munsafe-fp-atomics`, which promises no fine-grained memory and allows flushed denormals for every float atomic of the file.{reach}{scope}"
        )
    }

    fn in_opencl(&self, changes: &[Change]) -> String {
        let promises =
            !clang_options(changes).is_empty() || changes.contains(&Change::UnsafeAttribute);
        if promises && self.rules().atomics.clang == ClangPromises::Flag {
            return self.with_old_clang(changes);
        }
        let mut steps = builtin_steps(changes, OPENCL_ARGUMENTS);
        if let Some(builtin) = self.own_builtin().filter(|_| promises) {
            steps.insert(0, format!("call `{builtin}` directly, since attributes do not reach inside the library's functions"));
        }
        sentence("", &steps)
    }

    fn own_builtin(&self) -> Option<String> {
        let Operation::Rmw(op) = self.facts.operation else {
            return None;
        };
        Some(self.builtin(op)).filter(|name| name.starts_with("__"))
    }

    fn likely_wrapper(&self) -> Option<String> {
        let builtin = self.own_builtin()?;
        let suffix = if self.facts.has_system_scope() { "_system" } else { "" };
        Some(format!("atomic{}{suffix}", capitalized(builtin.rsplit('_').next()?)))
    }
}

/// How a language names agent scope, workgroup scope and the relaxed ordering.
type Arguments = [&'static str; 3];

const HIP_ARGUMENTS: Arguments =
    ["__HIP_MEMORY_SCOPE_AGENT", "__HIP_MEMORY_SCOPE_WORKGROUP", "__ATOMIC_RELAXED"];
const OPENCL_ARGUMENTS: Arguments =
    ["memory_scope_device", "memory_scope_work_group", "memory_order_relaxed"];
const TRITON_ARGUMENTS: Arguments = ["scope=\"gpu\"", "scope=\"cta\"", "sem=\"relaxed\""];

fn argument_step(change: Change, [agent, workgroup, relaxed]: Arguments) -> Option<String> {
    let argument = match change {
        Change::AgentScope => agent,
        Change::WorkgroupScope => workgroup,
        Change::Monotonic | Change::NoFence => relaxed,
        _ => return None,
    };
    Some(format!("pass `{argument}`"))
}

fn builtin_steps(changes: &[Change], arguments: Arguments) -> Vec<String> {
    let options = clang_options(changes);
    let mut steps: Vec<_> = changes.iter().filter_map(|&it| argument_step(it, arguments)).collect();
    if changes.contains(&Change::GlobalPointer) {
        steps.push("cast the pointer to `__attribute__((address_space(1))) T *`".into());
    }
    if !options.is_empty() {
        steps.push(format!("put the call in {}", block(&options)));
    }
    steps
}

fn hip_fence(changes: &[Change]) -> String {
    let (call, scope) = match changes {
        [Change::AgentScope] => ("__threadfence", "agent"),
        _ => ("__threadfence_block", "workgroup"),
    };
    format!("Call `{call}()`, or pass `\"{scope}\"` to `__builtin_amdgcn_fence`.")
}

fn in_triton(changes: &[Change]) -> String {
    let steps: Option<Vec<_>> =
        changes.iter().map(|&it| argument_step(it, TRITON_ARGUMENTS)).collect();
    steps.map_or_else(
        || "Triton cannot make this promise. Dump the kernel with `TRITON_KERNEL_DUMP=1`, copy the edited `.llir` to a folder of the same name under `TRITON_OVERRIDE_DIR`, and run with `TRITON_KERNEL_OVERRIDE=1`.".into(),
        |steps| sentence("", &steps),
    )
}

fn clang_options(changes: &[Change]) -> Vec<&'static str> {
    let option = |change: &Change| match change {
        Change::NoFineGrained => Some("no_fine_grained_memory"),
        Change::NoRemote => Some("no_remote_memory"),
        Change::IgnoreDenormals => Some("ignore_denormal_mode"),
        _ => None,
    };
    changes.iter().filter_map(option).collect()
}

fn block(options: &[&str]) -> String {
    format!("a `[[clang::atomic({})]] {{ … }}` block", options.join(", "))
}

fn sentence(lead: &str, steps: &[String]) -> String {
    capitalized(&format!("{lead}{}.", list(steps)))
}

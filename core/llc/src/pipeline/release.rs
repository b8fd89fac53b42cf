//! Settles which release of LLVM the passes follow.

use ldscope_gpu::Llvm;
use ldscope_gpu::rules::Rules;
use ldscope_ir::{MdOperand, Module};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Release {
    /// The release that was asked for or found. Its passes may not be modelled.
    pub named: Llvm,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Evidence {
    /// The options name it.
    Chosen,
    /// `!llvm.ident` names a clang of this major version.
    Clang {
        major: u32,
        /// It was built from the branch that led to the release, so it may behave as the one before.
        is_snapshot: bool,
    },
    /// This version of Triton wrote the input.
    Triton(String),
    None,
}

impl Release {
    /// `triton` is the version of Triton that wrote the module, where a file beside it says so.
    pub fn of(module: &Module, chosen: Llvm, triton: Option<&str>) -> Self {
        match chosen {
            Llvm::Auto => triton
                .and_then(Self::of_triton)
                .or_else(|| Self::of_clang(module))
                .unwrap_or_else(Self::unknown),
            _ => Self { named: chosen, evidence: Evidence::Chosen },
        }
    }

    /// For input that says nothing of its compiler.
    pub fn unknown() -> Self {
        Self { named: Rules::for_passes(Llvm::Auto).llvm, evidence: Evidence::None }
    }

    /// The release that wrote the input, if that is what settled this one.
    pub fn writer(&self) -> Option<Llvm> {
        matches!(self.evidence, Evidence::Clang { .. } | Evidence::Triton(_)).then_some(self.named)
    }

    pub fn rules(&self) -> &'static Rules {
        Rules::for_passes(self.named)
    }

    /// Linking keeps each module's name. Device libraries are never newer than their compiler.
    fn of_clang(module: &Module) -> Option<Self> {
        let version = |&node| {
            let &MdOperand::String(name) = module.node_operands(node).first()? else {
                return None;
            };
            let (_, version) = name.split_once("clang version ")?;
            let (major, rest) = version.split_once('.')?;
            Some((major.parse::<u32>().ok()?, rest.starts_with("0.0")))
        };
        let (major, is_snapshot) = module.metadata.idents.iter().filter_map(version).max()?;
        let evidence = Evidence::Clang { major, is_snapshot };
        Some(Self { named: Rules::nearest_to(major), evidence })
    }

    /// Triton ships snapshots. That of 3.5 calls itself 22, but compiles atomics as 21 does.
    pub fn of_triton(version: &str) -> Option<Self> {
        let mut numbers = version.split('.').map(str::parse::<u32>);
        let major = match (numbers.next()?.ok()?, numbers.next()?.ok()?) {
            (3, 3..=5) => 21,
            (3, 6) => 22,
            (3, 7..=8) => 23,
            (3, 9..) | (4.., _) => 24,
            _ => return None,
        };
        Some(Self {
            named: Rules::nearest_to(major),
            evidence: Evidence::Triton(version.to_owned()),
        })
    }
}

//! Which processors load the code that is compiled for a generic one.

use super::{GPUS, Gpu};

impl Gpu {
    /// The generic processor whose code this one loads.
    pub fn generic(&self) -> Option<&'static Gpu> {
        let family = match self.family? {
            "CDNA4" => "CDNA3",
            "RDNA3.5" => "RDNA3",
            family => family,
        };
        let is_generic = |gpu: &Gpu| gpu.name.ends_with("-generic");
        GPUS.iter().find(|gpu| is_generic(gpu) && gpu.family == Some(family) && !is_generic(self))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_processor_loads_the_generic_code_of_its_family_only() {
        for (gpu, generic) in [
            ("gfx906", Some("gfx9-generic")),
            ("gfx908", None),
            ("gfx90a", None),
            ("gfx950", Some("gfx9-4-generic")),
            ("gfx1013", Some("gfx10-1-generic")),
            ("gfx1151", Some("gfx11-generic")),
            ("gfx1201", Some("gfx12-generic")),
            ("gfx1250", Some("gfx12-5-generic")),
            ("gfx11-generic", None),
        ] {
            assert_eq!(crate::find(gpu).unwrap().generic().map(|it| it.name), generic, "{gpu}");
        }
    }
}

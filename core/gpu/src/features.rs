//! Lists of features, such as `+wavefrontsize64,-cumode`.

use crate::Mode;

/// Each feature of a `"target-features"` list, and whether it is turned on. Later entries win.
pub(crate) fn switches(list: &str) -> impl DoubleEndedIterator<Item = (&str, bool)> {
    list.split(',').filter_map(|entry| match entry.split_at_checked(1)? {
        ("+", name) => Some((name, true)),
        ("-", name) => Some((name, false)),
        _ => None,
    })
}

/// Whether the list turns a feature on or off; `None` if it does not name it.
pub fn switch(list: &str, feature: &str) -> Option<bool> {
    switches(list).rfind(|&(name, _)| name == feature).map(|(_, on)| on)
}

/// What a function asks for. A GPU that has no such choice ignores the request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features {
    pub wave_size: Option<u32>,
    pub mode: Option<Mode>,
}

impl Features {
    /// These requests, and those of `own` where these make none.
    pub fn or(self, own: Self) -> Self {
        Self { wave_size: self.wave_size.or(own.wave_size), mode: self.mode.or(own.mode) }
    }

    pub fn parse(list: &str) -> Self {
        let mut features = Self::default();
        for switch in switches(list) {
            match switch {
                ("wavefrontsize32", true) => features.wave_size = Some(32),
                ("wavefrontsize64", true) => features.wave_size = Some(64),
                ("wavefrontsize64", false) if features.wave_size == Some(64) => {
                    features.wave_size = None
                }
                ("cumode", true) => features.mode = Some(Mode::Cu),
                ("cumode", false) => features.mode = Some(Mode::Wgp),
                _ => {}
            }
        }
        features
    }
}

//! A launch belongs to one kernel. That of the kernel in view stands among the document's options.

use std::mem::take;

use super::{Document, Fields, Settings, field, parse_fields, write_fields};

const SIZES: &[&str] = &["dynamic-lds", "workgroup-size"];
const REGISTERS: &[&str] = &["vgprs", "agprs", "sgprs"];

/// The options for every kernel of a piece of work.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Launches {
    /// For the kernels that have no launch of their own.
    pub common: Settings,
    pub own: Vec<Launched>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Launched {
    pub build: u32,
    pub kernel: String,
    pub settings: Settings,
}

impl Settings {
    /// Removes the options that would be false of another kernel, and returns them.
    pub fn take_launch(&mut self) -> Fields {
        let name_their_kernel = !self.get("registers-of").is_empty();
        let registers = if name_their_kernel { &[] } else { REGISTERS };
        self.take(&[SIZES, registers].concat())
    }

    fn extend(&mut self, others: &Self) {
        others.iter().for_each(|(name, value)| self.set(name, value));
    }
}

impl Document {
    /// Brings a kernel into view, with the launch that it had, or else with `usual`.
    pub fn turn_to(&mut self, build: u32, kernel: &str, usual: Fields) {
        let (earlier_build, earlier) = (self.build, self.kernel.replace(kernel.to_owned()));
        self.build = build;
        let Some(earlier) = earlier.filter(|name| (earlier_build, &**name) != (build, kernel))
        else {
            return;
        };
        let mut launch = self.settings.take_launch();
        let run = [
            ("workgroups", take(&mut self.workgroups)),
            ("arguments", write_fields(&take(&mut self.arguments).0)),
        ];
        let run = run.into_iter().filter(|(_, value)| !value.is_empty());
        launch.extend(run.map(|(name, value)| (name.to_owned(), value)));
        if launch != usual {
            self.launches.push((format!("{earlier_build}/{earlier}"), write_fields(&launch)));
        }

        let key = format!("{build}/{kernel}");
        let kept = self.launches.extract_if(.., |(other, _)| *other == key).last();
        let given = Self::new("", &kept.map_or(usual, |(_, launch)| parse_fields(&launch)));
        self.settings.extend(&given.settings);
        (self.workgroups, self.arguments) = (given.workgroups, given.arguments);
    }

    /// The options that hold for every kernel, without the choice of GPUs.
    pub fn common_settings(&self) -> Settings {
        let mut common = self.settings.clone();
        common.set("gpu", "");
        common.take_launch();
        common
    }

    /// What was typed for one kernel, as the options of its run.
    pub fn launch_of(&self, build: u32, kernel: &str) -> Fields {
        if (self.build, self.kernel.as_deref()) == (build, Some(kernel)) {
            return self.run_options();
        }
        let kept = field(&self.launches, &format!("{build}/{kernel}"));
        kept.map(|launch| Self::new("", &parse_fields(launch)).run_options()).unwrap_or_default()
    }

    /// Those of the kernel in view.
    pub fn run_options(&self) -> Fields {
        let numbers = self.arguments.iter().map(|(at, value)| format!("{at}={value}"));
        let mut launch = Settings(self.settings.clone().take_launch());
        launch.set("workgroups", &self.workgroups);
        launch.set("args", &Vec::from_iter(numbers).join(","));
        launch.0
    }

    /// Without the choice of GPUs, since a table of kernels has its own.
    pub fn all_launches(&self) -> Launches {
        let (common, in_view) =
            (self.common_settings(), Settings(self.settings.clone().take_launch()));
        let others = self.launches.iter().filter_map(|(key, launch)| {
            let (build, kernel) = key.split_once('/')?;
            Some((build.parse().ok()?, kernel, Self::new("", &parse_fields(launch)).settings))
        });
        let all = others.chain(self.kernel.as_deref().map(|kernel| (self.build, kernel, in_view)));
        let launched = |(build, kernel, launch): (u32, &str, Settings)| {
            let mut settings = common.clone();
            settings.extend(&launch);
            let is_own = settings != common && settings.options().is_ok();
            is_own.then(|| Launched { build, kernel: kernel.to_owned(), settings })
        };
        Launches { own: all.filter_map(launched).collect(), common }
    }
}

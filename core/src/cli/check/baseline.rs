//! The findings that a project lives with, as `--save-baseline` writes them.

use ldscope_report::report::check::allow::{Baseline, Fingerprint, Place};
use ldscope_report::report::model::Code;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct SavedBaseline {
    /// The version of this format.
    ldscope_baseline: u32,
    allowed: Vec<Allowed>,
}

#[derive(Serialize, Deserialize)]
struct Allowed {
    /// Text, so that a code of another release does no harm.
    code: String,
    #[serde(flatten)]
    place: SavedPlace,
    count: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum SavedPlace {
    Source { file: String, text: String },
    Kernel { kernel: String },
}

impl SavedBaseline {
    const VERSION: u32 = 1;

    pub fn write(baseline: Baseline) -> String {
        let allowed = baseline.into_iter().map(|(Fingerprint { code, place }, count)| {
            let place = match place {
                Place::Source { file, text } => SavedPlace::Source { file, text },
                Place::Kernel(kernel) => SavedPlace::Kernel { kernel },
            };
            Allowed { code: code.name().to_owned(), place, count }
        });
        let saved = Self { ldscope_baseline: Self::VERSION, allowed: allowed.collect() };
        serde_json::to_string_pretty(&saved).expect("it has no map") + "\n"
    }

    pub fn read(text: &str) -> Result<Baseline, String> {
        let json: serde_json::Value = serde_json::from_str(text).map_err(|it| it.to_string())?;
        match json["ldscope_baseline"].as_u64() {
            None => return Err("it was not written by `--save-baseline`".into()),
            Some(version) if version != u64::from(Self::VERSION) => {
                return Err(format!(
                    "its format is {version}, and this ldscope reads {}",
                    Self::VERSION
                ));
            }
            Some(_) => {}
        }
        let mut baseline = Baseline::new();
        for Allowed { code, place, count } in
            Self::deserialize(json).map_err(|it| it.to_string())?.allowed
        {
            let Ok(code) = code.parse::<Code>() else { continue };
            let place = match place {
                SavedPlace::Source { file, text } => Place::Source { file, text },
                SavedPlace::Kernel { kernel } => Place::Kernel(kernel),
            };
            let allowed = baseline.entry(Fingerprint { code, place }).or_default();
            *allowed = allowed.saturating_add(count);
        }
        Ok(baseline)
    }
}

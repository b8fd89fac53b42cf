//! What the two code panes show: their rows, folds and tokens. web/js/panes only draws it.

mod folds;
mod layout;
mod rows;

pub use self::layout::{Layout, Shown};

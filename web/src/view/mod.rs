//! The parts that the page and the demo are drawn from. They only draw.

pub mod atomics;
mod bank_picture;
pub mod blocks;
mod byte_map;
mod bytes;
pub mod code;
pub mod details;
pub mod gpu_picker;
pub mod gpu_table;
mod kernel_picker;
pub mod listings;
mod marks;
pub mod notes;
pub mod occupancy;
pub mod options;
mod plot;
mod prose;
mod run;
mod search_menu;
mod strategies;
pub mod summary;
mod timeline;
mod viewer;
pub mod widgets;
pub mod words;

/// The values of `data-theme`, the default first.
pub const THEMES: [&str; 3] = ["auto", "light", "dark"];

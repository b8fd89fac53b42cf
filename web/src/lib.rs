//! The ldscope page, its embeddable demo and its JavaScript API.

//! LLVM bitcode, which only a compiler can read. Its table of strings tells whose it is.

use super::Problem;
use super::bytes::Window;

const MAGIC: &[u8] = b"BC\xc0\xde";
const WRAPPER: &[u8] = b"\xde\xc0\x17\x0b";

const STRINGS_BLOCK: u64 = 23;
const SYMBOLS_BLOCK: u64 = 25;
/// A module has four or five outer blocks.
const MOST_BLOCKS: usize = 16;
const MOST_STRING_BYTES: u64 = 16 << 20;

pub fn is_bitcode(head: &[u8]) -> bool {
    head.starts_with(MAGIC) || head.starts_with(WRAPPER)
}

pub fn not_read() -> Problem {
    Problem::unread(
        "it is LLVM bitcode; name it to have it compiled, or turn it into text: \
         `llvm-dis kernel.bc -o kernel.ll`",
    )
}

pub fn may_be_for_gpu(window: Window) -> bool {
    let names_gpu = |strings: Vec<u8>| memchr::memmem::find(&strings, b"-amd-").is_some();
    strings_with_triple(window).is_none_or(names_gpu)
}

/// The triple is among the strings if there is a table of symbols, as in all that clang writes.
/// Each outer block starts with a word that holds its kind, and one that counts its words.
fn strings_with_triple(window: Window) -> Option<Vec<u8>> {
    let (mut rest, mut has_symbols) = (window.after(MAGIC.len() as u64), false);
    for _ in 0..MOST_BLOCKS {
        let header = rest.number(0, 8).ok()?;
        let (kind, size) = (header >> 2 & 0xff, (header >> 32) * 4);
        if kind == STRINGS_BLOCK && has_symbols && size <= MOST_STRING_BYTES {
            return rest.after(8).head(size as usize).ok();
        }
        has_symbols |= kind == SYMBOLS_BLOCK;
        rest = rest.after(8 + size);
    }
    None
}

//! Fuzzes the reader of share links.
#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ldscope_protocol::share::{read, write};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    // As a whole fragment, and as the compressed text within one, which random text would seldom reach.
    let wrapped = format!("v=1&ir={}", URL_SAFE_NO_PAD.encode(bytes));
    for fragment in [&*String::from_utf8_lossy(bytes), &wrapped] {
        let Ok(link) = read(fragment) else { continue };
        if let Ok(shared_again) = write(&link.text, &link.fields) {
            assert_eq!(read(&shared_again), Ok(link));
        }
    }
});

//! Fuzzes the decoder and the reader of assembly: neither panics, and they agree with each other.
#![no_main]

use ldscope_isa::{Assembler, Decoder, InstructionSet, parse};
use libfuzzer_sys::fuzz_target;

const GPUS: [&str; 8] =
    ["gfx900", "gfx908", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1250"];

fuzz_target!(|bytes: &[u8]| {
    let set = InstructionSet::of(GPUS[bytes.len() % 8], [32, 64][bytes.len() / 8 % 2]).unwrap();
    let decoder = Decoder::new(set);
    for at in (0..bytes.len().min(64)).step_by(4) {
        let Ok(decoded) = decoder.decode(&bytes[at..]) else { continue };
        assert_eq!(decoder.skim(&bytes[at..]), Ok((decoded.opcode, decoded.size.into())));
        // Only some forms of an interpolation have their operands read.
        if decoded.opcode.name().starts_with("v_interp") {
            continue;
        }
        // Bytes can name registers past the last, which text cannot.
        if let Ok(parsed) = parse(set, &decoded.to_string(), &|_: &str| None) {
            let registers = |it: &ldscope_isa::Instruction| {
                Vec::from_iter(it.operands.iter().filter_map(|it| it.registers()))
            };
            assert_eq!(
                (parsed.opcode, registers(&parsed)),
                (decoded.opcode, registers(&decoded)),
                "{decoded}"
            );
        }
    }

    let (text, mut assembler) = (String::from_utf8_lossy(bytes), Assembler::new(set));
    let assembled =
        text.lines().zip(1..).try_for_each(|(line, number)| assembler.line(number, line));
    let Ok(program) = assembled.and_then(|()| assembler.finish()) else { return };
    for segment in program.segments.iter().filter(|it| it.is_code) {
        for address in (segment.address..segment.address + segment.size.min(1024)).step_by(4) {
            _ = program
                .instruction(set, address)
                .map(|it| it.to_string())
                .map_err(|it| it.to_string());
        }
    }
});

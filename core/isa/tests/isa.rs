use ldscope_isa::{Assembler, Decoder, Error, InstructionSet, Program, evaluate, parse};

fn set(gpu: &str) -> InstructionSet {
    InstructionSet::of(gpu, 32).unwrap()
}

fn bytes(words: &str) -> Vec<u8> {
    words.split(' ').flat_map(|it| u32::from_str_radix(it, 16).unwrap().to_le_bytes()).collect()
}

fn encodings() -> impl Iterator<Item = (InstructionSet, &'static str, Vec<u8>)> {
    include_str!("encodings.tsv").lines().skip(1).map(|line| {
        let [gpu, text, words] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        (set(gpu), text, bytes(words))
    })
}

fn reprinted(text: &str) -> String {
    let symbols = |name: &str| (name == "base").then_some(8);
    parse(set("gfx942"), text, &symbols).map_or_else(|error| error.to_string(), |it| it.to_string())
}

fn assembled(text: &str) -> Program {
    let mut assembler = Assembler::new(set("gfx942"));
    text.lines().zip(1..).for_each(|(line, number)| assembler.line(number, line).unwrap());
    assembler.finish().unwrap()
}

fn shown(program: &Program, address: u64) -> String {
    program
        .instruction(set("gfx942"), address)
        .map_or_else(|error| error.to_string(), |it| it.to_string())
}

#[test]
fn bytes_and_text_give_the_instruction_that_llvm_shows() {
    for (set, text, bytes) in encodings() {
        let decoded = Decoder::new(set).decode(&bytes).unwrap();
        let parsed = parse(set, text, &|_: &str| None).unwrap();
        for instruction in [&decoded, &parsed] {
            assert_eq!(
                (instruction.to_string(), usize::from(instruction.size)),
                (text.into(), bytes.len())
            );
        }
        assert_eq!(decoded.operands, parsed.operands, "{text}");
    }
}

#[test]
fn an_operand_is_no_wider_than_its_register() {
    // `s_mov_b64 m0, s[0:1]` and `s_load_dwordx4 vcc, s[0:1], 0`
    for words in ["befc0100", "c00a1a80 00000000"] {
        assert!(Decoder::new(set("gfx942")).decode(&bytes(words)).is_err(), "{words}");
    }
}

#[test]
fn an_instruction_that_is_cut_short_is_refused() {
    for (set, text, bytes) in encodings().filter(|it| it.2.len() < 16) {
        assert!(Decoder::new(set).decode(&bytes[..bytes.len() - 1]).is_err(), "{text}");
    }
    let error = Decoder::new(set("gfx942")).decode(&[0xff; 4]).unwrap_err();
    assert_eq!(error.to_string(), "`0xffffffff` is no instruction of this GPU");
}

#[test]
fn a_lane_mask_is_as_wide_as_the_wave() {
    let shown = |wave_size| {
        let decoder = Decoder::new(InstructionSet::of("gfx1100", wave_size).unwrap());
        decoder.decode(&bytes("7c940300")).unwrap().to_string()
    };
    assert_eq!(shown(32), "v_cmp_eq_u32_e32 vcc_lo, v0, v1");
    assert_eq!(shown(64), "v_cmp_eq_u32_e32 vcc, v0, v1");
}

#[test]
fn hand_written_spellings_are_read() {
    for (written, usual) in [
        (
            "ds_read_b64 v[base+2 : base+3] v[base], offset:4*(base+1)",
            "ds_read_b64 v[10:11], v8 offset:36",
        ),
        ("s_waitcnt vmcnt(0) & lgkmcnt(1)", "s_waitcnt vmcnt(0) lgkmcnt(1)"),
        ("s_waitcnt 0xc07f", "s_waitcnt lgkmcnt(0)"),
        ("v_add_f32 v0, neg(abs(v1)), -2.5", "v_add_f32 v0, -|v1|, -2.5"),
        ("v_accvgpr_read v0, acc[3]", "v_accvgpr_read_b32 v0, a3"),
    ] {
        assert_eq!(reprinted(written), usual);
    }
}

#[test]
fn bad_text_says_what_is_wrong() {
    for (text, message) in [
        ("v_frob v0", "`v_frob` is no instruction that ldscope knows"),
        ("s_mov_b32 s0, other", "`other` is not defined in this file"),
        ("s_mov_b32 s200, 0", "expected a register's number, but found `s200,`"),
        ("v_mov_b32 v[1, 0", "expected `]`, but found `,`"),
        ("s_mov_b32 s0, 1/0", "expected a divisor other than 0, but found `0`"),
    ] {
        assert_eq!(reprinted(text), message);
    }
    assert!(evaluate(&"(".repeat(100_000), &|_: &str| None).is_err());
}

#[test]
fn or_binds_tighter_than_plus() {
    assert_eq!(evaluate("1 + 1 | 2 << 1", &|_: &str| None), Ok(6));
}

#[test]
fn labels_and_relocations_reach_forward() {
    let program = assembled(
        "k: s_getpc_b64 s[0:1]
            s_add_u32 s0, s0, f@rel32@lo+4 ; a comment
            s_cbranch_scc0 .Lend
            s_nop 0
         .Lend: s_endpgm
         .p2align 8
         f: s_setpc_b64 s[30:31]",
    );
    assert_eq!(shown(&program, 4), "s_add_u32 s0, s0, 0xfc");
    assert_eq!(program.instruction(set("gfx942"), 12).unwrap().target(12), Some(20));
    assert_eq!(program.written_at(256), Some((7, "s_setpc_b64 s[30:31]")));
    assert_eq!(program.instruction(set("gfx942"), 260), Err(Error::OutsideCode));
}

#[test]
fn a_name_means_what_it_was_last_set_to() {
    let program = assembled("n = 1\n v_mov_b32 v[n], 0\n .set n, n + 1\n v_mov_b32 v[n], 0");
    assert_eq!([0, 4].map(|at| shown(&program, at)), ["v_mov_b32 v1, 0", "v_mov_b32 v2, 0"]);
}

#[test]
fn data_is_laid_out_with_the_addresses_in_it() {
    let program = assembled(
        ".rodata\n .short 1, 2\n .asciz \"a;\\001\"\n .long end - 1\n .text\n s_nop 0\n end:",
    );
    assert_eq!(program.segments[1].bytes, b"\x01\0\x02\0a;\x01\0\x03\0\0\0");
}

#[test]
fn a_listing_keeps_its_addresses() {
    let program = assembled(
        "0000000000001600 <k>:\n\
         \ts_cbranch_execz 2        // 000000001600: BF880002 <k+0xc>\n\
         \ts_mov_b32 s0, 1          // 000000001604: BE8000FF 00000001\n\
         \ts_endpgm                 // 00000000160C: BF810000",
    );
    assert_eq!(program.symbol("k").unwrap().address, 0x1600);
    assert_eq!(shown(&program, 0x160c), "s_endpgm");
}

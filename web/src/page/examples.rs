//! The gallery. Each example is static/examples/NAME.ll, and only the first is built in.

use ldscope_protocol::document::{Document, Tab, parse_fields};

use super::shelf::{Label, Record};

pub struct Example {
    pub name: &'static str,
    pub title: &'static str,
    /// What to notice.
    pub notice: &'static str,
    /// Its options and selection, as in a share link.
    fields: &'static str,
    tab: Tab,
}

impl Example {
    pub fn record(&self, text: &str) -> Record {
        let mut document = Document::new(text, &parse_fields(self.fields));
        document.view.tab = Some(self.tab);
        Record {
            document,
            label: Label { example: Some(self.name.to_owned()), ..Label::default() },
        }
    }
}

pub const FIRST: &Example = &GALLERY[0].1[0];
pub const FIRST_TEXT: &str = include_str!("../../../static/examples/tour.ll");

pub fn all() -> impl Iterator<Item = &'static Example> {
    GALLERY.iter().flat_map(|(_, examples)| *examples)
}

pub fn named(name: &str) -> Option<&'static Example> {
    all().find(|example| example.name == name)
}

pub const GALLERY: &[(&str, &[Example])] = &[
    (
        "LDS lowering",
        &[
            Example {
                name: "tour",
                title: "A first look",
                notice: "Three variables become one frame, and the `fmax` becomes a loop. Edit \
                         the IR, or paste your own.",
                fields: "",
                tab: Tab::Bytes,
            },
            Example {
                name: "hybrid",
                title: "The hybrid strategy",
                notice: "One variable goes into the module struct, one into a table and one \
                         into its kernel’s frame. Select each to see why.",
                fields: "",
                tab: Tab::Bytes,
            },
            Example {
                name: "module-strategy",
                title: "The module strategy charges every kernel",
                notice: "Each kernel pays for a buffer that it never reaches. Under `hybrid` \
                         they all fit.",
                fields: "strategy=module",
                tab: Tab::Strategies,
            },
            Example {
                name: "indirect-call",
                title: "An indirect call",
                notice: "A kernel with 20 KiB of its own inherits 48 KiB from a function that \
                         it never calls.",
                fields: "",
                tab: Tab::Bytes,
            },
            Example {
                name: "constant-expressions",
                title: "Constant expressions",
                notice: "The expression that involves LDS becomes instructions, and the other \
                         stays. Step through the passes.",
                fields: "",
                tab: Tab::Bytes,
            },
            Example {
                name: "dynamic-lds",
                title: "Dynamic LDS",
                notice: "A callee’s alignment pads 20 static bytes to 64, and both dynamic \
                         arrays start there.",
                fields: "dynamic-lds=4+KiB",
                tab: Tab::Bytes,
            },
        ],
    ),
    (
        "Real compiler output",
        &[
            Example {
                name: "hip-transpose",
                title: "HIP: a tile too large",
                notice: "One column of padding puts a 128 × 128 tile 512 bytes over gfx942’s \
                         limit. It fits gfx950.",
                fields: "",
                tab: Tab::Bytes,
            },
            Example {
                name: "hip-device-functions",
                title: "HIP: device functions",
                notice: "Out-of-line functions keep `__shared__` state, and different kernels \
                         reach different parts of it.",
                fields: "",
                tab: Tab::Strategies,
            },
            Example {
                name: "hip-atomics",
                title: "HIP: floating-point atomics",
                notice: "Even with `-munsafe-fp-atomics`, some of these are loops on gfx90a.",
                fields: "",
                tab: Tab::Atomics,
            },
            Example {
                name: "triton-softmax",
                title: "Triton: softmax",
                notice: "Triton sizes all LDS at launch, so the IR alone shows none. Type the \
                         kernel’s `metadata.shared` as the launch-time LDS.",
                fields: "",
                tab: Tab::Occupancy,
            },
            Example {
                name: "opencl-kmeans",
                title: "OpenCL: k-means",
                notice: "`__local` memory beside atomics, as clang compiles them.",
                fields: "",
                tab: Tab::Bytes,
            },
        ],
    ),
    (
        "Running a workgroup",
        &[
            Example {
                name: "transpose",
                title: "A transpose with bank conflicts",
                notice: "A column of the tile lies in one bank. Make `%row` 33 floats long, and \
                         watch the conflict go.",
                fields: "",
                tab: Tab::Run,
            },
            Example {
                name: "transpose-padded",
                title: "The same, padded",
                notice: "One more float in each row spreads a column over the banks.",
                fields: "",
                tab: Tab::Run,
            },
            Example {
                name: "missing-barrier",
                title: "A missing barrier",
                notice: "One wave reads what another may not have written yet. Put the barrier \
                         back, and the race goes.",
                fields: "",
                tab: Tab::Run,
            },
            Example {
                name: "weak-wait",
                title: "A wait that is too weak",
                notice: "The timeline shows a copy into LDS still in flight when its tile is read. \
                         Make the first wait `vmcnt(1)`.",
                fields: "",
                tab: Tab::Run,
            },
            Example {
                name: "ragged-size",
                title: "A fault that needs a ragged size",
                notice: "It is sound while `n` is a multiple of 256. The run tries sizes that are not.",
                fields: "",
                tab: Tab::Run,
            },
            Example {
                name: "triton-matmul",
                title: "Triton: matmul",
                notice: "A real kernel for gfx942, with the launch-time LDS and the registers of \
                         its build.",
                fields: "dynamic-lds=32+KiB&workgroup-size=512&vgprs=124&sgprs=30",
                tab: Tab::Run,
            },
        ],
    ),
    (
        "Encoding and occupancy",
        &[
            Example {
                name: "encoding",
                title: "The size field",
                notice: "The same 10,240 bytes are a different number in each encoding granule, \
                         and gfx950’s changed after LLVM 23.",
                fields: "abi=mesa&gpu=gfx950,gfx600,gfx942,gfx9-4-generic,gfx1030,gfx1250",
                tab: Tab::Bytes,
            },
            Example {
                name: "allocation-granule",
                title: "Fewer waves than the compiler says",
                notice: "LLVM 22 divides by the unrounded size, but the hardware allocates \
                         whole granules.",
                fields: "llvm=22&kernel=lds_21800",
                tab: Tab::Occupancy,
            },
            Example {
                name: "wgp-mode",
                title: "WGP and CU mode",
                notice: "On RDNA the mode and the wave size change the occupancy. Try them \
                         under More.",
                fields: "selected-gpu=gfx1100",
                tab: Tab::Occupancy,
            },
        ],
    ),
    (
        "Atomics",
        &[
            Example {
                name: "atomic-fadd",
                title: "Promises for a float add",
                notice: "Each piece of metadata makes the add native on more GPUs. Apply a fix \
                         and watch the loop go.",
                fields: "selected-gpu=gfx90a",
                tab: Tab::Atomics,
            },
            Example {
                name: "atomic-fmax",
                title: "fmax on float and double",
                notice: "From gfx90a on, CDNA has the instruction for `double` but not for \
                         `float`; RDNA3 is the reverse.",
                fields: "",
                tab: Tab::Atomics,
            },
            Example {
                name: "atomic-flat",
                title: "A flat pointer",
                notice: "One add becomes run-time checks for LDS and private memory, unless \
                         metadata rules them out.",
                fields: "",
                tab: Tab::Atomics,
            },
            Example {
                name: "atomic-unsafe-attribute",
                title: "Slower since LLVM 19",
                notice: "In LLVM 22 `amdgpu-unsafe-fp-atomics` promises nothing about memory, so \
                         a hardware atomic has silently become a loop.",
                fields: "selected-gpu=gfx90a",
                tab: Tab::Atomics,
            },
        ],
    ),
    (
        "Sanitizer, stack and trace",
        &[
            Example {
                name: "asan",
                title: "AddressSanitizer",
                notice: "LDS shrinks to one pointer, and the array moves to global memory \
                         between red zones.",
                fields: "",
                tab: Tab::Asan,
            },
            Example {
                name: "dynamic-stack",
                title: "Dynamic stack",
                notice: "Recursion and variable-length arrays need one, and so does any callee \
                         that lacks `norecurse`. Choose each kernel.",
                fields: "",
                tab: Tab::Stack,
            },
            Example {
                name: "thread-trace",
                title: "Thread trace",
                notice: "The immediate marker compiles only on gfx10 and later.",
                fields: "",
                tab: Tab::Trace,
            },
        ],
    ),
    (
        "Surprises",
        &[
            Example {
                name: "initializer",
                title: "A zero-filled array",
                notice: "LDS cannot have a starting value, although the IR verifies.",
                fields: "",
                tab: Tab::Notes,
            },
            Example {
                name: "private-array",
                title: "A private array",
                notice: "LLVM moves this `alloca` to LDS on some GPUs, so the kernel has more \
                         than it declares. Choose each GPU.",
                fields: "selected-gpu=gfx1100",
                tab: Tab::Private,
            },
        ],
    ),
];

#[cfg(test)]
pub mod tests {
    use ldscope_engine::Engine;
    use ldscope_protocol::message::{Request, Response, Want};

    use super::*;
    use crate::state::State;

    const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../static/examples");

    pub fn text(example: &Example) -> String {
        std::fs::read_to_string(format!("{FOLDER}/{}.ll", example.name)).unwrap()
    }

    #[test]
    fn every_example_has_a_file_and_an_answer_for_its_selection() {
        assert_eq!(std::fs::read_dir(FOLDER).unwrap().count(), all().count());
        for example in all() {
            let document = example.record(&text(example)).document;
            let query = State::new(document.clone()).query;
            let want = Want::AnswerAndListing;
            let Response::Answer(answer, _) =
                Engine::default().handle(&Request { query, want }).unwrap()
            else {
                panic!("{} is refused", example.name);
            };
            let kernel = answer.kernel().map(|kernel| &kernel.name.symbol);
            assert!(document.kernel.is_none_or(|name| Some(&name) == kernel));
            assert!(document.gpu.is_none_or(|name| name == answer.gpu()));
        }
    }
}

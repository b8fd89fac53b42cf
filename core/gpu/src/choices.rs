//! The choices that settle which figures a GPU has.

use ldscope_base::named_enum;

named_enum! {
    /// A version of LLVM, oldest first.
    Llvm {
        /// LLVM 19.1.
        V19 = "19",
        /// LLVM 20.1.
        V20 = "20",
        /// LLVM 21.1.
        V21 = "21",
        /// LLVM 22.1.
        V22 = "22",
        /// LLVM 23.1.
        V23 = "23",
        /// LLVM's development branch.
        Main = "main",
        /// The figures of `main`, with the passes of the release that wrote the input.
        Auto = "auto",
    }
}

named_enum! {
    /// The runtime that a module is compiled for, which decides how its LDS size is recorded.
    Abi {
        /// HIP, OpenCL and OpenMP on ROCm (`amdhsa`).
        Hsa = "hsa",
        /// Mesa (`mesa3d`).
        Mesa = "mesa",
        /// AMD's Platform Abstraction Library (`amdpal`).
        Pal = "pal",
    }
}

named_enum! {
    /// What the workgroups on an RDNA GPU share.
    Mode {
        /// One compute unit (`+cumode`).
        Cu = "cu",
        /// A workgroup processor, which is two compute units.
        Wgp = "wgp",
    }
}

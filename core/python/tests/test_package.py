"""The installed package. Run from the repository's root, with NumPy and Triton installed."""

import os
import sys
import tempfile
import unittest
from pathlib import Path

import numpy

import ldscope
import ldscope.triton

KERNELS = "tests/native/check/kernels.ll"


class Commands(unittest.TestCase):
    def test_keywords_are_flags(self):
        report = ldscope.report(Path(KERNELS), gpu=["gfx90a", "gfx1100"], kernel="column", asan=False)
        self.assertEqual([gpu["gpu"] for gpu in report["gpus"]], ["gfx90a", "gfx1100"])
        self.assertEqual([kernel["lds_bytes"] for kernel in report["gpus"][0]["kernels"]], [8192])

    def test_a_fault_is_a_result_and_a_wrong_call_is_an_exception(self):
        self.assertEqual(ldscope.check(KERNELS)["diagnostics"][0]["code"], "lds-race")
        with self.assertRaisesRegex(ldscope.Error, "gfx0"):
            ldscope.check(KERNELS, gpu="gfx0")

    def test_a_kernel_writes_into_an_array(self):
        values = numpy.array([[5, 7]], numpy.float32)
        self.assertTrue(ldscope.run(KERNELS, values, kernel="decrement")["complete"])
        self.assertEqual(values.tolist(), [[5 - 64, 7]])
        with self.assertRaisesRegex(ldscope.Error, "contiguous"):
            ldscope.run(KERNELS, numpy.zeros(8)[::2], kernel="decrement")

    def test_each_result_has_the_fields_that_its_type_names(self):
        types, report = ldscope.results, ldscope.report(KERNELS)
        check, run = ldscope.check(KERNELS), ldscope.run(KERNELS, kernel="flip")
        usage, race = report["gpus"][0]["kernels"][0], check["diagnostics"][0]
        for kind, value in [
            (types.Report, report),
            (types.KernelUsage, usage),
            (types.Residency, usage["residency"]),
            (types.CheckReport, check),
            (types.CheckedKernel, check["kernels"][0]),
            (types.Finding, race),
            (types.Related, race["related"][0]),
            (types.RunReport, run),
            (types.RunGpu, run["gpus"][0]),
            (types.Coverage, run["coverage"]),
        ]:
            self.assertLessEqual(set(kind.__annotations__), set(value), kind)


@unittest.skipUnless(sys.platform == "linux", "Triton is built only for Linux")
class Autotuner(unittest.TestCase):
    def test_a_matmul_loses_the_configuration_that_does_not_fit(self):
        cache = tempfile.TemporaryDirectory()
        self.addCleanup(cache.cleanup)
        os.environ["TRITON_CACHE_DIR"] = cache.name
        import triton
        from matmul import Halves, Mi300x, matmul

        triton.runtime.driver.set_active(Mi300x())
        small = triton.Config({"TILE": 32, "DEPTH": 32}, num_warps=4, num_stages=2)
        large = triton.Config({"TILE": 32, "DEPTH": 256}, num_warps=4, num_stages=4)
        tuned = ldscope.triton.prune(triton.autotune([large, small], key=["n"])(matmul))
        with self.assertLogs("ldscope") as log:
            (kernel,) = tuned.warmup(Halves(), Halves(), Halves(), 1024, grid=(1,))
        self.assertEqual(kernel.metadata.num_stages, 2)
        self.assertRegex(log.output[0], "DEPTH: 256.*lds-over-limit")
        self.assertTrue(ldscope.report(kernel)["gpus"][0]["kernels"][0]["fits"])

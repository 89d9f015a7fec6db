"""The trigger, and capture.py from end to end, on traces simulated from QEMU's registers."""

import random
import tempfile
import unittest
from unittest.mock import patch

import chipwhisperer as cw
import numpy as np

import capture
from emulated import Scope


class Trigger(unittest.TestCase):
    """A register is bare if it changes with the plaintext, and not with the masks."""

    def setUp(self):
        self.scope = self.enterContext(Scope("default", options=["-singlestep"]))
        self.target = cw.target(self.scope)
        self.target.set_key(capture.KEY)

    def count_bare(self, seeds):
        a, b = (self.registers(block, seeds) for block in (capture.FIXED, capture.PLAINTEXT))
        return np.sum((a == a[0]).all(axis=0) & (b == b[0]).all(axis=0) & (a[0] != b[0]))

    def registers(self, block, seeds):
        runs = []
        for seed in seeds:
            capture.command(self.target, "s", random.Random(seed).randbytes(64))
            capture.record(self.scope, self.target, block)
            runs.append(self.scope.under_trigger)
        return np.stack(runs)

    def test_no_register_is_bare_at_any_instruction(self):
        self.assertEqual(self.count_bare(seeds=range(5)), 0)

    def test_with_one_seed_many_seem_bare(self):
        self.assertGreater(self.count_bare(seeds=[0]), 1000)


class Phase(unittest.TestCase):
    """`cwtvla` sends no seeds, and its two classes alternate."""

    def setUp(self):
        self.scope = self.enterContext(Scope("default"))
        self.target = cw.target(self.scope)

    def test_every_trace_runs_the_same_code(self):
        for key in [capture.KEY] * 6 + [capture.PLAINTEXT, capture.KEY]:
            cw.capture_trace(self.scope, self.target, random.randbytes(16), key)
        self.assertEqual(len(self.scope.paths), 1)

    def test_key_setup_is_traced_only_on_request(self):
        self.target.set_key(capture.KEY)
        lengths = []
        for choice in [0, 1, 0]:
            capture.command(self.target, "t", bytes([choice]))
            trace = capture.record(self.scope, self.target, capture.PLAINTEXT)
            self.assertEqual(bytes(trace.textout), capture.CIPHERTEXT)
            lengths.append(self.scope.adc.trig_count)
        self.assertGreater(lengths[1], 1.5 * lengths[0])
        self.assertEqual(lengths[2], lengths[0])


class Capture(unittest.TestCase):
    def capture(self, image, arguments):
        random.seed(1)
        self.scope = Scope(image)
        with (
            patch("chipwhisperer.scope", lambda: self.scope),
            patch("secrets.token_bytes", random.randbytes),
        ):
            status = capture.main(arguments.split())
        self.assertEqual(len(self.scope.paths), 1, "the traces do not line up")
        return status

    def test_windows_cover_the_trigger_and_no_more(self):
        saved = self.enterContext(tempfile.NamedTemporaryFile(suffix=".npy")).name
        self.assertEqual(self.capture("default", f"--traces 24 --samples 4000 --save {saved}"), 0)
        self.assertEqual(np.load(saved).shape, (2, self.scope.adc.trig_count))

    def test_repeated_masks_leak(self):
        self.assertEqual(self.capture("default", "--traces 24 --control"), capture.LEAK)

    def test_a_fixed_key_leaks_only_under_repeated_masks(self):
        arguments = "--vary key --traces 24 --samples 100000"
        self.assertEqual(self.capture("default", arguments), 0)
        self.assertEqual(self.capture("default", f"{arguments} --control"), capture.LEAK)

    def test_protocol_2(self):
        self.assertEqual(self.capture("protocol-2,masked", "--traces 24 --protocol 2.1"), 0)

    def test_welch_by_hand(self):
        a, b = capture.Moments(), capture.Moments()
        for x, y in [(1, 2), (2, 6), (3, 10)]:
            a.add(np.array([x, 5.0]))
            b.add(np.array([y, 5.0]))
        np.testing.assert_allclose(capture.welch(a, b), [-4 / (1 / 3 + 16 / 3) ** 0.5, 0])

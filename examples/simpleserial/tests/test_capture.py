"""capture.py from end to end, on traces that are simulated from QEMU's registers."""

import random
import unittest
from unittest.mock import patch

import numpy as np

import capture
from emulated import Scope


class Capture(unittest.TestCase):
    def capture(self, image, arguments):
        random.seed(1)
        with (
            patch("chipwhisperer.scope", lambda: Scope(image)),
            patch("secrets.token_bytes", random.randbytes),
        ):
            return capture.main(arguments.split())

    def test_nothing_under_the_trigger_is_bare(self):
        self.assertEqual(self.capture("default", "--traces 24 --samples 4000"), 0)

    def test_repeated_masks_leak(self):
        self.assertEqual(self.capture("default", "--traces 24 --control"), capture.LEAK)

    def test_protocol_2(self):
        self.assertEqual(self.capture("protocol-2,masked", "--traces 24 --protocol 2.1"), 0)

    def test_welch_by_hand(self):
        a, b = capture.Moments(), capture.Moments()
        for x, y in [(1, 2), (2, 6), (3, 10)]:
            a.add(np.array([x, 5.0]))
            b.add(np.array([y, 5.0]))
        np.testing.assert_allclose(capture.welch(a, b), [-4 / (1 / 3 + 16 / 3) ** 0.5, 0])

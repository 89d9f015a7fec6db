#!/usr/bin/env python3
"""Records fixed and random secrets with a ChipWhisperer, and compares them by Welch's t-test.

The exit status is 3 if it finds a leak. This script has never run on a real oscilloscope.
"""

import argparse
import random
import secrets
import sys

import chipwhisperer as cw
import numpy as np

# FIPS 197, appendix C.1.
KEY = bytes(range(16))
PLAINTEXT = bytes.fromhex("00112233445566778899aabbccddeeff")
CIPHERTEXT = bytes.fromhex("69c4e0d86a7b0430d8cdb78070b4c55a")

# This makes each input of the first S-boxes zero, which is far from the average.
FIXED = KEY
# So is this, in every word of the first round key.
FIXED_KEY = bytes(16)
THRESHOLD = 4.5
LEAK = 3


class Moments:
    """Each sample's running mean and variance, by Welford's method."""

    def __init__(self):
        self.count, self.mean, self.squares = 0, 0.0, 0.0

    def add(self, wave):
        self.count += 1
        step = wave - self.mean
        self.mean = self.mean + step / self.count
        self.squares = self.squares + step * (wave - self.mean)

    def variance_of_mean(self):
        return self.squares / (self.count - 1) / self.count


def welch(a, b):
    # The small term makes t zero where two classes are equal and never vary.
    return (a.mean - b.mean) / np.sqrt(a.variance_of_mean() + b.variance_of_mean() + 1e-30)


def command(target, letter, data):
    """Unlike `target.set_key`, this always sends, and stops if the firmware refuses."""
    target.simpleserial_write(letter, data)
    status = target.simpleserial_wait_ack()
    # Protocol 1.1 gives a number, and 2.1 an array of one byte.
    if np.ravel(status)[0] != 0:
        sys.exit(f"error: the answer to '{letter}' was {status}; check the board and --protocol")


def record(scope, target, plaintext):
    trace = cw.capture_trace(scope, target, plaintext)
    if trace is None or trace.textout is None:
        sys.exit("error: the trigger or the ciphertext did not come")
    return trace


def t_test(scope, target, options, repeated_seed):
    fixed, varied = Moments(), Moments()
    order = [fixed, varied] * (options.traces // 2)
    random.shuffle(order)
    for group in order:
        # Both classes do the same work on the host, so that their timing does not differ.
        key, plaintext = random.randbytes(16), random.randbytes(16)
        if options.vary == "key":
            command(target, "k", FIXED_KEY if group is fixed else key)
        elif group is fixed:
            plaintext = FIXED
        command(target, "s", repeated_seed or secrets.token_bytes(64))
        group.add(record(scope, target, plaintext).wave)
    return welch(fixed, varied)


def measure(scope, target, options):
    """Returns two independent rows of t, each with a value for every sample under the trigger."""
    seed = secrets.token_bytes(64)
    command(target, "s", seed)
    command(target, "k", KEY)
    command(target, "t", bytes([options.vary == "key"]))
    scope.adc.samples = options.samples
    if bytes(record(scope, target, PLAINTEXT).textout) != CIPHERTEXT:
        sys.exit("error: the ciphertext is not that of AES")
    length = scope.adc.trig_count

    repeated_seed = seed if options.control else None
    windows = []
    for offset in range(0, length, options.samples):
        print(f"Recording from sample {offset} of {length}", file=sys.stderr)
        scope.adc.offset = offset
        windows.append([t_test(scope, target, options, repeated_seed) for _ in range(2)])
    # After the trigger falls, the firmware joins the shares of the ciphertext.
    return np.hstack(windows)[:, :length]


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--flash", metavar="HEX", help="first write this Intel hex file to an STM32")
    add("--protocol", choices=["1.1", "2.1"], default="1.1")
    add(
        "--vary",
        choices=["plaintext", "key"],
        default="plaintext",
        help="what is fixed or random; with the key, its setup is recorded too (%(default)s)",
    )
    add("--traces", type=int, default=5000, help="in each test of each window (%(default)s)")
    add("--samples", type=int, default=24000, help="in each window (%(default)s)")
    add("--control", action="store_true", help="repeat the masks, which must show a leak")
    add("--save", metavar="NPY", help="write the two rows of t to this file")
    options = parser.parse_args(arguments)
    if options.traces < 4 or options.samples < 1:
        parser.error("a test needs at least 4 traces and 1 sample")

    kind = {"1.1": cw.targets.SimpleSerial, "2.1": cw.targets.SimpleSerial2}[options.protocol]
    with cw.scope() as scope:
        scope.default_setup()
        if options.flash:
            cw.program_target(scope, cw.programmers.STM32FProgrammer, options.flash)
        t = measure(scope, cw.target(scope, kind), options)
    if options.save:
        np.save(options.save, t)

    # Among so many samples a few pass the threshold by chance, but not twice in the same place.
    leaks = np.flatnonzero((t > THRESHOLD).all(axis=0) | (t < -THRESHOLD).all(axis=0))
    print("Largest |t| in the two tests: {:.3g} and {:.3g}".format(*abs(t).max(axis=1)))
    print(f"{len(leaks)} of {t.shape[1]} samples leak in both", *leaks[:10], sep="\n  at ")
    return LEAK if len(leaks) else 0


if __name__ == "__main__":
    sys.exit(main())

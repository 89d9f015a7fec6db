#!/usr/bin/env python3
"""Finds an AES key in traces from `lab leakage --export`, with SCALib's SNR and templates.

The exit status is 3 if a byte of the key is not found. See docs/recovery.md.
"""

import argparse
import csv
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scalib.metrics import SNR
from scalib.modeling import Lda, LdaAcc

Bytes = NDArray[np.uint8]

RANDOM_CLASS = 1
POINTS_FOR_A_BYTE = 24
DIMENSIONS = 8
# The variance of the noise, which gives a random word's weight an SNR of 1. Without any, the
# covariance of samples that repeat each other would be singular.
NOISE = 8.0
# SCALib takes integers, so samples are scaled before the noise is rounded.
SCALE = 16
NOT_FOUND = 3


@dataclass(frozen=True)
class Export:
    """The traces of the random class, with their keys and first blocks."""

    samples: NDArray[np.int16]
    keys: Bytes
    plaintexts: Bytes
    columns: list[dict[str, str]]


def load(prefix: str, array: str, generator: np.random.Generator) -> Export:
    is_random = np.load(f"{prefix}-labels.npy") == RANDOM_CLASS
    samples, keys, inputs = (
        np.load(f"{prefix}-{part}.npy", mmap_mode="r")[is_random]
        for part in (array, "key", "input")
    )
    noise = generator.standard_normal(samples.shape, np.float32) * NOISE**0.5
    with Path(f"{prefix}-columns.tsv").open(encoding="utf-8", newline="") as file:
        columns = [row for row in csv.DictReader(file, delimiter="\t") if row["array"] == array]
    noisy = np.rint((samples + noise) * SCALE).astype(np.int16)
    return Export(noisy, keys[:, :16], inputs[:, :16], columns)


def profile(export: Export) -> Lda:
    """Makes a template for the input of each S-box, on the samples where its SNR is highest."""
    labels = (export.keys ^ export.plaintexts).astype(np.uint16)
    snr = SNR(nc=256)
    snr.fit_u(export.samples, labels)
    ratios = snr.get_snr()
    best = export.columns[ratios[0].argmax()]
    print(
        f"The first byte's highest SNR is {ratios[0].max():.2f}, on {best['channel']} "
        f"at {best['address']}: {best['instruction']}"
    )
    points = [np.sort(row.argsort()[-POINTS_FOR_A_BYTE:]).tolist() for row in ratios]
    sums = LdaAcc(nc=256, pois=points)
    sums.fit_u(export.samples, labels)
    return Lda(sums, p=DIMENSIONS)


def recover(templates: Lda, samples: NDArray[np.int16], plaintexts: Bytes) -> bytes:
    """For each byte, the guess under which the traces are likeliest."""
    chances = np.log(np.maximum(templates.predict_proba(samples), 1e-300))
    inputs = plaintexts.T[:, :, np.newaxis] ^ np.arange(256)
    scores = np.take_along_axis(chances, inputs, axis=2).sum(axis=1)
    return bytes(scores.argmax(axis=1).tolist())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profiling", help="how the file names of an export with random keys start")
    parser.add_argument("target", help="the same for an export with --export-one-key")
    parser.add_argument("--array", choices=["weight", "distance"], default="distance")
    options = parser.parse_args()

    generator = np.random.default_rng(0)
    try:
        profiling = load(options.profiling, options.array, generator)
        target = load(options.target, options.array, generator)
    except OSError as error:
        parser.error(str(error))
    if profiling.columns != target.columns:
        parser.error("the exports have different columns")
    if (target.keys != target.keys[0]).any():
        parser.error("the target's keys differ; export it with --export-one-key")

    key = recover(profile(profiling), target.samples, target.plaintexts)
    right = sum(a == b for a, b in zip(key, target.keys[0], strict=True))
    print(f"{len(target.samples)} traces give {key.hex()}, with {right} of 16 bytes right")
    return 0 if right == len(key) else NOT_FOUND


if __name__ == "__main__":
    sys.exit(main())

"""QEMU in the place of a ChipWhisperer and its target board. Only the USB device is replaced."""

import fcntl
import os
import re
import select
import struct
import subprocess
import tempfile
import termios
from pathlib import Path
from types import SimpleNamespace

import numpy as np

# The folder of images that .ci/stages/simpleserial.sh builds.
IMAGES = Path(os.environ["SIMPLESERIAL_IMAGES"])

# In seconds. It replaces the host's timeouts, which are too short for a busy computer.
PATIENCE = 30


class Uart:
    """QEMU's standard streams, with the methods of ChipWhisperer's `USART`."""

    _usb = SimpleNamespace(check_feature=lambda name: False)

    def __init__(self, qemu):
        self.qemu = qemu

    def init(self, **settings):
        pass

    def write(self, data):
        self.qemu.stdin.write(data.encode("latin-1") if isinstance(data, str) else bytes(data))

    def wait(self, seconds=PATIENCE):
        return bool(select.select([self.qemu.stdout], [], [], seconds)[0])

    def read(self, count, timeout=None):
        data = b""
        while len(data) < count:
            part = self.wait() and self.qemu.stdout.read(count - len(data))
            if not part:
                raise AssertionError(f"expected {count} bytes, got {data}")
            data += part
        return data

    def inWaiting(self):
        return struct.unpack("i", fcntl.ioctl(self.qemu.stdout, termios.FIONREAD, bytes(4)))[0]


class Board:
    """As much of a scope as `cw.target` needs."""

    def __init__(self, image, machine="mps2-an386", options=()):
        command = ["qemu-system-arm", "-M", machine, "-display", "none", "-monitor", "none"]
        command += ["-serial", "stdio", "-semihosting-config", "enable=on,target=native"]
        command += [*options, "-kernel", IMAGES / image]
        pipe = subprocess.PIPE
        self.qemu = subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0)
        self.uart = Uart(self.qemu)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.qemu.kill()
        self.qemu.communicate()

    def _get_usart(self):
        return self.uart

    def _getNAEUSB(self):
        return self.uart._usb


class Scope(Board):
    """Simulates traces: a sample is the Hamming weight of one of r0 to r12, at each basic block.

    That is enough to run the capture script. It is no test of the masking.
    """

    def __init__(self, image, options=()):
        self.log = tempfile.NamedTemporaryFile()
        options = [*options, "-d", "cpu,nochain,trace:mps2_fpgaio_write", "-D", self.log.name]
        super().__init__(image, options=[*options, "-dfilter", outside_long_loops(image)])
        self.adc = SimpleNamespace(samples=1, offset=0, trig_count=0)
        self.paths = set()

    def __exit__(self, *error):
        super().__exit__(*error)
        self.log.close()

    def default_setup(self):
        pass

    def arm(self):
        self.log.seek(0, os.SEEK_END)

    def capture(self, poll_done):
        # The reply comes after the trigger has fallen.
        self.uart.wait()
        _, high, after = re.split(rb"mps2_fpgaio_write.*\n", self.log.read())
        self.under_trigger = registers(high)
        self.adc.trig_count = len(self.under_trigger)
        self.paths.add(hash(tuple(re.findall(rb"R15=(\w{8})", high))))
        # A real scope also goes on recording after the trigger falls.
        words = np.concatenate([self.under_trigger, registers(after)])
        words = words[self.adc.offset :][: self.adc.samples]
        weights = np.unpackbits(words.view(np.uint8)).reshape(-1, 32).sum(axis=1)
        self.wave = np.pad(weights.astype(float), (0, self.adc.samples - len(weights)))
        return False

    def get_last_trace(self, as_int):
        return self.wave


def registers(log):
    digits = b"".join(re.findall(rb"R(?:0\d|1[012])=(\w{8})", log))
    return np.frombuffer(bytes.fromhex(digits.decode()), np.uint32)


def outside_long_loops(image):
    """The addresses to log: all but the wait for a byte, and the clearing of the stack."""
    symbols = subprocess.check_output(["nm", "-CSn", IMAGES / image], text=True)
    loops = r"^(\w+) (\w+) \w simpleserial::(?:board::read_byte|trigger::around)$"
    edges = [0]
    for address, size in re.findall(loops, symbols, re.MULTILINE):
        start = int(address, 16) & ~1
        edges += [start, start + int(size, 16)]
    edges.append(1 << 20)
    assert len(edges) == 6, "one of the two functions has been renamed or inlined"
    return ",".join(f"{a}+{b - a}" for a, b in zip(edges[::2], edges[1::2]) if a < b)

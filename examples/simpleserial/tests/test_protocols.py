"""Both protocols, through the `chipwhisperer` package's own host classes."""

import logging
import unittest

import chipwhisperer as cw

from emulated import PATIENCE, Board

# FIPS 197, appendix C, by the length of the key.
KEY = bytes(range(32))
PLAINTEXT = bytes.fromhex("00112233445566778899aabbccddeeff")
CIPHERTEXTS = {
    16: bytes.fromhex("69c4e0d86a7b0430d8cdb78070b4c55a"),
    24: bytes.fromhex("dda97ca4864cdfe06eaf70a0ec0d7191"),
    32: bytes.fromhex("8ea2b7ca516745bfeafc49904b496089"),
}
# From OpenSSL.
ENCRYPTS_TO_ZEROS = bytes.fromhex("7b1d29a16cf8ccab84f0b8a598e42fa6")
ZEROS_UNDER_ZERO_KEY = bytes.fromhex("66e94bd4ef8a2c3b884cfa59ca342b2e")

SEED = bytes(range(64))
NO_KEY, ENTROPY, CHOICE = 0x14, 0x15, 0x16


class Complaints(logging.Handler):
    """The host only logs a bad CRC or a malformed reply, and carries on."""

    def emit(self, record):
        raise AssertionError(record.getMessage())


cw.target_logger.handlers = [Complaints(logging.WARNING)]


class Host(unittest.TestCase):
    def encrypt(self, block):
        self.target.simpleserial_write("p", block)
        ciphertext = self.target.simpleserial_read("r", 16, ack=False)
        self.assertEqual(self.status(), 0)
        return bytes(ciphertext)

    def send(self, letter, data):
        self.target.simpleserial_write(letter, data)
        return self.status()

    def status(self):
        return self.target.simpleserial_wait_ack()

    def assert_keyed(self, length=16):
        self.assertEqual(self.encrypt(PLAINTEXT), CIPHERTEXTS[length])

    def assert_refused(self, raw, status):
        self.target.write(raw)
        self.assertEqual(self.status(), status, raw[:70])
        self.assert_keyed()


class EitherProtocol:
    def setUp(self):
        self.target = cw.target(self.enterContext(Board(self.image)), self.kind)

    def test_each_length_of_key(self):
        for length in CIPHERTEXTS:
            self.target.set_key(KEY[:length])
            self.assert_keyed(length)

    def test_zero_bytes_in_a_reply(self):
        self.target.set_key(KEY[:16])
        self.assertEqual(self.encrypt(ENCRYPTS_TO_ZEROS), bytes(16))

    def test_a_first_key_of_zeros_needs_always_send(self):
        self.target.set_key(bytes(16))
        self.assertEqual(self.send("p", bytes(16)), NO_KEY)
        self.target.set_key(bytes(16), always_send=True)
        self.assertEqual(self.encrypt(bytes(16)), ZEROS_UNDER_ZERO_KEY)

    def test_a_seed_keeps_the_key(self):
        self.target.set_key(KEY)
        self.assertEqual(self.send("s", SEED), 0)
        self.assert_keyed(32)

    def test_refused_commands_change_nothing(self):
        self.target.set_key(KEY[:16])
        wrong = {"k": [0, 17, 64], "p": [0, 15, 17], "s": [0, 32, 63], "t": [0, 2]}
        wrong |= {"v": [1], "w": [1]}
        for letter, lengths in wrong.items():
            for length in lengths:
                self.assertEqual(self.send(letter, SEED[:length]), self.LENGTH, (letter, length))
        self.assertEqual(self.send("s", bytes(64)), ENTROPY)
        self.assertEqual(self.send("s", KEY * 2), ENTROPY)
        self.assertEqual(self.send("t", b"\x02"), CHOICE)
        self.assertEqual(self.send("q", PLAINTEXT), self.UNKNOWN)
        self.assert_keyed()


class Version1(EitherProtocol, Host):
    image, kind = "default", cw.targets.SimpleSerial
    UNKNOWN, NOT_HEX, LENGTH, OVERLONG = 0x10, 0x11, 0x12, 0x13

    def test_version_and_commands(self):
        self.assertEqual(self.send("v", b""), 1)
        listed = {each["cmd"]: each["len"] for each in self.target.get_simpleserial_commands()}
        lengths = {b"v": 0, b"w": 0, b"y": 0, b"k": 16, b"p": 16, b"s": 64, b"t": 1}
        self.assertEqual(listed, lengths)

    def test_lines_from_a_terminal(self):
        self.target.set_key(KEY[:16])
        self.target.write(f"\np{PLAINTEXT.hex().upper()}\r\n")
        self.assertEqual(self.target.read(38), f"r{CIPHERTEXTS[16].hex().upper()}\nz00\n")

    def test_x_drops_what_came_before(self):
        self.target.set_key(KEY[:16])
        for stray in ["\x00", "\xff", "k0011", "p" + "0" * 1000]:
            self.target.write(stray + "x" * 24)
            self.assert_keyed()

    def test_malformed_lines(self):
        self.target.set_key(KEY[:16])
        self.assert_refused("\xff\x01\n", self.UNKNOWN)
        self.assert_refused(f"p{'0' * 31}\n", self.NOT_HEX)
        self.assert_refused(f"p{'0' * 30}zz\n", self.NOT_HEX)
        self.assert_refused("y00\n", self.LENGTH)
        self.assert_refused(f"k{'0' * 129}\n", self.OVERLONG)
        self.assert_refused(f"p{'0' * 1000}\n", self.OVERLONG)


class Version2(EitherProtocol, Host):
    image, kind = "protocol-2,masked", cw.targets.SimpleSerial2
    UNKNOWN, CRC, LENGTH, STUFFING = 1, 2, 4, 5

    def status(self):
        return self.target.read_cmd("e")[3]

    def frame(self, packet, crc_error=0):
        crc = self.target._calc_crc(packet) ^ crc_error
        return bytes(self.target._stuff_data([0, *packet, crc, 0]))

    def test_version_and_commands(self):
        self.target.send_cmd("v", 0, b"")
        self.assertEqual(bytes(self.target.simpleserial_read("r", 1)), b"\x03")
        listed = [each["cmd"] for each in self.target.get_simpleserial_commands()]
        self.assertEqual(listed, [b"v", b"w", b"\x01", b"s", b"t"])

    def test_the_bytes_of_an_acknowledgement(self):
        self.target.simpleserial_write("k", KEY)
        self.assertEqual(self.target.read(6), "\x03\x65\x01\x02\xeb\x00")

    def test_key_and_block_in_one_packet(self):
        self.target.send_cmd(1, 3, KEY[:24] + PLAINTEXT)
        self.assertEqual(bytes(self.target.simpleserial_read("r", 16)), CIPHERTEXTS[24])

    def test_malformed_packets(self):
        self.target.set_key(KEY[:16])
        self.assert_refused(self.frame([1, 2, 32, *KEY], crc_error=1), self.CRC)
        self.assert_refused(self.frame([1, 2, 16, *KEY]), self.LENGTH)
        self.assert_refused(self.frame([1, 3, 15, *KEY[:15]]), self.LENGTH)
        self.assert_refused(self.frame([1, 2, 249, *[7] * 249]), self.LENGTH)
        self.assert_refused(self.frame([9, 0, 249, *[7] * 249]), self.UNKNOWN)
        self.assert_refused(self.frame([1, 4, 0]), self.UNKNOWN)
        self.assert_refused(self.frame([1]), self.LENGTH)
        self.assert_refused(b"\x09\x01\x00", self.STUFFING)
        self.assert_refused(b"\x01" * 1000 + b"\x00", self.LENGTH)


class Stm32(Host):
    def test_without_a_generator_it_needs_a_seed(self):
        board = self.enterContext(Board("stm32f4", machine="netduinoplus2"))
        self.target = cw.target(board)
        self.wait_for_start(board.uart)
        self.assertEqual(self.send("k", KEY[:16]), ENTROPY)
        self.assertEqual(self.send("p", PLAINTEXT), NO_KEY)
        self.assertEqual(self.send("s", SEED), 0)
        self.assertEqual(self.send("k", KEY[:16]), 0)
        self.assert_keyed()

    def wait_for_start(self, uart):
        """This UART drops what comes before the firmware has enabled it."""
        for _ in range(10 * PATIENCE):
            uart.write("v\n")
            if uart.wait(0.1):
                break
        uart.write("y\n")
        while uart.read(4) != b"r07\n":
            pass
        self.assertEqual(self.status(), 0)

/* REPLACE for a real board. These addresses fit QEMU's mps2-an386.

   The linker refuses code that outgrows FLASH. Nothing lies below RAM, so a stack that outgrows
   it faults. */
MEMORY
{
  FLASH      : ORIGIN = 0x00000000, LENGTH = 18K
  DEVICE_KEY : ORIGIN = 0x00008000, LENGTH = 64
  UPDATE     : ORIGIN = 0x00010000, LENGTH = 256K
  RAM        : ORIGIN = 0x20000000, LENGTH = 3K
}

DEVICE_KEY_SHARES = ORIGIN(DEVICE_KEY);
UPDATE_SLOT = ORIGIN(UPDATE);

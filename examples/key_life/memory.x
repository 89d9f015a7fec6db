/* An nRF51, with 4.5 KiB of its RAM. Nothing lies below that, so a stack that outgrows it faults.
   The two pages after FLASH hold the key's record. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 48K
  RAM   : ORIGIN = 0x20000000, LENGTH = 4608
}

KEY_PAGES = ORIGIN(FLASH) + LENGTH(FLASH);

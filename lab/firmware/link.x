/* The same map as lab/src/machine/bus.rs. The first page of code stays empty, so that a fault,
   which goes through the blank vector table, lands where the lab notices it. Constants have a
   region of their own, so that the lab sees table look-ups but not instruction fetches. */
MEMORY
{
  CODE      : ORIGIN = 0x00000100, LENGTH = 4M - 256
  CONSTANTS : ORIGIN = 0x10000000, LENGTH = 256K
  STATICS   : ORIGIN = 0x20000000, LENGTH = 4K
}

ENTRY(halt)

SECTIONS
{
  .text   : { KEEP(*(.entry .entry.*)) *(.text .text.*) } > CODE
  .rodata : { *(.rodata .rodata.*) } > CONSTANTS
  .data   : { *(.data .data.* .bss .bss.*) } > STATICS
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab.*) }
}

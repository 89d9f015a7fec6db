/* The smallest flash of an STM32F405 or F415. The RAM is only a part of the chip's 128K, because
   all of the free stack is cleared before each trace. */
MEMORY
{
  FLASH : ORIGIN = 0x08000000, LENGTH = 512K
  RAM   : ORIGIN = 0x20000000, LENGTH = 32K
}

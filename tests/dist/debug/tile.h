// Reads what another wave has written, with no barrier before it.
static __attribute__((device, always_inline)) int mirrored(int *values, unsigned id) {
  return values[255 - id];
}

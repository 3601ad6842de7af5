"""What compiled (numba) functions share: the decorator in `jit`, and processor `intrinsics`."""

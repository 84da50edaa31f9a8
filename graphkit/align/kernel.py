"""How the aligner's inner loops are compiled.

Numba's cache notices a change only in a kernel's own file. So a kernel uses no kernel or constant of another.
"""

from numba import njit

# Each kernel runs on one thread, in one order, so fast arithmetic cannot make two runs differ.
kernel = njit(cache=True, nogil=True, error_model="numpy", fastmath=True)

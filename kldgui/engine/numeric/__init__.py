"""What every step computes with: ragged arrays, slices on threads, and compiled kernels."""

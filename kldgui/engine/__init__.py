"""The method itself: arrays in, arrays out. No Qt and no files. Logarithms are natural."""

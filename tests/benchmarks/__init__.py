"""kldgui beside its peers, on a folder of labelled corpora: `python -m tests.benchmarks FOLDER`."""

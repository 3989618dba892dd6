"""YAKE's ten best phrases of up to three words."""

import yake

from tests.benchmarks.peers.files import add_column

if __name__ == "__main__":
    extract = yake.KeywordExtractor(lan="en", n=3, top=10).extract_keywords
    add_column(lambda texts: ["; ".join(phrase for phrase, _ in extract(text)) for text in texts])

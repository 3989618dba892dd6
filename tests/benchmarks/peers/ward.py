"""scikit-learn's TfidfVectorizer, cosine distances and fastcluster's Ward."""

import fastcluster
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances

from tests.benchmarks.peers.files import add_column


def ward(vectors, count):
    distances = squareform(cosine_distances(vectors), checks=False)
    return fcluster(fastcluster.linkage(distances, "ward", preserve_input=False), count, "maxclust")


if __name__ == "__main__":
    vectorizer = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True)
    add_column(lambda texts: ward(vectorizer.fit_transform(texts), 10))

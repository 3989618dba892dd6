"""scikit-learn's TfidfVectorizer, LSA and k-means: the fastest usual way to clusters, though to no tree."""

from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from tests.benchmarks.peers.files import add_column


def lsa_kmeans(vectors, count, seed=0, starts=10):
    points = TruncatedSVD(min(100, *vectors.shape), random_state=seed).fit_transform(vectors)
    return KMeans(count, n_init=starts, random_state=seed).fit_predict(normalize(points))


if __name__ == "__main__":
    vectorizer = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True)
    add_column(lambda texts: lsa_kmeans(vectorizer.fit_transform(texts), 10, starts=1))

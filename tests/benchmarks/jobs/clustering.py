"""NMI of the tree, cut at the true number of classes and where kldgui suggests."""

from statistics import fmean

from sklearn.metrics import normalized_mutual_info_score as nmi

from tests.benchmarks.peers.lsa_kmeans import lsa_kmeans
from tests.benchmarks.peers.stems import tf_idf
from tests.benchmarks.peers.ward import ward
from tests.benchmarks.table import Table

HEADER = ["set", "classes", "tf-idf + Ward", "LSA + k-means", "kldgui", "suggested clusters", "NMI there"]


def run(bench):
    whole = Table("Clustering: NMI at the true number of classes, and at the suggested cut", HEADER)
    titles = Table("Clustering the titles alone", HEADER)
    for name, rows in bench.corpora("topics"):
        whole.add(name, *scores(bench, rows))
        if titled := [{**row, "abstract": ""} for row in rows if row["title"]]:
            titles.add(name, *scores(bench, titled))
    yield whole.with_mean()
    if titles.rows:
        yield titles.with_mean()


def scores(bench, rows):
    classes, path, vectors = [row["label"] for row in rows], bench.write(rows), tf_idf(rows)
    count = len(set(classes))
    at_count, suggested = (
        [row["kld_cluster"] for row in bench.output(bench.kldgui("cluster", path, *options))]
        for options in (["--clusters", count], [])
    )
    return (
        count,
        nmi(classes, ward(vectors, count)),
        fmean(nmi(classes, lsa_kmeans(vectors, count, seed)) for seed in range(bench.repeats)),
        nmi(classes, at_count),
        len(set(suggested) - {""}),
        nmi(classes, suggested),
    )

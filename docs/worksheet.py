# %% [markdown]
# # Kullback-Leibler distance between short texts: a worksheet
#
# The texts and ε are those of kldgui's lesson. Work out each answer from its formula, and `check` compares
# it with what kldgui computes. Run the file with Python, or cell by cell. Logarithms are natural.

# %%
import numpy as np

import kldgui

texts = {
    "A": "The moon orbits a planet, and the planet orbits a star.",
    "B": "A star lights its planet, and the star lights the moon.",
    "C": "By the light of the stars and the moon, a ship sails.",
    "D": "The moon makes the tide, and the tide makes waves.",
    "E": "The ship sails on the tide, wave after wave.",
    "F": "Fish swim after fish in salt waves and tides.",
    "G": "Salt the fish, bake the fish, and have it with bread.",
    "H": "We bake flour, water and salt into bread.",
}
epsilon = 0.002
corpus = kldgui.Corpus(list(texts.values()), ids=list(texts), preset="paper", epsilon=epsilon)
terms = corpus.vocabulary()
counts = corpus.counts().toarray()  # a row for each text, and a column for each term
tf = dict(zip(texts, counts, strict=True))  # tf["B"] is text B's row


def check(exercise, answer, expected):
    if answer is ...:
        print(f"{exercise}: to do")
    else:
        right = np.shape(answer) == np.shape(expected) and np.allclose(answer, expected, atol=0.005)
        print(f"{exercise}: {'right' if right else 'not yet'}")


# %% [markdown]
# ## 1. Term selection
# A term's document frequency is the number of texts that hold it. How many terms have one of 3 or more?

# %%
common = np.sum((counts > 0).sum(axis=0) >= 3)  # answer
check("1. Term selection", common, len(corpus.vocabulary(min_records=3)))

# %% [markdown]
# ## 2. Back-off
# A term that the text lacks has the probability ε. The others share β = 1 - ε · (terms that it lacks) in
# proportion to their counts. Give text B's β, and then its probabilities.

# %%
beta = 1 - epsilon * np.sum(tf["B"] == 0)  # answer
smoothed = np.where(tf["B"] > 0, beta * tf["B"] / tf["B"].sum(), epsilon)  # answer
check("2. Back-off", smoothed, corpus.probabilities("B")[0])

# %% [markdown]
# ## 3. Divergence
# KL(P‖Q) = Σ P · ln(P / Q). Give KL(P‖Q) and KL(Q‖P) for texts B and C. Which term parts them most?

# %%
p, q = corpus.probabilities(["B", "C"])
both_ways = [np.sum(p * np.log(p / q)), np.sum(q * np.log(q / p))]  # answer
kl = corpus.distances(measure="kl")
check("3. Divergence", both_ways, [kl[1, 2], kl[2, 1]])

# %% [markdown]
# ## 4. A symmetric distance
# Give KLD2 = Σ (P - Q) · ln(P / Q). Show on paper that it is the sum of the two divergences.

# %%
kld2 = np.sum((p - q) * np.log(p / q))  # answer
dist = corpus.distances(measure="jeffreys")
check("4. A symmetric distance", kld2, dist[1, 2])

# %% [markdown]
# ## 5. Merging
# Under complete link, two clusters are as far apart as their farthest texts. At what distance is the last
# merge? Read it from `dist`, without building the tree.

# %%
last_merge = dist.max()  # answer
check("5. Merging", last_merge, corpus.linkage(linkage="complete").matrix[-1, 2])

# %% [markdown]
# ## 6. Keywords
# P is a term's share of the counts of Sky, texts A to C. In the rest, R = (count + ½) / (total + ½ · terms).
# A term gains (P - R) · ln(P / R) if P > R, else 0. Give each term's share of the total gain.

# %%
sky, rest = counts[:3].sum(axis=0), counts[3:].sum(axis=0)
r = (rest + 0.5) / (rest.sum() + 0.5 * len(terms))  # answer
at_least_r = np.maximum(sky / sky.sum(), r)  # working
gains = (at_least_r - r) * np.log(at_least_r / r)  # answer
shares = gains / gains.sum()  # answer
strengths = corpus.keyword_strengths(["A", "B", "C"])
check("6. Keywords", shares, [strengths.get(term, 0) for term in terms])

# %% [markdown]
# ## 7. Scoring clusters
# The entropy of some counts is -Σ share · ln(share). NMI = 2 · (1 - joint / (rows + columns)), with the
# entropies of all cells of `table`, of its row sums and of its column sums. Give the NMI for the example's
# titles. Then try the preset "recommended". What happens to the largest cluster?

# %%
bees = kldgui.example()
titles = kldgui.Corpus(bees.titles, categories=bees.categories, preset="paper", linkage="average", clusters=6)
labels, known = titles.clusters(6).labels, np.array(titles.categories)
table = np.array(
    [[np.sum((labels == n) & (known == c)) for c in np.unique(known)] for n in np.unique(labels)]
)
print(table)
parts = [sums[sums > 0] / table.sum() for sums in (table, table.sum(axis=1), table.sum(axis=0))]  # working
joint, rows, columns = (-np.sum(part * np.log(part)) for part in parts)  # working
nmi = 2 * (1 - joint / (rows + columns))  # answer
check("7. Scoring clusters", nmi, titles.scores()["nmi"])

# %% For the teacher: `python worksheet.py handout.py` writes a copy without the answers and this cell.
if __name__ == "__main__" and "__file__" in globals():
    import re
    import sys
    from pathlib import Path

    if sys.argv[1:] and sys.argv[1].endswith(".py"):
        sheet = Path(__file__).read_text("utf-8").partition("\n# %% For the teacher")[0]
        sheet = re.sub(r"(?m)^.*  # working\n", "", re.sub(r"(?m) = .*  # answer$", " = ...", sheet))
        if Path(sys.argv[1]).exists():
            sys.exit(f"{sys.argv[1]} exists already. Choose another name for the handout.")
        Path(sys.argv[1]).write_text(sheet, "utf-8")

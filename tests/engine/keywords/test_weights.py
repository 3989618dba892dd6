import numpy as np

from kldgui.engine.numeric.weights import fitted
from scripts.fit_specific_phrases import fit


def test_the_script_fits_every_shipped_weight_and_learns_what_keywords_are_like():
    random = np.random.default_rng(0)
    nouns = [
        a + b + "ium" for a in ("bar", "cor", "dal", "fen", "gol") for b in ("ad", "eb", "ik", "om", "up")
    ]

    def weights(place):
        rows = []
        for _ in range(150):
            words = random.choice(nouns, 8, replace=False)
            chosen = words[place] if random.random() < 0.7 else random.choice(words)
            text = ", ".join([*words, *random.choice(words, 3), chosen])
            rows.append({"title": "", "abstract": text, "keywords": chosen})
        return fit([rows])

    early, late = weights(0), weights(-1)
    assert early.keys() == fitted("keywords")["specific"].keys()
    assert early["position"] < 0 < late["position"]

"""Fitted weights: the tables in resources/weights, which have a row a feature and a column a model."""

from functools import cache

from kldgui.resources import resource


@cache
def fitted(table: str) -> dict[str, dict[str, float]]:
    """Each model's weights, by feature."""
    lines = resource(f"weights/{table}.tsv").read_text(encoding="utf-8").splitlines()
    (_, *features), *models = zip(*(line.split("\t") for line in lines if line[0] != "#"), strict=True)
    return {model: dict(zip(features, map(float, weights), strict=True)) for model, *weights in models}

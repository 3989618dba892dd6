"""Cluster, categorise and extract keywords from short texts by Kullback-Leibler distance."""

__version__ = "0.1.0"

"""Thesauri as they are published: SKOS, MeSH XML, tables and lists of headings."""

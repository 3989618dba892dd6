"""Whether two records are one work, and why.

A false merge hides a record from a review, while a missed one costs a second reading, so
a pair whose evidence is thin or disagrees is only a possible duplicate.
"""

import re
from collections.abc import Container, Hashable
from functools import cached_property, lru_cache
from typing import NamedTuple

from kldgui.engine.duplicates import citations
from kldgui.engine.duplicates.citations import AGREE, DIFFER, compare_values, number
from kldgui.engine.duplicates.string_similarity import (
    Likeness,
    Wording,
    likeness,
    related,
    role,
    telling_words,
)

FULL_ABSTRACT = 200
"""The characters from which a text is evidence enough without a title."""
_PAPERS_ABSTRACT = 600
_TELLING_WORDS = 3
_DISTINCTIVE_WORDS = 4
_UNMISTAKABLE_WORDS = 6
_TITLES = {
    Likeness.UNRELATED: "another title",
    Likeness.NUMBERED: "another number in the title",
    Likeness.REWORDED: "other words in the title",
    Likeness.LONGER: "one title is longer",
    Likeness.RESPELT: "the title is spelt otherwise",
}
_TRANSLATED = re.compile(r"\[[^]]+\]\.?")
_wording = lru_cache(64)(Wording.of)


class Reference(NamedTuple):
    """What is compared of a record. A missing value is "", and a DOI is bare and in lower case."""

    title: str = ""
    abstract: str = ""
    authors: str = ""
    year: str = ""
    doi: str = ""
    pmid: str = ""
    journal: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""

    @property
    def citation(self) -> Hashable:
        """Whose it is and where it stands, to the letter; "" without pages."""
        return self.pages and (self.authors, self.year, self.journal, self.volume, self.pages)


class Pair:
    """Two records, compared field by field: `AGREE`, `DIFFER`, or 0 where that tells nothing.

    `keys` are those of their titles. A `crowded` value, such as a book's DOI or blurb, tells nothing.
    """

    def __init__(
        self, one: Reference, other: Reference, keys: tuple[str, str], crowded: Container[Hashable] = ()
    ) -> None:
        self._one, self._other, self._crowded = one, other, crowded
        self.title: Likeness | None = None
        if all(keys):
            self.title = Likeness.SAME if keys[0] == keys[1] else likeness(one.title, other.title)
        self._untitled = not any(keys)
        self.doi, self.pmid = (
            0 if first == second and first in crowded else compare_values(first, second)
            for first, second in ((one.doi, other.doi), (one.pmid, other.pmid))
        )
        self.authors = citations.compare_authors(one.authors, other.authors)
        self.year = citations.compare_years(one.year, other.year)
        self.journal = citations.compare_journals(one.journal, other.journal)
        self.volume = compare_values(number(one.volume), number(other.volume))
        self.issue = compare_values(number(one.issue), number(other.issue))
        self.pages = citations.compare_pages(one.pages, other.pages)
        if (
            self.issue == DIFFER
            and self.pages != DIFFER
            and self.title
            and self._telling >= _DISTINCTIVE_WORDS
        ):
            # Issues are often numbered in two ways. They only tell one month's column from the next.
            self.issue = 0

    @cached_property
    def abstract(self) -> int:
        """Two versions of one text neither agree nor differ."""
        texts = self._one.abstract, self._other.abstract
        if not all(texts):
            return 0
        loosely = self.title in (Likeness.SAME, Likeness.RESPELT) and self._telling >= _DISTINCTIVE_WORDS
        if texts[0] == texts[1] or _wording(texts[0]).agrees(_wording(texts[1]), loosely=loosely):
            return AGREE
        return 0 if related(*texts) else DIFFER

    @cached_property
    def is_sure(self) -> bool:
        """Whether they are one work without anybody looking."""
        if self.title != Likeness.SAME and self._roles_differ:
            return False
        if AGREE in (self.doi, self.pmid) and self._fits_identifier():
            return True
        if self.pmid == DIFFER:
            return False
        if self.authors == DIFFER:
            # One database names a study group, and another its writer.
            placed = self._same_place and self._whole_paper and self.journal == AGREE
            return placed and self.title == Likeness.SAME and self.doi != DIFFER
        if self.doi == DIFFER:
            # Archives give a paper a second DOI, and exports garble them.
            fields = self.authors, self.year, self.journal, self.volume, self.pages
            return (
                self.title == Likeness.SAME
                and min(fields) == AGREE
                and DIFFER not in (self.issue, self.abstract)
            )
        if self._same_place:
            return self._fits_place()
        return self._fits_volume() if self._elsewhere else self._fits_text()

    @cached_property
    def is_possible(self) -> bool:
        """Whether a person should look, if they are not surely one work."""
        if self.title != Likeness.SAME and self._roles_differ:
            return False
        alike = self.title is not None and self.title >= Likeness.REWORDED
        if AGREE in (self.doi, self.pmid):
            return self.title != Likeness.UNRELATED or DIFFER not in (self.authors, self.pages)
        fields = self.year, self.journal, self.volume, min(self.pages, self.issue), min(self.doi, self.pmid)
        against = fields.count(DIFFER)
        if self.authors == DIFFER:
            named = self.title == Likeness.SAME and self._telling >= _UNMISTAKABLE_WORDS
            return named and not against and self.abstract != DIFFER
        if self._same_place and against <= 1:
            return alike or (self.authors == AGREE and (self.title is None or self._whole_paper))
        if against <= 2 and self._same_text:
            return self.title != Likeness.NUMBERED
        if not alike or against > 1:
            return False
        if self.authors == AGREE and self.title in (Likeness.SAME, Likeness.RESPELT):
            return self._telling >= (_TELLING_WORDS if against else 1)
        # Short reports that are written to a pattern recur under one heading.
        if self._telling < _TELLING_WORDS or 0 < self._shorter_abstract < _PAPERS_ABSTRACT:
            return False
        if self.title in (Likeness.SAME, Likeness.RESPELT):
            return self.abstract != DIFFER or self._telling >= _UNMISTAKABLE_WORDS
        if against or self.abstract == DIFFER:
            return False
        return self.authors == self.year == AGREE or (self._both_abstracts and self.title == Likeness.LONGER)

    @property
    def is_contradictory(self) -> bool:
        """Whether they are two works even if a third record looks like both."""
        if self.is_sure:
            return False
        if self._same_place:
            return DIFFER in (self.doi, self.pmid, self.authors) or self.title == Likeness.NUMBERED
        told = self.doi, self.pmid, self.authors, self.abstract
        return DIFFER in told or self._elsewhere or self.title == Likeness.NUMBERED or self._roles_differ

    @property
    def weight(self) -> int:
        """How much agrees. An identifier outweighs the rest."""
        fields = self.authors, self.year, self.journal, self.volume, self.issue, self.pages, self.abstract
        return 10 * (AGREE in (self.doi, self.pmid)) + sum(fields) + (self.title == Likeness.SAME)

    @property
    def reason(self) -> str:
        """Such as "Same title, authors and year, but another journal"."""
        fields = {
            "DOI": self.doi,
            "PubMed id": self.pmid,
            "title": int(self.title == Likeness.SAME),
            "abstract": self.abstract,
            "authors": self.authors,
            "year": compare_values(self._one.year, self._other.year),
            "journal": self.journal,
            "volume": self.volume,
            "issue": min(self.issue, 0),
            "pages": self.pages,
        }
        same = [name for name, found in fields.items() if found == AGREE]
        other = [_TITLES[self.title]] if self.title is not None and self.title in _TITLES else []
        if self.journal == DIFFER and self.is_sure:
            fields["journal"] = 0
            other.append("the journal is named otherwise")
        other += [
            f"{'other' if name[-1] == 's' else 'another'} {name}"
            for name, found in fields.items()
            if found == DIFFER
        ]
        if self._both_abstracts and not self.abstract:
            other.append("the abstract is worded otherwise")
        said = f"Same {_listed(same)}" if same else "Similar title"
        return f"{said}, but {_listed(other)}" if other else said

    @cached_property
    def _roles_differ(self) -> bool:
        """An erratum or a reply repeats the title, and often the authors and the DOI."""
        return self.title is not None and role(self._one.title) != role(self._other.title)

    @cached_property
    def _telling(self) -> float:
        return min(telling_words(self._one.title), telling_words(self._other.title))

    @property
    def _both_abstracts(self) -> bool:
        return self._shorter_abstract > 0

    @property
    def _shorter_abstract(self) -> int:
        return min(len(self._one.abstract), len(self._other.abstract))

    @property
    def _same_text(self) -> bool:
        """Publishers give every "Editorial" and "Call for papers" the same few sentences."""
        size = self._shorter_abstract
        if size < FULL_ABSTRACT / 2 or self.abstract != AGREE:
            return False
        if self._one.abstract in self._crowded and self._other.abstract in self._crowded:
            return False
        return size >= FULL_ABSTRACT * (1 if self.title is None else 0.5 if self._telling else 2)

    @property
    def _same_place(self) -> bool:
        """Whether they start on one page of one volume. The journal may then go by another name."""
        if self.pages != AGREE or DIFFER in (self.year, self.issue):
            return False
        if self.volume == AGREE:
            return self.journal != DIFFER or (self.year == AGREE and self._telling >= 1)
        if self._whole_paper and self.year == AGREE:
            return self.journal == AGREE or not self.volume
        return not self.volume and self.journal == self.year == AGREE

    @property
    def _elsewhere(self) -> bool:
        return DIFFER in (self.year, self.journal, self.volume, self.issue, self.pages)

    @property
    def _whole_paper(self) -> bool:
        """Whether they span the same pages, too many to share with another letter or meeting abstract."""
        pages = citations.page_range(self._one.pages)
        return (
            citations.is_paper(self._one.pages)
            and pages == citations.page_range(self._other.pages)
            and pages[0] > 1
            and not any(one.citation in self._crowded for one in (self._one, self._other))
        )

    def _fits_identifier(self) -> bool:
        if self.title == Likeness.SAME:
            return self.authors != DIFFER or (self.pages != DIFFER and self._telling >= _TELLING_WORDS)
        if DIFFER in (self.doi, self.pmid, self.authors) or self.title == Likeness.NUMBERED:
            return False
        if self.title is None or self.title >= Likeness.LONGER:
            return self.pages != DIFFER or self.abstract != DIFFER
        # The title may be a translation, or that of another talk in the same supplement.
        return (
            (self.pmid == AGREE and self.abstract != DIFFER)
            or self._same_text
            or (self.authors == AGREE and self._whole_paper)
        )

    def _fits_place(self) -> bool:
        if self.title in (Likeness.SAME, Likeness.RESPELT):
            return (
                self.authors == AGREE
                or self._telling >= _TELLING_WORDS
                or self._whole_paper
                or (self.journal == self.issue == AGREE and self.abstract != DIFFER)
            )
        if self.title == Likeness.LONGER:
            return self._whole_paper or (self.authors == AGREE and self.abstract != DIFFER)
        if self.authors != AGREE or self.journal == DIFFER:
            return False
        # Each database cites the corrected paper in its own way.
        notices = self.title == Likeness.REWORDED and role(self._one.title) == "notice"
        return self._whole_paper or notices or (self._same_text and self.title != Likeness.NUMBERED)

    def _fits_volume(self) -> bool:
        """Whether just one part of the citation is wrong, or is given in another way."""
        parts = [self.journal, self.volume, self.pages]
        if (
            self.authors != AGREE
            or DIFFER in (self.year, self.issue, self.abstract)
            or parts.count(DIFFER) != 1
        ):
            return False
        if self.title not in (Likeness.SAME, Likeness.RESPELT) or self._telling < _DISTINCTIVE_WORDS:
            return False
        if self.journal == DIFFER:
            return self.volume == self.year == AGREE
        if self.volume == DIFFER:
            return self.journal == self.year == AGREE and AGREE in (self.pages, self.abstract)
        # The volume may also hold the paper's meeting abstract, or its erratum.
        papers = citations.is_paper(self._one.pages) and citations.is_paper(self._other.pages)
        return self.journal == self.volume == AGREE and (papers or self.issue == AGREE)

    def _fits_text(self) -> bool:
        if self.title is None:
            return self._same_text and (self._untitled or self.authors == AGREE)
        if self.title < Likeness.RESPELT:
            # Other titles over one abstract may be a book's chapters, unless one is marked as translated.
            marked = sum(bool(_TRANSLATED.fullmatch(one.title)) for one in (self._one, self._other)) == 1
            renamed = self.authors == AGREE and self.title != Likeness.NUMBERED
            renamed &= marked or self.title == Likeness.REWORDED
            return (renamed or self.title == Likeness.LONGER) and self._same_text
        if self._same_text:
            return True
        if self._both_abstracts and self.abstract != AGREE:
            return (
                not self.abstract and self.authors == self.year == AGREE and self._telling >= _TELLING_WORDS
            )
        if self.authors == self.year == AGREE:
            return self._telling >= 1 or self.journal == self.volume == self.issue == AGREE
        # Next year's annual report is dated a year later too, and so is a book's next edition.
        later = self._one.year != self._other.year and self._one.year and self._other.year
        doubts = bool(later) + (self.title == Likeness.RESPELT)
        if (
            later
            and self.authors == AGREE
            and not (self._both_abstracts or self._one.journal or self._other.journal)
        ):
            return False
        if self._both_abstracts or self.authors == AGREE or not doubts:
            return self._telling >= _TELLING_WORDS
        return doubts == 1 and self._telling >= _UNMISTAKABLE_WORDS


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

"""PubMed XML."""

from xml.etree.ElementTree import Element

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.markup import bare, has_element, leaves, read_elements, text_of, texts_of
from kldgui.formats.parsing.values import (
    joined,
    page_range,
    plain_abstract,
    plain_doi,
    plain_pmid,
    plain_title,
    plain_year,
)
from kldgui.formats.record import Entries, Record, names_and_values, stored

_ARTICLES = "PubmedArticle|PubmedBookArticle"


def recognises(source: InputFile) -> bool:
    return has_element(source, f"{_ARTICLES}|MedlineCitation|PubmedArticleSet")


def read(source: InputFile) -> Entries:
    wrapped = has_element(source, _ARTICLES)
    return read_elements(source, _ARTICLES if wrapped else "MedlineCitation", _record)


def _record(article: Element) -> Record:
    abstracts = article.findall(".//Abstract/AbstractText") or article.findall(
        ".//OtherAbstract/AbstractText"
    )
    abstract = "\n".join(filter(None, map(_section, abstracts)))
    titles = (
        text_of(article.find(f".//{name}")) for name in ("ArticleTitle", "VernacularTitle", "BookTitle")
    )
    title = next(filter(plain_title, titles), "")
    # The ids of the cited papers stand deeper down, under the same names.
    dois = texts_of(article, "*/ArticleIdList/ArticleId[@IdType='doi']")
    dois += texts_of(article, ".//ELocationID[@EIdType='doi']")
    lists = [people for people in article.iterfind(".//AuthorList") if people.get("Type") != "editors"]
    # A chapter's authors come after its book's.
    authors = lists[-1] if lists else ()
    pmid = text_of(article.find(".//PMID"))
    notice = ("copyright", text_of(article.find(".//Abstract/CopyrightInformation")))
    own = [("title", text_of(article.find(".//ArticleTitle"))), ("abstract", abstract), notice]
    names, values = names_and_values([*own, *leaves(article, without=("ArticleTitle", "Abstract"))])
    found = Record(
        id=pmid,
        title=title,
        abstract=plain_abstract(abstract),
        authors="; ".join(filter(None, map(_author, authors))),
        year=plain_year(" ".join(texts_of(article, ".//PubDate/*"))),
        doi=plain_doi(" ".join(dois)),
        pmid=plain_pmid(pmid),
        keywords=joined(texts_of(article, ".//KeywordList/Keyword")),
        format="pubmed-xml",
        names=names,
        values=values,
    )
    return with_details(found)


def with_details(record: Record) -> Record:
    first = stored(record)
    pages = page_range(first("Pagination/MedlinePgn"))
    return record._replace(
        journal=bare(first("Journal/Title", "Journal/ISOAbbreviation", "Book/BookTitle")),
        volume=first("JournalIssue/Volume"),
        issue=first("JournalIssue/Issue"),
        pages=pages or page_range(first("Pagination/StartPage"), first("Pagination/EndPage")),
        kind=bare(first("PublicationTypeList/PublicationType", "BookDocument/PublicationType")),
        subjects=bare(first("MeshHeading/DescriptorName")),
    )


def _section(part: Element) -> str:
    label, text = part.get("Label", ""), text_of(part)
    return f"{label}: {text}" if text and label not in ("", "UNLABELLED") else text


def _author(author: Element) -> str:
    parts = (text_of(author.find(name)) for name in ("LastName", "ForeName", "CollectiveName"))
    return ", ".join(filter(None, parts))

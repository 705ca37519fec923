"""PubMed, by NCBI's E-utilities: ESearch ranks the ids, and EFetch gives their abstracts."""

from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from repository.documents import Document
from repository.http.client import ROBOT_NAME
from search.engines.engine import Engine
from search.engines.results import ResultPage, json_object, result
from search.engines.service import Service

_MAX_RESULTS = 9_999
_PAGE_SIZE = 200  # the most ids that NCBI advises for a GET
_COMMON = {"db": "pubmed", "tool": ROBOT_NAME}
_CHANGES = {
    ("errorlist", "phrasesnotfound"): "PubMed does not know these words, and left them out: {}.",
    ("errorlist", "fieldsnotfound"): "PubMed does not know these fields, and searched all fields: {}.",
    ("warninglist", "phrasesignored"): "PubMed ignored: {}.",
    ("warninglist", "quotedphrasesnotfound"): "PubMed does not have these phrases in its index: {}.",
    ("warninglist", "outputmessages"): "PubMed says: {}.",
}
"""Where ESearch lists the ways in which it changed a query, and the note for each."""
_NO_MATCH = "No items found"


def search(service: Service, query: str, wanted: int) -> Iterator[ResultPage]:
    asked = {**_COMMON, "term": query, "retmax": min(wanted, _MAX_RESULTS), "sort": "relevance", "retmode": "json"}
    reply = service.ask("/entrez/eutils/esearch.fcgi", asked)
    answer = json_object(reply)
    if error := answer.get("error") or answer.get("esearchresult", {}).get("ERROR"):  # either may come with 200
        raise service.error(error)
    service.check(reply)
    ids, total = answer["esearchresult"]["idlist"], int(answer["esearchresult"]["count"])
    notes = list(_notes(answer["esearchresult"]))
    if not ids:
        yield ResultPage([], total, notes)
    for start in range(0, len(ids), _PAGE_SIZE):
        page = ids[start : start + _PAGE_SIZE]
        reply = service.ask("/entrez/eutils/efetch.fcgi", {**_COMMON, "id": ",".join(page), "retmode": "xml"})
        if error := json_object(reply).get("error"):
            raise service.error(error)
        service.check(reply)
        articles = ElementTree.fromstring(reply.body)
        if error := articles.findtext("ERROR"):
            raise service.error(error)
        by_id = {article.findtext("*/PMID"): article for article in articles}
        yield ResultPage([_document(number, by_id[number]) for number in page if number in by_id], total, notes)


def _notes(answer: dict[str, Any]) -> Iterator[str]:
    for (part, kind), note in _CHANGES.items():
        listed = dict.fromkeys(each.rstrip(".") for each in (answer.get(part) or {}).get(kind) or ())
        if named := [each for each in listed if each != _NO_MATCH]:
            yield note.format(", ".join(named))


def _document(number: str, article: ElementTree.Element) -> Document:
    def text(name: str) -> str:  # titles and abstracts hold markup such as <i> and <sub>
        return " ".join("".join(part.itertext()) for part in article.iterfind(f".//{name}"))

    entered = ".//PubMedPubDate[@PubStatus='pubmed']/"
    date = "-".join(article.findtext(entered + part, "x").zfill(2) for part in ("Year", "Month", "Day"))
    title = text("ArticleTitle") or text("BookTitle")
    authors = [
        " ".join(author.findtext(part, "") for part in ("ForeName", "LastName", "CollectiveName"))
        for author in article.iterfind(".//AuthorList/Author")
    ]
    return result(
        f"https://pubmed.ncbi.nlm.nih.gov/{number}/",
        title,
        text("Abstract/AbstractText"),
        date,
        author=authors,
        journal=text("Journal/Title"),
        keywords=["".join(keyword.itertext()) for keyword in article.iterfind(".//KeywordList/Keyword")],
        doi=article.findtext("*/ArticleIdList/ArticleId[@IdType='doi']", ""),
    )


ENGINE = Engine("PubMed", "ALPHACUT_PUBMED_URL", "https://eutils.ncbi.nlm.nih.gov", 0.34, gives_abstracts=True)

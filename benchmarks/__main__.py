"""Runs every benchmark."""

from benchmarks import (
    app,
    boilerplate,
    crawling,
    embedding,
    features,
    grouping,
    indexing,
    names,
    opensearch,
    overview,
    papers,
    quality,
    queries,
    ranking,
    searches,
    som,
    stock_whoosh,
)
from benchmarks.harness import main

if __name__ == "__main__":
    main(
        quality.measure,
        searches.measure,
        names.measure,
        boilerplate.measure,
        ranking.ranking,
        papers.measure,
        grouping.measure,
        som.measure,
        overview.measure,
        *indexing.measures(),
        stock_whoosh.measure,
        crawling.measure,
        app.measure,
        queries.measure,
        features.measure,
        embedding.speed,
        embedding.queries,
        opensearch.measure,
    )

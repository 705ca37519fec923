"""Ties a collection to an OpenSearch index: a new one, a shared one, or one of the user's own."""

import platform
import re
import secrets
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from repository import catalog
from repository.counting import counted
from repository.errors import AlphacutError, UsageError
from repository.http import urls
from repository.index.opensearch import schema
from repository.index.opensearch.cluster import Cluster
from repository.index.opensearch.collection import open_index
from repository.index.opensearch.failures import ClusterError
from repository.index.opensearch.link import IndexLink, link_of
from repository.index.opensearch.terms import digest
from repository.index.opensearch.translation import MATCH_ALL
from repository.progress import Progress


def connect(name: str, wanted: IndexLink, shards: int | None, progress: Progress) -> str:
    """Returns what to tell the user. A link with a text field is to an index that is only ever read."""
    link = replace(wanted, urls=_nodes(wanted.urls))
    if link.text_field and shards:
        raise UsageError("--shards is for a new index, and --text-field for one that you have.")
    if not link.text_field and (link.title_field or link.url_field or link.date_field):
        raise UsageError("--title-field, --url-field and --date-field need --text-field.")
    if not re.fullmatch(r"[^\s_/.][^\s/]*" if link.text_field else r"[a-z0-9][a-z0-9_.-]{0,199}", link.index):
        raise UsageError(f"{link.index!r} cannot name the index. Use small letters, digits, dots and dashes.")
    folder = catalog.collection_folder(name)
    before = link_of(folder)
    in_use = name in catalog.collection_names() and _has_sources(name)
    refusal = AlphacutError(f"{name} has documents elsewhere. Connect a new collection, then use export and add.")
    if in_use and (before is None or before.index != link.index):
        raise refusal

    with closing(Cluster(link.urls, link.index)) as cluster:
        if link.text_field:
            open_index(cluster, link)
            how = "Reads, and will never change,"
        else:
            created = not in_use and _create(cluster, link, shards or 1)
            if not (identity := schema.read_metadata(cluster).get("identity")):
                raise AlphacutError(
                    f"alphacut did not create the index {link.index}, so it will not write to it. "
                    "To explore it, name its fields with --text-field."
                )
            owner = before.owner if before and before.owner else digest(platform.node(), str(folder), size=8)
            link, how = replace(link, identity=identity, owner=owner), "Created" if created else "Joined"
        if in_use and before and before.identity != link.identity:
            raise refusal
        count = cluster.count(MATCH_ALL)
    catalog.link_collection(name, link, progress)
    return f"{how} the index {link.index}, with {counted(count, 'document')}, as the collection {name}."


def _nodes(addresses: Sequence[str]) -> list[str]:
    named = [urls.named_by_user(address) for each in addresses for address in each.split(",")]
    if any(login for _, login in named):
        raise UsageError("Give the login in ALPHACUT_OPENSEARCH_USER and ALPHACUT_OPENSEARCH_PASSWORD, not in the URL.")
    # Under http, the client would take a missing port for 9200.
    return [re.sub(r"^(http://[^/:]+)/", r"\1:80/", url).partition("?")[0].rstrip("/") for url, _ in named]


def _has_sources(name: str) -> bool:
    with catalog.inspecting(name) as (manifest, _):
        return bool(manifest.sources())


def _create(cluster: Cluster, link: IndexLink, shards: int) -> bool:
    """Creates the index. False if the name is taken, perhaps by another machine this very moment."""
    try:
        schema.read_metadata(cluster)
        return False
    except ClusterError as error:
        if error.kind != "index_not_found_exception":
            raise
    link = replace(link, identity=secrets.token_hex(6))
    try:
        cluster.request("PUT", cluster.path, schema.new_index(link, shards))
    except ClusterError as error:
        if error.kind != "resource_already_exists_exception":
            raise
        return False
    cluster.request(
        "GET", f"/_cluster/health{cluster.path}", wait_for_status="yellow", wait_for_no_initializing_shards="true"
    )
    return True

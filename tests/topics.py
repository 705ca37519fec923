"""Makes seeded documents on a few topics, for tests of grouping."""

import random

from repository.documents import Document
from search.exploration import explore
from search.options import Options
from search.query.parser import loose
from search.query.result_set import results_of_documents

TOPICS = {
    "solar system": "planet orbit crater telescope comet probe venus gravity asteroid eclipse moon nebula rocket sun",
    "heavy metal": "toxic thermometer amalgam poisoning vapour fish alloy liquid cinnabar mine dental zinc ore spill",
    "rock band": "singer album concert guitar queen tour stage song chorus drummer vinyl ballad studio piano",
    "roman god": "temple myth messenger jupiter sandals statue altar priest legend oracle wings hermes rite shrine",
}
_FILLER = "the of and with in for on that was from".split()  # noqa: SIM905
_SYLLABLES = "ba de fi go ku la me ni po ru sa te vi zo".split()  # noqa: SIM905


def text_on(topic, chance, length=30):
    words = []
    for _ in range(length):
        rare = "".join(chance.choices(_SYLLABLES, k=3))
        words += [chance.choice(_FILLER), rare if chance.random() < 0.4 else chance.choice(TOPICS[topic].split())]
    words.insert(2 * chance.randrange(length), f". The {topic} of mercury.")
    return " ".join(words)


def documents(count, topics=3, seed=0):
    """Ids start with the topic's first word."""
    chance, names = random.Random(seed), list(TOPICS)[:topics]
    chosen = [names[number % topics] for number in range(count)]
    return [Document(f"{topic.split()[0]}-{n}", f"Note {n}", text_on(topic, chance)) for n, topic in enumerate(chosen)]


def explored(given, query="mercury", **options):
    return explore(results_of_documents(given, query, loose(query)), Options(**options))


def ids(exploration, indices):
    return [exploration.results.entries[index].id for index in indices]


def topics_in(exploration, group):
    return {name.split("-")[0] for name in ids(exploration, group.members)}

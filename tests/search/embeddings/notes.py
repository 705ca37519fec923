"""Short notes on a few subjects, which share hardly a word."""

from repository.documents import Document
from search.query.lookup import look_up

NOTES = {
    "gc-1": "A tracing garbage collector frees the memory of objects that are unreachable from any pointer.",
    "gc-2": "Mark and sweep deallocates dead allocations, so a program does not leak RAM.",
    "gc-3": "Generational memory management copies live objects and discards the garbage.",
    "food-1": "Knead the dough, let it rise overnight, and bake the loaf in a hot oven.",
    "food-2": "Sourdough bread needs flour, water, salt and a lively starter.",
    "food-3": "The bakery sells fresh baguettes and rye rolls.",
    "ill-1": "The physician examined the patient and prescribed tablets for her fever.",
    "ill-2": "Nurses at the hospital treat sick people day and night.",
    "ill-3": "A surgeon at the clinic diagnosed his illness.",
    "sale": "Parking space for rent, cheap.",
}
DOCUMENTS = [Document(name, "", text, fields={"shelf": (name[-1],)}) for name, text in NOTES.items()]
QUESTION = "reclaiming heap space nobody references"


def ids(collection, query, limit=None, **options):
    return [entry.id for entry in look_up(collection, query, limit, **options).entries]

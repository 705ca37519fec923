"""The function words that show how the words beside them are used, as the forms of a token stream."""

import numpy as np

from repository.analysis.analyser import terms
from repository.analysis.tokens import fold


def forms_of(words: str) -> np.ndarray:
    return np.unique(terms([fold(word) for word in words.split()]))


LINKS = forms_of("of de del dels d du des di do da")
"""The stop words that a phrase may hold, as in "rate of interest"."""
ARTICLES = forms_of("the el la los las l les els le")
"""Those that may follow a link, as in "state of the union"."""
POSSESSIVE = forms_of("s")
ENGLISH = forms_of("the of and is to with that for an")

BEFORE_VERB = forms_of(
    "to i you we they he she it who not t ll d will would can could should may might must be been is are was were very "
    "se puede pueden debe es pot poden podeu cal ne peut si pode podem"
)
AFTER_VERB = forms_of("the a an it them him me us my your their its this these el los las un una els le les")

BEFORE_CREDIT = forms_of("by por par thanks cheers regards")
AFTER_CREDIT = forms_of("wrote writes et escribió escriure schrieb")

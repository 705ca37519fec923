"""Stems Korean words, by taking off the particles that are written onto nouns."""

_AFTER_CONSONANT = ("으로서", "으로써", "으로", "이라는", "이라고", "이며", "이나", "이다", "은", "을", "과", "이")
_AFTER_VOWEL = ("로서", "로써", "라는", "라고", "는", "를", "와", "가", "로")
_AFTER_ANY = ("에서", "에게", "한테", "께서", "부터", "까지", "보다", "처럼", "마다", "조차", "입니다", "에", "의")
_AFTER_TWO_SYLLABLES = ("도", "만", "들")  # they end many short nouns too
_FINALS, _FINAL_L = 28, 8  # of a syllable's last consonants, by Unicode's order


def without_particles(word: str) -> str:
    """도서관에서는 becomes 도서관. Many particles have one form after a consonant and another after a vowel."""
    for particle in (*_AFTER_CONSONANT, *_AFTER_VOWEL, *_AFTER_ANY, *_AFTER_TWO_SYLLABLES):
        stem = word.removesuffix(particle)
        if stem and stem != word and _can_follow(stem, particle):
            return without_particles(stem) if len(word) < 20 else stem
    return word


def _can_follow(stem: str, particle: str) -> bool:
    if particle in _AFTER_TWO_SYLLABLES:
        return len(stem) > 1
    if particle in _AFTER_ANY or not "가" <= stem[-1] <= "힣":  # as after an English word
        return True
    final = (ord(stem[-1]) - ord("가")) % _FINALS
    if particle in _AFTER_CONSONANT:
        return final != 0
    return final == 0 or (final == _FINAL_L and particle.startswith("로"))
